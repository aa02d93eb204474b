#include "pluck/kernels/internal/groups/number_keys.h"

#include <algorithm>
#include <cstring>

#include "absl/status/statusor.h"
#include "pluck/base/status.h"
#include "pluck/kernels/internal/groups/key_table.h"
#include "pluck/kernels/internal/groups/number_by_sorting.h"

namespace pluck::internal {

namespace {

constexpr int64_t kBlock = KeyReader::kBlock;

class KeyNumberer {
 public:
  KeyNumberer(const Context& context, const Resources& resources,
              const KeyReader& keys, NumberedKeys& out)
      : context_(context),
        resources_(resources),
        loops_(GetGroupLoops(TargetOf(context))),
        keys_(keys),
        size_(keys.size()),
        tasks_(TasksFor(size_)),
        numbers_(out.numbers.As<uint32_t>()),
        out_(out) {}

  absl::Status Run(bool wants_sorted) const {
    out_.tasks = tasks_;
    const auto widest =
        static_cast<uint64_t>(size_ * resources_.tuning.unique_bitmap_bits);
    // Keys of a wide range mostly show it at once, so one task looks first.
    KeyRange range;
    keys_.ForEachBlock(
        0, std::min(size_, kBlock),
        [&](const int64_t* keys, int64_t count, int64_t /*position*/) {
          loops_.extend(keys, count, range);
          return true;
        });
    if (range.span() <= widest && size_ > kBlock)
      range = keys_.Range(tasks_, widest);
    if (range.span() <= widest) return ByBitmap(range);
    out_.way = NumberWay::kHashing;
    PLUCK_ASSIGN_OR_RETURN(out_.distinct, ByHashing(wants_sorted));
    if (out_.distinct != 0) return absl::OkStatus();
    return NumberBySorting(
        context_, tasks_ > 1 ? std::min(tasks_, resources_.threads()) : 1,
        keys_, out_);
  }

 private:
  int64_t TasksFor(int64_t keys) const {
    constexpr double kBytesPerKey = 24;
    return CountTasks(resources_, kBytesPerKey * static_cast<double>(keys),
                      DivideUp(keys, kBlock));
  }

  // Calls take(keys, count, position) for the blocks of [first, first + count).
  template <typename Take>
  void InTasks(int64_t tasks, int64_t first, int64_t count,
               const Take& take) const {
    ForEachRange(
        context_, tasks, count, kBlock, [&](int64_t begin, int64_t end) {
          keys_.ForEachBlock(
              first + begin, first + end,
              [&](const int64_t* keys, int64_t length, int64_t position) {
                take(keys, length, position);
                return true;
              });
        });
  }

  absl::Status ByBitmap(const KeyRange& range) const {
    const auto words =
        static_cast<int64_t>(range.span() / KeyBitmap::kWordBits + 1);
    ScratchBlock memory;
    PLUCK_RETURN_IF_ERROR(
        memory.Allocate(context_, words, sizeof(KeyBitmap::Word)));
    const KeyBitmap bitmap = {memory.As<KeyBitmap::Word>(), range.highest,
                              range.span()};
    std::memset(bitmap.words, 0, words * sizeof(KeyBitmap::Word));
    // In a shared bitmap, a new key costs about as much as eight others.
    const bool is_shared = range.span() <= static_cast<uint64_t>(size_ / 16) ||
                           (tasks_ > 1 && resources_.threads() >= 8);
    InTasks(is_shared ? tasks_ : 1, 0, size_,
            [&](const int64_t* keys, int64_t count, int64_t /*position*/) {
              loops_.mark[is_shared](keys, count, bitmap);
            });
    const uint32_t distinct = loops_.count_bits(bitmap.words, words);
    InTasks(tasks_, 0, size_,
            [&](const int64_t* keys, int64_t count, int64_t position) {
              loops_.rank(keys, count, bitmap, distinct - 1,
                          numbers_ + position);
            });
    out_.distinct = distinct;
    return absl::OkStatus();
  }

  // Returns the number of distinct keys, or 0 if sorting is the better way. The
  // keys are taken in rounds of growing length. Once few keys are new, tasks
  // look the keys up, and the caller then inserts those that were absent.
  absl::StatusOr<int64_t> ByHashing(bool wants_sorted) const {
    KeyTable table(context_);
    bool few_are_new = false;
    for (int64_t done = 0; done < size_;) {
      const int64_t count =
          std::min(size_ - done, std::max(2 * kBlock, done / 2));
      const int64_t known = table.size();
      const int64_t tasks = few_are_new ? TasksFor(4 * count) : 1;
      if (tasks > 1) {
        InTasks(tasks, done, count,
                [&](const int64_t* keys, int64_t length, int64_t position) {
                  table.Find(keys, length, numbers_ + position);
                });
      }
      PLUCK_RETURN_IF_ERROR(
          Insert(table, done, count, /*absent_only=*/tasks > 1));
      if (table.is_crowded()) return 0;
      few_are_new = tasks_ > 1 && FewAreNew(done, count, known);
      done += count;
      const bool are_distinct = done >= size_ / 16 && done < size_ / 2 &&
                                table.size() > done - done / 7;
      if (wants_sorted && are_distinct) return 0;
    }
    return table.size();
  }

  // If `absent_only`, the other keys have their numbers already.
  absl::Status Insert(KeyTable& table, int64_t first, int64_t count,
                      bool absent_only) const {
    absl::Status status;
    keys_.ForEachBlock(
        first, first + count,
        [&](int64_t* keys, int64_t length, int64_t position) {
          status = absent_only
                       ? InsertAbsent(table, keys, length, numbers_ + position)
                       : table.Insert(keys, length, numbers_ + position);
          return status.ok() && !table.is_crowded();
        });
    return status;
  }

  [[gnu::noinline]] static absl::Status InsertAbsent(KeyTable& table,
                                                     int64_t* keys,
                                                     int64_t count,
                                                     uint32_t* numbers) {
    uint16_t places[kBlock];
    int64_t absent = 0;
    for (int64_t i = 0; i < count; ++i) {
      places[absent] = static_cast<uint16_t>(i);
      absent += numbers[i] == KeyTable::kAbsent ? 1 : 0;
    }
    for (int64_t i = 0; i < absent; ++i) keys[i] = keys[places[i]];
    uint32_t found[kBlock];
    PLUCK_RETURN_IF_ERROR(table.Insert(keys, absent, found));
    for (int64_t i = 0; i < absent; ++i) numbers[places[i]] = found[i];
    return absl::OkStatus();
  }

  // Whether under a quarter of a sample of these elements have numbers from
  // `known` on.
  bool FewAreNew(int64_t first, int64_t count, int64_t known) const {
    constexpr int64_t kSample = 64;
    int64_t fresh = 0;
    for (int64_t i = 0; i < kSample; ++i)
      fresh += numbers_[first + count * i / kSample] >= known ? 1 : 0;
    return fresh < kSample / 4;
  }

  const Context& context_;
  const Resources& resources_;
  const GroupLoops& loops_;
  const KeyReader& keys_;
  const int64_t size_;
  const int64_t tasks_;
  uint32_t* const numbers_;
  NumberedKeys& out_;
};

}  // namespace

absl::Status NumberKeys(const Context& context, const Resources& resources,
                        const KeyReader& keys, bool wants_sorted,
                        NumberedKeys& out) {
  PLUCK_RETURN_IF_ERROR(
      out.numbers.Allocate(context, keys.size(), sizeof(uint32_t)));
  return KeyNumberer(context, resources, keys, out).Run(wants_sorted);
}

}  // namespace pluck::internal
