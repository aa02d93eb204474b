#include "pluck/kernels/internal/scatter/partition.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "pluck/kernels/internal/layout/float_mode.h"
#include "pluck/kernels/internal/layout/offset_pattern.h"
#include "pluck/kernels/internal/layout/packed_bits.h"

namespace pluck::internal {
namespace {

// A batch is as long as the stack allows, so that each owner's part of it
// repays the overhead of a visit.
constexpr int64_t kBatch = 2048;
static_assert(kBatch % kMaxBlockRows == 0 && kBatch <= UINT16_MAX);

}  // namespace

Partition::Partition(const Context& context, const ScatterPlan& plan,
                     const Addressing& rows, const RowLayout& updates)
    : context_(context),
      plan_(plan),
      updates_(updates),
      picks_(rows.picks),
      batches_(DivideUp(picks_, kBatch)),
      owners_(plan.order.tasks),
      carries_(plan.read == UpdateRead::kRows && !plan.converts &&
               IsLaneWidth(rows.row_units())),
      payload_bytes_(carries_ ? rows.row_units() : int64_t{sizeof(int64_t)}) {
  const int64_t payloads = DivideUp(picks_ * payload_bytes_, 4) * 4;
  scratch_bytes_ = payloads + picks_ * sizeof(uint32_t) +
                   (owners_ + 1) * batches_ * sizeof(uint16_t);
  scratch_ = Access::AllocatorOf(context)->Allocate(scratch_bytes_);
  if (scratch_ == nullptr) return;
  payloads_ = static_cast<uint8_t*>(scratch_);
  keys_ = reinterpret_cast<uint32_t*>(payloads_ + payloads);
  starts_ = reinterpret_cast<uint16_t*>(keys_ + picks_);
}

Partition::~Partition() {
  if (scratch_ != nullptr)
    Access::AllocatorOf(context_)->Deallocate(scratch_, scratch_bytes_);
}

void Partition::Sort(const Picks& picks, FirstBadIndex& first_bad) const {
  const OffsetPattern update_rows(updates_.rows);
  ForEachRange(context_, std::min(owners_, batches_), batches_, 1,
               [&](int64_t begin, int64_t end) {
                 std::optional<BadIndex> bad;
                 for (; begin < end && !bad; ++begin)
                   bad = SortBatch(picks, update_rows, begin);
                 first_bad.Offer(bad);
               });
}

std::optional<BadIndex> Partition::SortBatch(const Picks& picks,
                                             const OffsetPattern& update_rows,
                                             int64_t batch) const {
  const int64_t first = batch * kBatch;
  const int64_t count = std::min(kBatch, picks_ - first);
  PLUCK_STACK_ARRAY(int64_t, offsets, count);
  PLUCK_STACK_ARRAY(uint8_t, owners, count);
  for (int64_t done = 0; done < count; done += kMaxBlockRows) {
    Block block(offsets + done, std::min(kMaxBlockRows, count - done));
    if (auto bad = picks.Resolve(first + done, block.capacity, block))
      return bad;
    GetUpdateLoops(TargetOf(context_))
        .owners_of(block.offsets, block.capacity, plan_.stripe_shift, owners_,
                   owners + done);
    // Dropped picks go to the end of the batch, which nobody owns.
    if (plan_.order.fills)
      ForEachSetBit(block.fills, block.capacity,
                    [&](int64_t i) { owners[done + i] = owners_; });
  }

  // Each owner's count, and then where its next entry goes.
  uint16_t next[kMaxOwners + 1] = {};
  for (int64_t i = 0; i < count; ++i) ++next[owners[i]];
  for (int64_t owner = 0, start = 0; owner <= owners_; ++owner) {
    starts_[owner * batches_ + batch] = start;
    start += std::exchange(next[owner], start);
  }
  const auto place = !carries_             ? &Partition::Place<int64_t, false>
                     : payload_bytes_ == 1 ? &Partition::Place<uint8_t, true>
                     : payload_bytes_ == 2 ? &Partition::Place<uint16_t, true>
                     : payload_bytes_ == 4 ? &Partition::Place<uint32_t, true>
                                           : &Partition::Place<uint64_t, true>;
  (this->*place)(update_rows, first, count, offsets, owners, next);
  return std::nullopt;
}

template <typename Payload, bool kCarried>
void Partition::Place(const OffsetPattern& update_rows, int64_t first,
                      int64_t count, const int64_t* offsets,
                      const uint8_t* owners, uint16_t* next) const {
  // Copies, which no store below can alias.
  uint32_t* const keys = keys_ + first;
  uint8_t* const payloads = payloads_ + first * sizeof(Payload);
  const uint8_t* const data = updates_.data;
  const int64_t* const pattern = update_rows.offsets();
  const int64_t origin = plan_.key_origin;
  const int shift = plan_.key_shift;
  update_rows.ForEachRun(
      first, count,
      [=](int64_t base, int64_t start, int64_t done, int64_t length) {
        for (int64_t i = 0; i < length; ++i) {
          const size_t at = next[owners[done + i]]++;
          const int64_t from = base + pattern[start + i];
          keys[at] =
              static_cast<uint32_t>((offsets[done + i] - origin) >> shift);
          std::memcpy(payloads + at * sizeof(Payload),
                      kCarried ? static_cast<const void*>(data + from) : &from,
                      sizeof(Payload));
        }
      });
}

void Partition::Apply(const RowUpdater& updater) const {
  ForEachRange(
      context_, owners_, owners_, 1,
      [&](int64_t owner, int64_t /*end*/) { ApplyShare(updater, owner); });
}

void Partition::ApplyShare(const RowUpdater& updater, int64_t owner) const {
  constexpr int64_t kBatchesAhead = 4;
  const DefaultFloatMode mode;
  const uint16_t* const begins = starts_ + owner * batches_;
  const uint16_t* const ends = begins + batches_;
  const uint32_t* const keys = keys_;
  const int shift = plan_.key_shift;
  const int64_t width = payload_bytes_;
  const int64_t room = std::min(kMaxBlockRows, picks_);
  PLUCK_STACK_ARRAY(int64_t, to, room);
  PLUCK_STACK_ARRAY(int64_t, from, room);
  int64_t listed = 0;
  const auto flush = [&] {
    updater.UpdateFrom(
        carries_ ? payloads_ : updates_.data,
        {plan_.key_origin, to, 0, from, static_cast<size_t>(listed)},
        updater.all_columns());
    listed = 0;
  };
  for (int64_t batch = 0; batch < batches_; ++batch) {
    if (const int64_t ahead = batch + kBatchesAhead; ahead < batches_) {
      for (int64_t i = ahead * kBatch + begins[ahead];
           i < ahead * kBatch + ends[ahead]; i += 8) {
        __builtin_prefetch(keys + i);
        __builtin_prefetch(payloads_ + i * width);
      }
    }
    for (int64_t at = batch * kBatch + begins[batch],
                 end = batch * kBatch + ends[batch];
         at < end;) {
      const int64_t count = std::min(end - at, room - listed);
      for (int64_t i = 0; i < count; ++i) {
        to[listed + i] = int64_t{keys[at + i]} << shift;
        from[listed + i] = (at + i) * width;
      }
      if (!carries_)
        std::memcpy(from + listed, payloads_ + at * width, count * width);
      at += count;
      listed += count;
      if (listed == room) flush();
    }
  }
  flush();
}

}  // namespace pluck::internal
