#include "pluck/kernels/internal/groups/counting_sort.h"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <utility>

#include "absl/base/optimization.h"
#include "pluck/base/status.h"
#include "pluck/kernels/internal/picks/first_bad_index.h"

namespace pluck::internal {

namespace {

// These loops are scalar on every target, as the lanes of a vector may have the
// same key. See GroupReader::Visit for their arguments. The keys are volatile,
// so that the key that is checked is the key that is used.

// The copies of the table are `step` apart.
template <typename Key>
int64_t CountKeys(const volatile Key* keys, int64_t count, uint64_t limit,
                  uint32_t* counts, int64_t step) {
  constexpr int64_t kAhead = 2048 / sizeof(Key);
  uint32_t* const copies[] = {counts, counts + step, counts + 2 * step,
                              counts + 3 * step};
  int64_t i = 0;
  for (; i + 8 <= count; i += 8) {
    __builtin_prefetch(const_cast<const Key*>(keys) +
                       std::min(i + kAhead, count));
#pragma GCC unroll 8
    for (int64_t j = 0; j < 8; ++j) {
      const uint64_t key = keys[i + j];
      if (ABSL_PREDICT_FALSE(key >= limit)) return i + j;
      ++copies[j % 4][key];
    }
  }
  for (; i < count; ++i) {
    const uint64_t key = keys[i];
    if (key >= limit) break;
    ++counts[key];
  }
  return i;
}

template <typename Index>
struct PlacePositions {
  template <typename Key>
  int64_t operator()(const volatile Key* keys, int64_t count, int64_t first,
                     uint64_t limit) const {
    constexpr int64_t kAhead = 24;
    // No store below can alias these.
    uint32_t* const places = next;
    uint8_t* const out = order;
    const uint32_t room = kept;
    uint64_t sum = 0;
    const auto place = [=, &sum](int64_t i) {
      const uint64_t key = keys[i];
      if (ABSL_PREDICT_FALSE(key >= limit)) return false;
      // A key that is left out has its place beyond the room. So may one that
      // another thread has changed since it was counted.
      const uint32_t at = places[key]++;
      sum += at;
      const auto position = static_cast<Index>(first + i);
      if (ABSL_PREDICT_FALSE(at >= room)) return true;
      uint8_t* const to = out + at * sizeof(Index);
      std::memcpy(to, &position, sizeof(Index));
      // The hardware follows only a few groups from one cache line to the next.
      // NOLINTNEXTLINE(performance-no-int-to-ptr)
      __builtin_prefetch(reinterpret_cast<const void*>(
                             reinterpret_cast<uintptr_t>(to) + kCacheLine / 2),
                         1);
      return true;
    };
    int64_t i = 0;
    for (; prefetches && i + 2 * kAhead < count; ++i) {
      const auto ahead = [&](int64_t steps) {
        return places + std::min(uint64_t{keys[i + steps]}, limit - 1);
      };
      __builtin_prefetch(ahead(2 * kAhead));
      __builtin_prefetch(out + std::min(*ahead(kAhead), room) * sizeof(Index),
                         1);
      if (!place(i)) break;
    }
#pragma GCC unroll 4
    for (; i < count; ++i) {
      if (!place(i)) break;
    }
    sum_of_places += sum;
    return i;
  }

  std::atomic<uint64_t>& sum_of_places;
  uint32_t* next;
  uint8_t* order;
  uint32_t kept;
  bool prefetches;
};

}  // namespace

template <typename Visit>
absl::Status CountingSort::ForEachTask(const Visit& visit) const {
  if (plan_.tasks == 1) return reader_.StatusOf(visit(0));
  FirstBadIndex first_bad;
  ForEachRange(
      context_, plan_.tasks, plan_.tasks, 1,
      [&](int64_t task, int64_t /*end*/) { first_bad.Offer(visit(task)); });
  return reader_.StatusOf(first_bad.get());
}

absl::Status CountingSort::Count() {
  const int64_t entries = plan_.tasks * plan_.copies * pitch_;
  tables_ = few_;
  if (entries > kFewCounts) {
    PLUCK_RETURN_IF_ERROR(
        scratch_.Allocate(context_, entries, sizeof(uint32_t)));
    tables_ = scratch_.As<uint32_t>();
  }
  return ForEachTask([&](int64_t task) { return CountPart(task); });
}

std::optional<BadIndex> CountingSort::CountPart(int64_t task) const {
  uint32_t* const counts = TableOf(task);
  std::fill_n(counts, plan_.copies * pitch_, 0);
  const int64_t step = plan_.copies > 1 ? pitch_ : 0;
  const std::optional<BadIndex> bad = reader_.Visit(
      plan_.StartOf(task, reader_.keys()),
      plan_.StartOf(task + 1, reader_.keys()),
      [&](const auto* keys, int64_t count, int64_t /*first*/, uint64_t limit) {
        return CountKeys(keys, count, limit, counts, step);
      });
  for (int64_t copy = 1; copy < plan_.copies; ++copy)
    loops_.add(counts + copy * pitch_, pitch_, counts);
  return bad;
}

// For a pass over all the tables.
int64_t CountingSort::TasksForTables() const {
  constexpr int64_t kEntriesInTask = 8192;
  return std::clamp<int64_t>(plan_.tasks * pitch_ / kEntriesInTask, 1,
                             plan_.tasks);
}

const uint32_t* CountingSort::Totals() {
  ForEachRange(context_, TasksForTables(), reader_.groups(), 16,
               [&](int64_t begin, int64_t end) {
                 for (int64_t task = 1; task < plan_.tasks; ++task)
                   loops_.add(TableOf(task) + begin, end - begin,
                              tables_ + begin);
               });
  return tables_;
}

// Within a group, the positions of each task follow those of the task before.
int64_t CountingSort::WriteOffsets(const IndexVector& offsets) {
  constexpr int64_t kMostParts = 64;
  const int64_t parts = std::min(TasksForTables(), kMostParts);
  const auto group_of = [&](int64_t part) {
    return (reader_.groups() + 1) * part / parts;
  };
  uint32_t starts[kMostParts] = {};
  ForEachRange(context_, std::max<int64_t>(parts - 1, 1), parts - 1, 1,
               [&](int64_t part, int64_t /*end*/) {
                 for (int64_t task = 0; task < plan_.tasks; ++task) {
                   starts[part + 1] +=
                       loops_.add(TableOf(task) + group_of(part),
                                  group_of(part + 1) - group_of(part), nullptr);
                 }
               });
  for (int64_t part = 1; part < parts; ++part) starts[part] += starts[part - 1];
  ForEachRange(context_, parts, parts, 1, [&](int64_t part, int64_t /*end*/) {
    uint32_t* const first = tables_ + group_of(part);
    uint32_t* const end = tables_ + group_of(part + 1);
    const int64_t step = TableOf(1) - tables_;
    const int64_t span = plan_.tasks * step;
    uint32_t next = starts[part];
    for (uint32_t* group = first; group != end; ++group) {
      next += std::exchange(*group, next);
      for (int64_t at = step; at < span; at += step)
        next += std::exchange(group[at], next);
    }
    loops_.write[offsets.width == 8](
        first, end - first, nullptr,
        offsets.data + group_of(part) * offsets.width);
  });
  return tables_[reader_.groups()];
}

absl::Status CountingSort::WriteOrder(const IndexVector& order, int64_t kept) {
  std::atomic<uint64_t> sum_of_places = 0;
  PLUCK_RETURN_IF_ERROR(ForEachTask([&](int64_t task) {
    const auto place = [&](auto index) {
      return reader_.Visit(plan_.StartOf(task, reader_.keys()),
                           plan_.StartOf(task + 1, reader_.keys()),
                           PlacePositions<decltype(index)>{
                               sum_of_places, TableOf(task), order.data,
                               static_cast<uint32_t>(kept), plan_.prefetches});
    };
    return order.width == 8 ? place(int64_t{}) : place(int32_t{});
  }));
  // Unless each place was taken once, some of the order has not been written.
  const auto keys = static_cast<uint64_t>(reader_.keys());
  if (sum_of_places == keys * (keys - 1) / 2) return absl::OkStatus();
  return absl::OutOfRangeError(
      "a key left its group during the call: another thread has changed it");
}

}  // namespace pluck::internal
