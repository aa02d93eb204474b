// The C++ snippets of docs/, as a test.

#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <memory>
#include <string>
#include <vector>

#include "pluck/dispatch/tbb_context.h"
#include "pluck/kernels/boolean_mask.h"
#include "pluck/kernels/gather.h"
#include "pluck/kernels/where.h"

namespace {

int Report(const absl::Status& status) {
  std::cerr << status << "\n";
  return 1;
}

class OneByOne : public pluck::Executor {
  void ParallelFor(size_t count,
                   absl::FunctionRef<void(size_t)> task) override {
    for (size_t i = 0; i < count; ++i)
      task(i);  // In any order, on any threads.
  }
  size_t Concurrency() const override { return 1; }
};

class FromMalloc : public pluck::Allocator {
  void* Allocate(size_t bytes) override {
    return std::malloc(bytes);
  }  // Or null.
  void Deallocate(void* block, size_t /*bytes*/) override { std::free(block); }
};

}  // namespace

int main() {
  const float table[] = {0, 1, 10, 11, 20, 21};
  const pluck::TensorView data(table, {3, 2});
  const pluck::TensorView transposed(table, {2, 3}, /*byte_strides=*/{4, 8});
  const pluck::TensorView last_column(table + 1, {3}, {8});
  const int64_t picks[] = {2, 0};
  const pluck::TensorView ids(picks, {2});

  const pluck::Context context = pluck::TbbContext();
  absl::StatusOr<pluck::Tensor> rows =
      pluck::Gather(context, transposed, ids, /*axis=*/1);
  if (!rows.ok()) return Report(rows.status());
  const pluck::TensorShape shape = rows->shape();             // {2,2}
  const absl::Span<const float> values = *rows->As<float>();  // 20 0 21 1

  float out[2];
  pluck::GatherOptions options;
  options.mode = pluck::IndexMode::kClip;
  absl::Status status = pluck::GatherInto(context, last_column, ids, /*axis=*/0,
                                          {out, {2}}, options);

  float wide[2][8] = {};
  const pluck::MutableTensorView columns(&wide[0][2], {2, 2},
                                         /*byte_strides=*/{32, 4});
  status.Update(pluck::GatherInto(context, data, ids, /*axis=*/0, columns));

  absl::StatusOr<pluck::NonZeroScan> scan =
      pluck::ScanWhere(context, last_column, {pluck::CompareOp::kGreater, 5});
  if (!scan.ok()) return Report(scan.status());
  const int64_t count = scan->count();  // 2
  std::vector<int64_t> positions(count);
  std::vector<float> kept(count * 2);
  status.Update(
      scan->WriteTo({positions.data(), {count}}, pluck::Layout::kFlat));
  status.Update(
      pluck::BooleanMaskInto(context, data, *scan, {kept.data(), {count, 2}}));
  if (!status.ok()) return Report(status);

  const pluck::Context own = pluck::Context()
                                 .WithExecutor(std::make_shared<OneByOne>())
                                 .WithAllocator(std::make_shared<FromMalloc>());

  std::vector<std::string> lines;
  const pluck::Context traced = context.WithTrace(
      [&](const std::string& line) { lines.push_back(line); });
  status = pluck::Gather(traced, data, ids).status();

  const bool right =
      status.ok() && lines.size() == 1 && pluck::Gather(own, data, ids).ok() &&
      shape == pluck::TensorShape({2, 2}) &&
      values == std::vector<float>({20, 0, 21, 1}) && out[0] == 21 &&
      wide[1][3] == 1 && positions == std::vector<int64_t>({1, 2}) &&
      kept == std::vector<float>({10, 11, 20, 21});
  return right ? 0 : 1;
}
