// The total work of a scatter, as it is cut into more tasks. An executor claims
// that many threads but runs the tasks one after another, so the time is their
// sum, and any machine can measure it.

#include <cstdint>
#include <random>
#include <vector>

#include "benchmark/benchmark.h"
#include "pluck/kernels/scatter.h"

namespace {

class OneAfterAnother final : public pluck::Executor {
 public:
  explicit OneAfterAnother(size_t threads) : threads_(threads) {}
  void ParallelFor(size_t count,
                   absl::FunctionRef<void(size_t)> task) override {
    for (size_t i = 0; i < count; ++i) task(i);
  }
  size_t Concurrency() const override { return threads_; }

 private:
  const size_t threads_;
};

void Add(benchmark::State& state, int64_t rows, int64_t width, int64_t picks) {
  std::vector<float> data(rows * width);
  const std::vector<float> updates(picks * width, 1);
  std::vector<int64_t> indices(picks);
  std::minstd_rand random(1);
  for (int64_t& index : indices) index = static_cast<int64_t>(random()) % rows;
  OneAfterAnother executor(state.range(0));
  const pluck::Context context = pluck::Context().WithExecutor(&executor);
  while (state.KeepRunning()) {
    const absl::Status status = pluck::ScatterInPlace(
        context, {data.data(), {rows, width}}, {indices.data(), {picks}},
        {updates.data(), {picks, width}}, 0, {pluck::Reduction::kAdd});
    if (!status.ok()) state.SkipWithError(status.ToString());
  }
}

const auto ByThreads = [](auto* benchmark) {
  benchmark->ArgName("threads")->RangeMultiplier(2)->Range(1, 64)->Unit(
      benchmark::kMillisecond);
};

BENCHMARK_CAPTURE(Add, elements, 4'000'000, 1, 2'000'000)->Apply(ByThreads);
BENCHMARK_CAPTURE(Add, rows_of_16, 200'000, 16, 1'000'000)->Apply(ByThreads);
BENCHMARK_CAPTURE(Add, rows_of_768, 30'522, 768, 4'096)->Apply(ByThreads);

}  // namespace

BENCHMARK_MAIN();
