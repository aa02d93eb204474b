#include "pluck/tools/settings.h"

#include <set>

#include "absl/strings/str_cat.h"
#include "pluck/base/status.h"
#include "pluck/dispatch/access.h"

namespace pluck::tools {
namespace {

using internal::Tuning;
using internal::TuningOf;

struct Choices {
  Key key;
  std::vector<int64_t> values;
};

std::vector<Choices> AllChoices() {
  return {
      {&Tuning::stream_min_bytes,
       {2 * kMiB, 4 * kMiB, 8 * kMiB, 16 * kMiB, 32 * kMiB, kNever}},
      {&Tuning::staged_stream_min_bytes,
       {8 * kMiB, 16 * kMiB, 32 * kMiB, kNever}},
      {&Tuning::memcpy_min_bytes, {512, 2 * kKiB, 8 * kKiB, kNever}},
      {&Tuning::prefetch_rows, {0, 16, 32, 64, 128, 192}},
      {&Tuning::prefetch_min_bytes, {256 * kKiB, kMiB, 4 * kMiB, 16 * kMiB}},
      {&Tuning::lookup_max_bytes, {256 * kKiB, 4 * kMiB, kNever}},
      {&Tuning::prefetch_bytes,
       {kKiB, 2 * kKiB, 4 * kKiB, 8 * kKiB, 16 * kKiB}},
      {&Tuning::prefetch_max_row_bytes, {kKiB, 4 * kKiB, 16 * kKiB, 64 * kKiB}},
      {&Tuning::prefetch_slab_bytes, {kKiB, 4 * kKiB, 16 * kKiB}},
      {&Tuning::prefetch_scan_bytes, {0, kKiB, 4 * kKiB, 16 * kKiB}},
      {&Tuning::scatter_prefetch_bytes, {256 * kKiB, 4 * kMiB, kNever}},
      {&Tuning::bag_prefetch_bytes, {256 * kKiB, 4 * kMiB, kNever}},
      {&Tuning::bag_near_bytes, {0, kKiB, 3 * kKiB, 6 * kKiB}},
      {&Tuning::compress_decoder, {0, 1}},
      {&Tuning::sparse_word_bits, {0, 1, 2, 4, 8}},
      {&Tuning::dense_word_bits, {0, 2, 4, 8, 16}},
      {&Tuning::parallel_min_bytes,
       {256 * kKiB, 512 * kKiB, kMiB, 2 * kMiB, 4 * kMiB}},
      {&Tuning::scatter_split_bytes, {256 * kKiB, 4 * kMiB, kNever}},
  };
}

// Runs the tasks one by one. With it, a plan does not depend on how long ago
// the last call was.
class AlwaysAwake final : public Executor {
 public:
  explicit AlwaysAwake(size_t threads) : threads_(threads) {}

  void ParallelFor(size_t count,
                   absl::FunctionRef<void(size_t)> task) override {
    for (size_t i = 0; i < count; ++i) task(i);
  }
  size_t Concurrency() const override { return threads_; }

 private:
  const size_t threads_;
};

Context WithValue(const Context& context, Key key, int64_t value) {
  Tuning tuning = TuningOf(context);
  tuning.*key = value;
  return internal::Access::WithTuning(context, tuning);
}

}  // namespace

const char* NameOf(Key key) {
  return key == kTarget ? "target" : internal::KeyOf(key).name;
}

std::string ValueOf(const Context& context, Key key) {
  return key == kTarget ? std::string(context.target().name())
                        : absl::StrCat(TuningOf(context).*key);
}

Context WithValueFrom(const Context& context, Key key, const Context& source) {
  return key == kTarget ? context.WithTarget(source.target())
                        : WithValue(context, key, TuningOf(source).*key);
}

std::vector<Key> KeysThatDiffer(const Context& a, const Context& b) {
  std::vector<Key> keys;
  if (ValueOf(a, kTarget) != ValueOf(b, kTarget)) keys.push_back(kTarget);
  for (const internal::TuningKey& key : internal::TuningKeys()) {
    if (TuningOf(a).*key.field != TuningOf(b).*key.field)
      keys.push_back(key.field);
  }
  return keys;
}

std::vector<Key> TunedKeys() {
  std::vector<Key> keys = {kTarget};
  for (const Choices& choices : AllChoices()) keys.push_back(choices.key);
  return keys;
}

std::vector<Context> Candidates(const Context& context, Key key) {
  std::vector<Context> contexts;
  if (key == kTarget) {
    for (const Target target : Target::Supported())
      contexts.push_back(context.WithTarget(target));
    return contexts;
  }
  std::set<int64_t> values = {TuningOf(context).*key,
                              internal::DefaultTuning().*key};
  for (const Choices& choices : AllChoices()) {
    if (choices.key == key)
      values.insert(choices.values.begin(), choices.values.end());
  }
  contexts.reserve(values.size());
  for (const int64_t value : values)
    contexts.push_back(WithValue(context, key, value));
  return contexts;
}

absl::StatusOr<std::string> PlanOf(const Probe& probe, const Context& context) {
  std::string plan;
  AlwaysAwake executor(context.Concurrency());
  const Context awake =
      context.Concurrency() > 1 ? context.WithExecutor(&executor) : context;
  PLUCK_RETURN_IF_ERROR(probe.run(awake.WithTrace(
      [&](const std::string& line) { absl::StrAppend(&plan, line, "\n"); })));
  return plan;
}

}  // namespace pluck::tools
