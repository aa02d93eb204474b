#include "pluck/kernels/internal/groups/distinct_values.h"

#include <algorithm>
#include <cstring>

#include "pluck/base/status.h"
#include "pluck/kernels/internal/groups/group_plan.h"
#include "pluck/kernels/internal/groups/sortable_list.h"

namespace pluck::internal {

absl::Status DistinctValues::Find(bool sorted) {
  PLUCK_RETURN_IF_ERROR(
      numbers_.Allocate(call_.context, keys_.size(), sizeof(uint32_t)));
  PLUCK_ASSIGN_OR_RETURN(
      numbering_, NumberKeys(call_.context, call_.resources, keys_, sorted,
                             numbers_.As<uint32_t>()));
  call_.Note(numbering_);
  call_.resources.awake |= numbering_.tasks > 1;
  PLUCK_RETURN_IF_ERROR(TallyNumbers());
  return numbering_.is_sorted() == sorted ? absl::OkStatus() : Reorder(sorted);
}

absl::Status DistinctValues::TallyNumbers() {
  const GroupPlan plan =
      PlanGroups(keys_.size(), size(), /*places=*/false, call_.resources);
  const int64_t pitch = (size() + 15) & -8;  // Tasks share no cache line.
  PLUCK_RETURN_IF_ERROR(
      tallies_.Allocate(call_.context, plan.tasks * pitch, sizeof(Tally)));
  Tally* const tallies = tallies_.As<Tally>();
  const uint32_t* const numbers = numbers_.As<uint32_t>();
  ForEachRange(call_.context, plan.tasks, plan.tasks, 1,
               [&](int64_t task, int64_t /*end*/) {
                 Tally* const own = tallies + task * pitch;
                 std::fill_n(own, size(), Tally{0, 0});
                 // It goes backwards, so the first position is the last to be
                 // stored.
                 const int64_t begin = plan.StartOf(task, keys_.size());
#pragma GCC unroll 4
                 for (int64_t i = plan.StartOf(task + 1, keys_.size()) - 1;
                      i >= begin; --i) {
                   Tally& tally = own[numbers[i]];
                   tally.first = static_cast<uint32_t>(i);
                   ++tally.count;
                 }
               });
  if (plan.tasks == 1) return absl::OkStatus();
  ForEachRange(call_.context, plan.tasks, size(), 1024,
               [&](int64_t begin, int64_t end) {
                 for (int64_t task = 1; task < plan.tasks; ++task) {
                   for (int64_t i = begin; i < end; ++i) {
                     const Tally sum = tallies[i];
                     const Tally later = tallies[task * pitch + i];
                     const uint32_t is_new = sum.count == 0 ? UINT32_MAX : 0;
                     tallies[i] = {sum.first | (later.first & is_new),
                                   sum.count + later.count};
                   }
                 }
               });
  return absl::OkStatus();
}

absl::Status DistinctValues::Reorder(bool sorted) {
  SortableList list;
  PLUCK_RETURN_IF_ERROR(list.Allocate(call_.context, size()));
  PLUCK_RETURN_IF_ERROR(
      order_.Allocate(call_.context, 2 * size(), sizeof(uint32_t)));
  const Tally* const tallies = tallies_.As<Tally>();
  for (int64_t i = 0; i < size(); ++i) {
    const int64_t first = tallies[i].first;
    list.keys()[i] = sorted ? keys_.KeyAt(first) : -first;
  }
  const int64_t* const numbers = list.Sort(/*moves_keys=*/false);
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
  const Tally* const tallies = tallies_.As<Tally>();
  const uint32_t* const order = order_.As<uint32_t>();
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
      std::memcpy(out.values + (begin + i) * sizeof(Value),
                  keys_.ElementAt(firsts[i]), sizeof(Value));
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
  ForEachRange(call_.context, numbering_.tasks, keys_.size(), 16,
               [&](int64_t begin, int64_t end) {
                 GetGroupLoops(TargetOf(call_.context))
                     .write[out.index_bytes == 8](
                         numbers_.As<uint32_t>() + begin, end - begin,
                         order_.As<uint32_t>(),
                         out.inverse + begin * out.index_bytes);
               });
}

}  // namespace pluck::internal
