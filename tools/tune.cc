#include "pluck/tools/tune.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstring>
#include <functional>
#include <memory>
#include <random>
#include <thread>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "pluck/base/status.h"
#include "pluck/dispatch/access.h"
#include "pluck/kernels/gather.h"
#include "pluck/kernels/nonzero.h"

namespace pluck::tools {
namespace {

using internal::Access;
using internal::Tuning;
using Clock = std::chrono::steady_clock;
using Call = std::function<absl::Status(const Context&)>;

constexpr int64_t kKiB = 1 << 10;
constexpr int64_t kMiB = 1 << 20;

// Calls of the kinds that the thresholds separate, over buffers that they
// share.
class Probes {
 public:
  absl::Status Prepare() {
    PLUCK_ASSIGN_OR_RETURN(
        table_,
        AllocateTensor(Context(), DataType::GetType<uint8_t>(), {256 * kMiB}));
    PLUCK_ASSIGN_OR_RETURN(
        out_,
        AllocateTensor(Context(), DataType::GetType<uint8_t>(), {64 * kMiB}));
    std::memset(table_.data(), 1, table_.size());
    std::memset(out_.data(), 1, out_.size());
    return absl::OkStatus();
  }

  // With `consume`, the output is then read, as the next operator would.
  Call Rows(int64_t table_bytes, int64_t row_bytes, int64_t out_bytes,
            bool consume = false) {
    const int64_t rows = table_bytes / row_bytes;
    const int64_t count = out_bytes / row_bytes;
    auto indices = std::make_shared<std::vector<int64_t>>(count);
    for (int64_t& index : *indices)
      index = static_cast<int64_t>(random_() % rows);
    const MutableTensorView out(out_.type(), out_.data(), {count, row_bytes});
    const TensorView table(table_.type(), table_.data(), {rows, row_bytes});
    return [=](const Context& context) {
      PLUCK_RETURN_IF_ERROR(
          GatherInto(context, table, {indices->data(), {count}}, 0, out));
      return consume ? CountNonZero(context, out).status() : absl::OkStatus();
    };
  }

  Call Hits(uint64_t percent) {
    auto mask = std::make_shared<std::vector<uint8_t>>(kMiB);
    int64_t count = 0;
    for (uint8_t& hit : *mask) count += hit = random_() % 100 < percent ? 1 : 0;
    const MutableTensorView out(static_cast<int64_t*>(out_.data()), {2, count});
    return [=](const Context& context) {
      return NonZeroInto(context, {mask->data(), {kKiB, kKiB}}, out).status();
    };
  }

 private:
  std::mt19937_64 random_{1};
  Tensor table_;
  Tensor out_;
};

struct Question {
  int64_t Tuning::*field;
  std::vector<int64_t> candidates;
  std::vector<Call> calls;
  bool after_idle = false;
};

std::vector<Question> Questions(Probes& p) {
  return {
      {&Tuning::prefetch_rows,
       {0, 8, 16, 32, 64, 128},
       {p.Rows(256 * kMiB, 8, 2 * kMiB), p.Rows(256 * kMiB, 64, 12 * kMiB),
        p.Rows(16 * kMiB, 12, 3 * kMiB)}},
      {&Tuning::prefetch_bytes,
       {kKiB, 2 * kKiB, 4 * kKiB, 8 * kKiB, 16 * kKiB},
       {p.Rows(256 * kMiB, 256, 24 * kMiB),
        p.Rows(256 * kMiB, 3 * kKiB, 24 * kMiB)}},
      {&Tuning::prefetch_min_bytes,
       {256 * kKiB, kMiB, 4 * kMiB, 16 * kMiB},
       {p.Rows(512 * kKiB, 8, kMiB), p.Rows(2 * kMiB, 32, 2 * kMiB),
        p.Rows(8 * kMiB, 4, kMiB / 2)}},
      {&Tuning::hardware_gather,
       {0, 1},
       {p.Rows(16 * kKiB, 4, kMiB / 4), p.Rows(256 * kKiB, 8, kMiB / 2)}},
      {&Tuning::stream_min_bytes,
       {2 * kMiB, 4 * kMiB, 8 * kMiB, 16 * kMiB, 32 * kMiB, 64 * kMiB},
       {p.Rows(4 * kMiB, kKiB, 3 * kMiB, true),
        p.Rows(4 * kMiB, kKiB, 6 * kMiB, true),
        p.Rows(4 * kMiB, kKiB, 12 * kMiB, true),
        p.Rows(4 * kMiB, kKiB, 24 * kMiB, true),
        p.Rows(4 * kMiB, kKiB, 48 * kMiB, true)}},
      {&Tuning::sparse_word_bits,
       {0, 1, 2, 4, 8},
       {p.Hits(1), p.Hits(3), p.Hits(6), p.Hits(10)}},
      {&Tuning::compress_decoder, {0, 1}, {p.Hits(15), p.Hits(50)}},
      {&Tuning::parallel_min_bytes,
       {256 * kKiB, 512 * kKiB, kMiB, 2 * kMiB, 4 * kMiB, 8 * kMiB},
       {p.Rows(kMiB, 256, 192 * kKiB), p.Rows(kMiB, 256, 384 * kKiB),
        p.Rows(kMiB, 256, 768 * kKiB), p.Rows(kMiB, 256, 1536 * kKiB),
        p.Rows(kMiB, 256, 3 * kMiB)},
       true},
  };
}

// The contexts take turns until the time is up. The first is the incumbent.
absl::StatusOr<Context> Fastest(const std::vector<Context>& contexts,
                                const std::vector<Call>& calls, bool after_idle,
                                double seconds) {
  constexpr double kClearGain = 0.03;
  const auto deadline = Clock::now() + std::chrono::duration<double>(seconds);
  std::vector<std::vector<double>> times(contexts.size() * calls.size());
  do {
    for (size_t i = 0; i < times.size(); ++i) {
      const auto run = [&] {
        return calls[i / contexts.size()](contexts[i % contexts.size()]);
      };
      PLUCK_RETURN_IF_ERROR(run());
      if (after_idle) std::this_thread::sleep_for(std::chrono::milliseconds(2));
      const auto start = Clock::now();
      PLUCK_RETURN_IF_ERROR(run());
      times[i].push_back(
          std::chrono::duration<double>(Clock::now() - start).count());
    }
  } while (Clock::now() < deadline);

  std::vector<double> scores(contexts.size());  // The mean log of the medians.
  for (size_t i = 0; i < times.size(); ++i) {
    std::sort(times[i].begin(), times[i].end());
    scores[i % contexts.size()] += std::log(times[i][times[i].size() / 2]) /
                                   static_cast<double>(calls.size());
  }
  scores[0] -= kClearGain;
  return contexts[std::min_element(scores.begin(), scores.end()) -
                  scores.begin()];
}

}  // namespace

absl::StatusOr<std::string> Tune(const Context& context, bool choose_target,
                                 double seconds, std::ostream& progress) {
  Probes probes;
  PLUCK_RETURN_IF_ERROR(probes.Prepare());
  const std::vector<Question> questions = Questions(probes);
  const double each = seconds / static_cast<double>(questions.size() + 1);
  Context best = context;
  std::string profile =
      "# A tuning profile for pluck. It changes speed, never a "
      "result.\nversion = 1\n";
  const auto record = [&](const char* key, const auto& value) {
    absl::StrAppend(&profile, key, " = ", value, "\n");
    progress << "measured " << key << ": " << value << std::endl;
  };

  if (choose_target) {
    std::vector<Context> contexts;
    for (const Target target : Target::Supported())
      contexts.push_back(best.WithTarget(target));
    const std::vector<Call> calls = {probes.Hits(1), probes.Hits(30),
                                     probes.Rows(16 * kKiB, 4, kMiB / 4),
                                     probes.Rows(16 * kMiB, 256, 4 * kMiB)};
    PLUCK_ASSIGN_OR_RETURN(best, Fastest(contexts, calls, false, each));
  }
  if (!choose_target) progress << "the target is given, so no other is tried\n";
  record("target", best.target().name());

  for (const Question& question : questions) {
    if (question.after_idle && best.Concurrency() == 1) continue;
    std::vector<Context> contexts = {best};
    for (const int64_t candidate : question.candidates) {
      Tuning tuning = Access::TuningOf(best);
      if (std::exchange(tuning.*question.field, candidate) != candidate)
        contexts.push_back(Access::WithTuning(best, tuning));
    }
    PLUCK_ASSIGN_OR_RETURN(
        best, Fastest(contexts, question.calls, question.after_idle, each));
    record(internal::KeyOf(question.field).name,
           Access::TuningOf(best).*question.field);
  }
  return profile;
}

}  // namespace pluck::tools
