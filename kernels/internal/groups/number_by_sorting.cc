#include "pluck/kernels/internal/groups/number_by_sorting.h"

#include <algorithm>
#include <utility>

#include "absl/numeric/bits.h"
#include "pluck/base/status.h"
#include "pluck/dispatch/tasks.h"
#include "pluck/kernels/internal/keys/sort_keys.h"

namespace pluck::internal {

namespace {

// Keys are counted in bins of equal width. A bucket is consecutive bins, so
// buckets are of about equal size even if the keys are spread unevenly.
constexpr int kMostBinBits = 13;
constexpr int64_t kMostBuckets = 256;
constexpr int64_t kMostSortingTasks = 64;

class BucketSort {
 public:
  BucketSort(const Context& context, int64_t tasks, const KeyReader& keys,
             NumberedKeys& out)
      : context_(context),
        reader_(keys),
        size_(keys.size()),
        bucket_keys_(std::max(TuningOf(context).unique_bucket_keys,
                              DivideUp(size_, kMostBuckets - 1))),
        tasks_(std::min(
            {tasks, kMostSortingTasks, DivideUp(size_, bucket_keys_)})),
        numbers_(out.numbers.As<uint32_t>()),
        out_(out) {}

  absl::Status Run() {
    PLUCK_RETURN_IF_ERROR(
        lists_.Allocate(context_, size_, 2 * sizeof(int64_t)));
    keys_ = lists_.As<int64_t>();
    positions_ = keys_ + size_;
    if (size_ > 2 * bucket_keys_) {
      PLUCK_RETURN_IF_ERROR(FillBuckets());
    } else {
      FillOneBucket();
    }
    PLUCK_RETURN_IF_ERROR(SortBuckets());
    return Number();
  }

 private:
  template <typename Visit>
  void ForEachTask(const Visit& visit) const {
    ForEachRange(context_, tasks_, tasks_, 1,
                 [&](int64_t task, int64_t /*end*/) { visit(task); });
  }

  template <typename Take>
  void ForEachBlockOf(int64_t task, const Take& take) const {
    reader_.ForEachBlock(
        size_ * task / tasks_, size_ * (task + 1) / tasks_,
        [&](const int64_t* keys, int64_t count, int64_t position) {
          take(keys, count, position);
          return true;
        });
  }

  // A task sorts and numbers the buckets from this one up to the next task's.
  int64_t FirstBucketOf(int64_t task) const {
    return std::lower_bound(starts_, starts_ + buckets_,
                            size_ * task / tasks_) -
           starts_;
  }

  void FillOneBucket() {
    for (int64_t task = 0; task < tasks_; ++task) {
      ForEachBlockOf(task,
                     [&](const int64_t* keys, int64_t count, int64_t position) {
                       std::copy_n(keys, count, keys_ + position);
                     });
    }
    for (int64_t i = 0; i < size_; ++i) positions_[i] = i;
    starts_[++buckets_] = size_;
  }

  // Each element's bin waits in the room for its number. So the buckets are
  // filled exactly, even if another thread changes the elements.
  absl::Status FillBuckets() {
    const KeyRange range = reader_.Range(tasks_, UINT64_MAX);
    const int bits =
        std::min(kMostBinBits, static_cast<int>(absl::bit_width(
                                   static_cast<uint64_t>(size_ / 8 + 1))));
    const int shift =
        std::max(0, static_cast<int>(absl::bit_width(range.span())) - bits);
    const auto bins = static_cast<int64_t>(range.span() >> shift) + 1;
    ScratchBlock tables;
    PLUCK_RETURN_IF_ERROR(
        tables.Allocate(context_, (tasks_ + 1) * bins, sizeof(uint32_t)));
    uint32_t* const bucket_of = tables.As<uint32_t>();
    const auto counts_of = [&](int64_t task) {
      return bucket_of + (task + 1) * bins;
    };
    ForEachTask([&](int64_t task) {
      uint32_t* const counts = counts_of(task);
      std::fill_n(counts, bins, 0);
      ForEachBlockOf(
          task, [=, numbers = numbers_](const int64_t* keys, int64_t count,
                                        int64_t position) {
            for (int64_t i = 0; i < count; ++i) {
              const uint64_t below = static_cast<uint64_t>(range.highest) -
                                     static_cast<uint64_t>(keys[i]);
              const auto bin =
                  static_cast<uint32_t>(std::min(below, range.span()) >> shift);
              numbers[position + i] = bin;
              ++counts[bin];
            }
          });
    });
    // Entry b of a task's counts becomes where its next key of bucket b goes.
    for (int64_t first = 0, bin = 0; bin < bins; first = bin, ++buckets_) {
      for (int64_t keys = 0; bin < bins && keys < bucket_keys_;
           bucket_of[bin++] = buckets_) {
        for (int64_t task = 0; task < tasks_; ++task)
          keys += counts_of(task)[bin];
      }
      int64_t next = starts_[buckets_];
      for (int64_t task = 0; task < tasks_; ++task) {
        const int64_t own =
            GetGroupLoops(TargetOf(context_))
                .add(counts_of(task) + first, bin - first, nullptr);
        counts_of(task)[buckets_] = std::exchange(next, next + own);
      }
      starts_[buckets_ + 1] = next;
    }
    ForEachTask([&](int64_t task) {
      ForEachBlockOf(
          task, [=, next = counts_of(task), numbers = numbers_, to_keys = keys_,
                 to_positions = positions_](const int64_t* keys, int64_t count,
                                            int64_t position) {
            for (int64_t i = 0; i < count; ++i) {
              const uint32_t at = next[bucket_of[numbers[position + i]]]++;
              to_keys[at] = keys[i];
              to_positions[at] = position + i;
              __builtin_prefetch(to_keys + at + 8, 1);
              __builtin_prefetch(to_positions + at + 8, 1);
            }
          });
    });
    return absl::OkStatus();
  }

  // Also counts each task's distinct keys.
  absl::Status SortBuckets() {
    int64_t largest[kMostSortingTasks] = {};
    int64_t room[kMostSortingTasks];
    Scratch needed;
    for (int64_t task = 0; task < tasks_; ++task) {
      for (int64_t b = FirstBucketOf(task), end = FirstBucketOf(task + 1);
           b < end; ++b)
        largest[task] = std::max(largest[task], starts_[b + 1] - starts_[b]);
      room[task] = needed.bytes();
      const KeySorter measured(largest[task], needed);
    }
    ScratchBlock memory;
    PLUCK_RETURN_IF_ERROR(memory.Allocate(context_, needed.bytes(), 1));
    ForEachTask([&](int64_t task) {
      Scratch scratch(memory.As<uint8_t>() + room[task]);
      const KeySorter sorter(largest[task], scratch);
      int64_t distinct = 0;
      for (int64_t b = FirstBucketOf(task), end = FirstBucketOf(task + 1);
           b < end; ++b) {
        const int64_t first = starts_[b];
        const int64_t count = starts_[b + 1] - first;
        sorter.Sort<int64_t>(
            {keys_ + first, positions_ + first, static_cast<size_t>(count)},
            /*moves_keys=*/true);
        distinct += count != 0 ? 1 : 0;
        for (int64_t i = first + 1; i < first + count; ++i)
          distinct += keys_[i] != keys_[i - 1] ? 1 : 0;
      }
      first_numbers_[task + 1] = distinct;
    });
    for (int64_t task = 0; task < tasks_; ++task)
      first_numbers_[task + 1] += first_numbers_[task];
    return absl::OkStatus();
  }

  absl::Status Number() {
    out_.way = NumberWay::kSorting;
    out_.distinct = first_numbers_[tasks_];
    PLUCK_RETURN_IF_ERROR(
        out_.tallies.Allocate(context_, out_.distinct, sizeof(Tally)));
    PLUCK_RETURN_IF_ERROR(
        out_.keys.Allocate(context_, out_.distinct, sizeof(int64_t)));
    ForEachTask([&](int64_t task) {
      int64_t number = first_numbers_[task];
      for (int64_t b = FirstBucketOf(task), end = FirstBucketOf(task + 1);
           b < end; ++b)
        number = NumberBucket(starts_[b], starts_[b + 1], number);
    });
    return absl::OkStatus();
  }

  // Returns the number after the bucket's last. No branch depends on the keys.
  int64_t NumberBucket(int64_t begin, int64_t end, int64_t next) const {
    constexpr int64_t kAhead = 24;
    // Copies, which no store below can alias.
    const int64_t* const keys = keys_;
    const int64_t* const positions = positions_;
    uint32_t* const numbers = numbers_;
    Tally* const tallies = out_.tallies.As<Tally>();
    int64_t* const distinct = out_.keys.As<int64_t>();
    int64_t run = begin;  // Where the equal keys start.
    int64_t previous = begin < end ? ~keys[begin] : 0;
    for (int64_t i = begin; i < end; ++i) {
      __builtin_prefetch(numbers + positions[std::min(i + kAhead, end - 1)], 1);
      const int64_t key = keys[i];
      const int64_t is_new = key != std::exchange(previous, key) ? 1 : 0;
      next += is_new;
      run += (i - run) & -is_new;
      numbers[positions[i]] = static_cast<uint32_t>(next - 1);
      tallies[next - 1] = {static_cast<uint32_t>(positions[run]),
                           static_cast<uint32_t>(i - run + 1)};
      distinct[next - 1] = key;
    }
    return next;
  }

  const Context& context_;
  const KeyReader& reader_;
  const int64_t size_;
  // Every bucket but the last has at least this many keys.
  const int64_t bucket_keys_;
  const int64_t tasks_;
  uint32_t* const numbers_;
  NumberedKeys& out_;
  ScratchBlock lists_;
  int64_t* keys_ = nullptr;
  int64_t* positions_ = nullptr;
  int64_t buckets_ = 0;
  int64_t starts_[kMostBuckets + 1] = {};
  int64_t first_numbers_[kMostSortingTasks + 1] = {};
};

}  // namespace

absl::Status NumberBySorting(const Context& context, int64_t tasks,
                             const KeyReader& keys, NumberedKeys& out) {
  return BucketSort(context, tasks, keys, out).Run();
}

}  // namespace pluck::internal
