#include "pluck/kernels/internal/groups/distinct_values.h"

#include <algorithm>
#include <cstring>
#include <optional>

#include "pluck/base/status.h"
#include "pluck/kernels/internal/groups/group_plan.h"
#include "pluck/kernels/internal/groups/number_keys.h"
#include "pluck/kernels/internal/keys/sort_keys.h"

namespace pluck::internal {

namespace {

// The four quarters of the range take turns, so that in a run of equal numbers
// an update need not wait for the one before. Each quarter has a table, and the
// tables are `step` apart.
void TallyRange(const uint32_t* numbers, int64_t begin, int64_t end,
                Tally* tallies, int64_t step) {
  const auto add = [numbers](Tally* table, int64_t i) {
    Tally& tally = table[numbers[i]];
    const uint32_t first = tally.first;
    ++tally.count;
    tally.first = first < i ? first : static_cast<uint32_t>(i);
  };
  const int64_t quarter = (end - begin) / 4;
  for (int64_t i = begin; i < begin + quarter; ++i) {
#pragma GCC unroll 4
    for (int64_t j = 0; j < 4; ++j) add(tallies + j * step, i + j * quarter);
  }
  for (int64_t i = begin + 4 * quarter; i < end; ++i) add(tallies, i);
}

}  // namespace

absl::Status DistinctValues::Find(bool sorted) {
  PLUCK_RETURN_IF_ERROR(
      NumberKeys(call_.context, call_.resources, keys_, sorted, numbered_));
  call_.Note(numbered_);
  call_.resources.awake |= numbered_.tasks > 1;
  if (numbered_.way != NumberWay::kSorting)
    PLUCK_RETURN_IF_ERROR(TallyNumbers());
  return numbered_.is_sorted() == sorted ? absl::OkStatus() : Reorder(sorted);
}

absl::Status DistinctValues::TallyNumbers() {
  const GroupPlan plan =
      PlanGroups(keys_.size(), size(), /*places=*/false, call_.resources);
  const int64_t pitch = (size() + 15) & -8;  // Tasks share no cache line.
  const int64_t tables = plan.tasks * plan.copies;
  PLUCK_RETURN_IF_ERROR(
      numbered_.tallies.Allocate(call_.context, tables * pitch, sizeof(Tally)));
  Tally* const tallies = numbered_.tallies.As<Tally>();
  // A number has no element only if another thread has changed the input.
  const Tally none = {static_cast<uint32_t>(keys_.size() - 1), 0};
  ForEachRange(call_.context, plan.tasks, plan.tasks, 1,
               [&](int64_t task, int64_t /*end*/) {
                 Tally* const own = tallies + task * plan.copies * pitch;
                 std::fill_n(own, plan.copies * pitch, none);
                 TallyRange(numbered_.numbers.As<uint32_t>(),
                            plan.StartOf(task, keys_.size()),
                            plan.StartOf(task + 1, keys_.size()), own,
                            plan.copies > 1 ? pitch : 0);
               });
  if (tables == 1) return absl::OkStatus();
  ForEachRange(call_.context, std::min(plan.tasks, DivideUp(size(), 1024)),
               size(), 1024, [&](int64_t begin, int64_t end) {
                 for (int64_t table = 1; table < tables; ++table) {
                   for (int64_t i = begin; i < end; ++i) {
                     const Tally other = tallies[table * pitch + i];
                     tallies[i] = {std::min(tallies[i].first, other.first),
                                   tallies[i].count + other.count};
                   }
                 }
               });
  return absl::OkStatus();
}

absl::Status DistinctValues::Reorder(bool sorted) {
  Scratch needed;
  needed.Take<int64_t>(2 * size());
  const KeySorter measured(size(), needed);
  ScratchBlock memory;
  PLUCK_RETURN_IF_ERROR(memory.Allocate(call_.context, needed.bytes(), 1));
  PLUCK_RETURN_IF_ERROR(
      order_.Allocate(call_.context, 2 * size(), sizeof(uint32_t)));
  Scratch scratch(memory.As<void>());
  int64_t* const keys = scratch.Take<int64_t>(2 * size());
  int64_t* const numbers = keys + size();
  const Tally* const tallies = numbered_.tallies.As<Tally>();
  for (int64_t i = 0; i < size(); ++i) {
    const int64_t first = tallies[i].first;
    keys[i] = sorted ? keys_.KeyAt(first) : -first;
    numbers[i] = i;
  }
  KeySorter(size(), scratch)
      .Sort<int64_t>({keys, numbers, static_cast<size_t>(size())});
  uint32_t* const order = order_.As<uint32_t>();
  for (int64_t place = 0; place < size(); ++place) {
    order[numbers[place]] = static_cast<uint32_t>(place);
    order[size() + place] = static_cast<uint32_t>(numbers[place]);
  }
  return absl::OkStatus();
}

template <typename Value>
void DistinctValues::WriteDistinct(const UniqueBuffers& out, int64_t begin,
                                   int64_t end) const {
  constexpr int64_t kBatch = 256;
  const auto write =
      GetGroupLoops(TargetOf(call_.context)).write[out.index_bytes == 8];
  const Tally* const tallies = numbered_.tallies.As<Tally>();
  const uint32_t* const order = order_.As<uint32_t>();
  const int64_t* const keys =
      order == nullptr ? numbered_.keys.As<int64_t>() : nullptr;
  const KeyRule rule = keys_.rule();
  for (; begin < end; begin += kBatch) {
    const int64_t count = std::min(kBatch, end - begin);
    uint32_t firsts[kBatch];
    uint32_t counts[kBatch];
    for (int64_t i = 0; i < count; ++i) {
      const Tally tally =
          tallies[order != nullptr ? order[size() + begin + i] : begin + i];
      firsts[i] = tally.first;
      counts[i] = tally.count;
    }
    for (int64_t i = 0; i < count; ++i) {
      // A key is at hand, whereas its element would be a cache miss.
      std::optional<int64_t> bits;
      if (keys != nullptr)
        bits = BitsOfKey(rule, sizeof(Value), keys[begin + i]);
      std::memcpy(
          out.values + (begin + i) * sizeof(Value),
          bits ? static_cast<const void*>(&*bits) : keys_.ElementAt(firsts[i]),
          sizeof(Value));
    }
    const int64_t at = begin * out.index_bytes;
    if (out.first_indices != nullptr)
      write(firsts, count, nullptr, out.first_indices + at);
    if (out.counts != nullptr) write(counts, count, nullptr, out.counts + at);
  }
}

void DistinctValues::Write(const UniqueBuffers& out) const {
  constexpr decltype(&DistinctValues::WriteDistinct<uint8_t>) kByWidth[] = {
      &DistinctValues::WriteDistinct<uint8_t>,
      &DistinctValues::WriteDistinct<uint16_t>,
      &DistinctValues::WriteDistinct<uint32_t>,
      &DistinctValues::WriteDistinct<uint64_t>};
  const auto write_distinct = kByWidth[Log2(keys_.width())];
  ForEachRange(
      call_.context,
      CountTasks(call_.resources, 64 * static_cast<double>(size()), size()),
      size(), 1, [&](int64_t begin, int64_t end) {
        (this->*write_distinct)(out, begin, end);
      });
  if (out.inverse == nullptr) return;
  ForEachRange(call_.context, numbered_.tasks, keys_.size(), 16,
               [&](int64_t begin, int64_t end) {
                 GetGroupLoops(TargetOf(call_.context))
                     .write[out.index_bytes == 8](
                         numbered_.numbers.As<uint32_t>() + begin, end - begin,
                         order_.As<uint32_t>(),
                         out.inverse + begin * out.index_bytes);
               });
}

}  // namespace pluck::internal
