#include "pluck/kernels/internal/groups/number_keys.h"

#include <algorithm>
#include <cstring>

#include "absl/strings/str_cat.h"
#include "pluck/base/status.h"
#include "pluck/kernels/internal/groups/key_table.h"
#include "pluck/kernels/internal/groups/sortable_list.h"
#include "pluck/kernels/internal/layout/plan_text.h"

namespace pluck::internal {

namespace {

constexpr int64_t kBlock = KeyReader::kBlock;

class KeyNumberer {
 public:
  KeyNumberer(const Context& context, const Resources& resources,
              const KeyReader& keys, uint32_t* numbers)
      : context_(context),
        resources_(resources),
        loops_(GetGroupLoops(TargetOf(context))),
        keys_(keys),
        size_(keys.size()),
        tasks_(TasksFor(size_)),
        numbers_(numbers) {}

  absl::StatusOr<Numbering> Run(bool wants_sorted) const {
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
    PLUCK_ASSIGN_OR_RETURN(const int64_t distinct, ByHashing(wants_sorted));
    if (distinct != 0) return Numbering{NumberWay::kHashing, distinct, tasks_};
    return BySorting();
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

  absl::StatusOr<Numbering> ByBitmap(const KeyRange& range) const {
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
    return Numbering{NumberWay::kBitmap, distinct, tasks_};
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
      const int64_t tasks = few_are_new && tasks_ > 1 ? TasksFor(4 * count) : 1;
      PLUCK_RETURN_IF_ERROR(tasks > 1 ? FindAndInsert(table, tasks, done, count)
                                      : Insert(table, done, count));
      done += count;
      few_are_new = table.size() - known < count / 4;
      const bool are_distinct = done >= size_ / 16 && done < size_ / 2 &&
                                table.size() > done - done / 10;
      if (table.is_crowded() || (wants_sorted && are_distinct)) return 0;
    }
    return table.size();
  }

  absl::Status Insert(KeyTable& table, int64_t first, int64_t count) const {
    absl::Status status;
    keys_.ForEachBlock(
        first, first + count,
        [&](const int64_t* keys, int64_t length, int64_t position) {
          status = table.Insert(keys, length, numbers_ + position);
          return status.ok() && !table.is_crowded();
        });
    return status;
  }

  [[gnu::noinline]] absl::Status FindAndInsert(KeyTable& table, int64_t tasks,
                                               int64_t first,
                                               int64_t count) const {
    InTasks(tasks, first, count,
            [&](const int64_t* keys, int64_t length, int64_t position) {
              table.Find(keys, length, numbers_ + position);
            });
    constexpr int64_t kBatch = 128;
    uint32_t* const end = numbers_ + first + count;
    for (uint32_t* next = numbers_ + first;
         next != end && !table.is_crowded();) {
      uint32_t* places[kBatch];
      int64_t keys[kBatch];
      int64_t absent = 0;
      for (; absent < kBatch &&
             (next = std::find(next, end, KeyTable::kAbsent)) != end;
           ++absent)
        places[absent] = next++;
      for (int64_t i = 0; i < absent; ++i)
        keys[i] = keys_.KeyAt(places[i] - numbers_);
      uint32_t found[kBatch] = {};
      PLUCK_RETURN_IF_ERROR(table.Insert(keys, absent, found));
      for (int64_t i = 0; i < absent; ++i) *places[i] = found[i];
    }
    return absl::OkStatus();
  }

  absl::StatusOr<Numbering> BySorting() const {
    SortableList list;
    PLUCK_RETURN_IF_ERROR(list.Allocate(context_, size_));
    InTasks(tasks_, 0, size_,
            [&](const int64_t* keys, int64_t count, int64_t position) {
              std::copy_n(keys, count, list.keys() + position);
            });
    const int64_t* const positions = list.Sort(/*moves_keys=*/true);
    const int64_t* const keys = list.keys();
    uint32_t number = 0;
    for (int64_t i = 0; i < size_; ++i) {
      __builtin_prefetch(numbers_ + positions[std::min(i + 16, size_ - 1)]);
      number += keys[i] != keys[std::max<int64_t>(i - 1, 0)] ? 1 : 0;
      numbers_[positions[i]] = number;
    }
    return Numbering{NumberWay::kSorting, int64_t{number} + 1, tasks_};
  }

  const Context& context_;
  const Resources& resources_;
  const GroupLoops& loops_;
  const KeyReader& keys_;
  const int64_t size_;
  const int64_t tasks_;
  uint32_t* const numbers_;
};

}  // namespace

std::string ToString(const Numbering& numbering) {
  return absl::StrCat(NameIn(kNumberWayNames, numbering.way), ", ",
                      Counted(numbering.tasks, "task"));
}

absl::StatusOr<Numbering> NumberKeys(const Context& context,
                                     const Resources& resources,
                                     const KeyReader& keys, bool wants_sorted,
                                     uint32_t* numbers) {
  return KeyNumberer(context, resources, keys, numbers).Run(wants_sorted);
}

}  // namespace pluck::internal
