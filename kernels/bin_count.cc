#include "pluck/kernels/bin_count.h"

#include "absl/numeric/int128.h"
#include "absl/strings/str_cat.h"
#include "pluck/kernels/internal/call/call.h"
#include "pluck/kernels/internal/groups/counting_sort.h"
#include "pluck/kernels/internal/groups/key_limits.h"
#include "pluck/kernels/internal/groups/key_reader.h"
#include "pluck/kernels/internal/layout/checks.h"
#include "pluck/kernels/internal/operators.h"

namespace pluck {

namespace {

using namespace internal;  // NOLINT(google-build-using-namespace)

class BinCountCall {
 public:
  BinCountCall(Call& call, const TensorView& keys, MLDataType type,
               Output& output)
      : call_(call), keys_(keys), type_(type), output_(output) {}

  absl::Status WithLength(int64_t length, const IndexRule& rule) const {
    PLUCK_RETURN_IF_ERROR(CheckKeyCount("the length", length));
    const GroupPlan plan =
        PlanGroups(keys_.size(), length, /*places=*/false, call_.resources);
    call_.Note(plan);
    const GroupReader reader(call_.context, keys_, length, rule);
    CountingSort sort(call_.context, plan, reader);
    PLUCK_RETURN_IF_ERROR(sort.Count());
    return Write(sort.Totals(), length);
  }

  absl::Status WithoutLength(const IndexRule& rule) const {
    if (rule.mode != IndexMode::kError)
      return Invalid("to clip, wrap or drop keys, give a length");
    if (keys_.size() == 0) return WithLength(0, rule);
    if (!rule.padding) {
      if (std::optional<absl::Status> status = ByGuess()) return *status;
    }
    PLUCK_ASSIGN_OR_RETURN(const int64_t length,
                           LengthFor(keys_, rule.padding));
    return WithLength(length, rule);
  }

 private:
  // The largest key plus 1.
  [[gnu::noinline]] absl::StatusOr<int64_t> LengthFor(
      const TensorView& keys, std::optional<int64_t> padding) const {
    // A key of an unsigned type is its value less half of the type's range.
    const KeyRule rule = *KeyRuleOf(keys.type(), {});
    const absl::int128 offset = -absl::int128(rule.flip);
    std::optional<int64_t> ignored;
    if (padding && *padding - offset >= INT64_MIN)
      ignored = static_cast<int64_t>(*padding - offset);
    const int64_t tasks = CountTasks(
        call_.resources, 8 * static_cast<double>(keys.size()), keys.size());
    const KeyRange range =
        KeyReader(call_.context, keys, rule).Range(tasks, UINT64_MAX, ignored);
    if (range.lowest > range.highest) return 0;
    const absl::int128 key = range.lowest + offset < 0 ? range.lowest + offset
                                                       : range.highest + offset;
    if (key >= 0 && key < kMostKeys) return static_cast<int64_t>(key) + 1;
    return absl::OutOfRangeError(absl::StrCat(
        "with no length, the keys must be in [0, 2^32 - 2], but one is ", key));
  }

  // Saves the pass that finds the largest key, if the first few keys show that
  // there are few bins. Returns nullopt if a later key is too large.
  [[gnu::noinline]] std::optional<absl::Status> ByGuess() const {
    constexpr int64_t kSample = 256;
    if (keys_.size() < 16 * kSample || !keys_.is_contiguous())
      return std::nullopt;
    const absl::StatusOr<int64_t> seen =
        LengthFor({keys_.type(), keys_.data(), {kSample}}, std::nullopt);
    if (!seen.ok() || *seen > keys_.size() / 4) return std::nullopt;
    int64_t length = *seen + *seen / 8 + 16;
    const GroupPlan plan =
        PlanGroups(keys_.size(), length, /*places=*/false, call_.resources);
    const GroupReader reader(call_.context, keys_, length, std::nullopt);
    CountingSort sort(call_.context, plan, reader);
    if (const absl::Status status = sort.Count(); !status.ok())
      return absl::IsOutOfRange(status) ? std::nullopt : std::optional(status);
    call_.Note(plan);
    const uint32_t* const counts = sort.Totals();
    while (length > 0 && counts[length - 1] == 0) --length;
    return Write(counts, length);
  }

  absl::Status Write(const uint32_t* counts, int64_t length) const {
    PLUCK_ASSIGN_OR_RETURN(void* const out,
                           call_.Provide(output_, type_, {length}));
    const int64_t width = UnitsPerElement(type_);
    const auto write = GetGroupLoops(TargetOf(call_.context)).write[width == 8];
    const int64_t tasks =
        CountTasks(call_.resources, 12 * static_cast<double>(length), length);
    ForEachRange(call_.context, tasks, length, 16,
                 [&](int64_t begin, int64_t end) {
                   write(counts + begin, end - begin, nullptr,
                         static_cast<uint8_t*>(out) + begin * width);
                 });
    return absl::OkStatus();
  }

  Call& call_;
  const TensorView& keys_;
  const MLDataType type_;
  Output& output_;
};

absl::Status Run(Call& call, const TensorView& keys,
                 std::optional<int64_t> length, const GroupOptions& options,
                 Output& output) {
  PLUCK_RETURN_IF_ERROR(CheckIntegers("keys", keys));
  PLUCK_ASSIGN_OR_RETURN(const MLDataType type,
                         CountTypeFor(keys, options.index_type));
  PLUCK_ASSIGN_OR_RETURN(const IndexRule rule,
                         RuleOf(options.mode, options.padding_index));
  const BinCountCall count(call, keys, type, output);
  return length ? count.WithLength(*length, rule) : count.WithoutLength(rule);
}

}  // namespace

absl::Status internal::BinCountTo(const Context& context,
                                  const TensorView& keys,
                                  std::optional<int64_t> length,
                                  const GroupOptions& options, Output& output) {
  Call call(context, "BinCount", {&keys});
  return call.Finish(Run(call, keys, length, options, output));
}

absl::StatusOr<Tensor> BinCount(const Context& context, const TensorView& keys,
                                std::optional<int64_t> length,
                                const GroupOptions& options) {
  NewTensor output(context);
  return output.Take(BinCountTo(context, keys, length, options, output));
}

absl::Status BinCountInto(const Context& context, const TensorView& keys,
                          std::optional<int64_t> length,
                          const MutableTensorView& out,
                          const GroupOptions& options) {
  GivenTensor output(out);
  return BinCountTo(context, keys, length, options, output);
}

}  // namespace pluck
