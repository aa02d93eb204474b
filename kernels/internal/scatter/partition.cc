#include "pluck/kernels/internal/scatter/partition.h"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <functional>
#include <utility>

#include "absl/base/optimization.h"
#include "pluck/kernels/internal/layout/float_mode.h"
#include "pluck/kernels/internal/layout/offset_pattern.h"
#include "pluck/kernels/internal/layout/packed_bits.h"

namespace pluck::internal {

namespace {

// The lists' last chunks should leave at most a fifth of a pool unused, and a
// chunk should be short enough to prefetch at once. An odd
// number of cache lines spreads the ends of the lists over a cache's sets.
int64_t EntriesInChunk(int64_t picks, int64_t buckets) {
  constexpr int64_t kKeysInLine = 16;
  const int64_t lines =
      std::min<int64_t>(picks / (4 * buckets * kKeysInLine), 8);
  return kKeysInLine * std::max<int64_t>(1, (lines - 1) | 1);
}

// The address may be outside any object.
void PrefetchAddress(uintptr_t address) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  __builtin_prefetch(reinterpret_cast<const void*>(address), 0, 2);
}

void PrefetchBytes(const void* start, int64_t bytes) {
  for (int64_t i = 0; i < bytes; i += kCacheLine)
    PrefetchAddress(reinterpret_cast<uintptr_t>(start) + i);
}

}  // namespace

Partition::Partition(const Context& context, const ScatterPlan& plan,
                     const Addressing& rows, const RowLayout& updates,
                     const UpdateExtras* extras)
    : context_(context),
      plan_(plan),
      updates_(updates),
      extras_(extras),
      picks_(rows.picks),
      tasks_(std::min(plan.order.tasks,
                      DivideUp(picks_, 2 * plan.order.block_rows))),
      carries_(plan.read == UpdateRead::kRows && !plan.converts &&
               extras == nullptr && IsLaneWidth(rows.row_units())),
      payload_bytes_(carries_           ? rows.row_units()
                     : plan.has_weights ? int64_t{sizeof(WeightedOffset)}
                                        : int64_t{sizeof(int64_t)}),
      chunk_entries_(EntriesInChunk(picks_ / tasks_, plan.stripes.buckets)),
      // A sorting task prefetches the chunk after its last.
      pool_chunks_(DivideUp(picks_, tasks_) / chunk_entries_ +
                   plan.stripes.buckets + 2) {
  Scratch needed;
  PoolAt(needed);
  pool_bytes_ = needed.bytes();
  scratch_.Allocate(context, tasks_, pool_bytes_).IgnoreError();
}

Partition::Pool Partition::PoolAt(Scratch& scratch) const {
  const int64_t entries = pool_chunks_ * chunk_entries_;
  return {scratch.Take<uint8_t>(entries * payload_bytes_),
          scratch.Take<uint32_t>(entries),
          scratch.Take<uint32_t>(pool_chunks_),
          scratch.Take<List>(plan_.stripes.buckets + 1),
          scratch.Take<uint32_t>(plan_.stripes.buckets + 1),
          scratch.Take<uint32_t>(1),
          static_cast<uint32_t>(chunk_entries_)};
}

Partition::Pool Partition::PoolOf(int64_t task) const {
  Scratch scratch(scratch_.As<uint8_t>() + task * pool_bytes_);
  return PoolAt(scratch);
}

void Partition::Sort(const Picks& picks, FirstBadIndex& first_bad) const {
  const OffsetPattern update_rows(updates_.rows);
  const auto sort = payload_bytes_ == 1   ? &Partition::SortPart<uint8_t>
                    : payload_bytes_ == 2 ? &Partition::SortPart<uint16_t>
                    : payload_bytes_ == 4 ? &Partition::SortPart<uint32_t>
                    : payload_bytes_ == 8
                        ? &Partition::SortPart<uint64_t>
                        : &Partition::SortPart<WeightedOffset>;
  ForEachRange(context_, tasks_, tasks_, 1, [&](int64_t task, int64_t /*end*/) {
    first_bad.Offer((this->*sort)(picks, update_rows, task));
  });
}

// Returns the payloads of `count` picks, which it may put in `from` or in
// `room`.
template <typename Payload>
const uint8_t* Partition::PayloadsOf(const OffsetPattern& update_rows,
                                     int64_t first, int64_t count, Block& from,
                                     Payload* room) const {
  if (carries_ && updates_.rows.IsLine(sizeof(Payload)))
    return updates_.data + first * sizeof(Payload);
  PLUCK_STACK_ARRAY(uint64_t, weights, plan_.has_weights ? count : 0);
  ListUpdates(TargetOf(context_), update_rows, extras_, first, first, count,
              from, weights);
  if constexpr (std::is_same_v<Payload, WeightedOffset>) {
    for (int64_t i = 0; i < count; ++i) room[i] = {from.offsets[i], weights[i]};
  } else {
    if (!carries_) return reinterpret_cast<const uint8_t*>(from.offsets);
    for (int64_t i = 0; i < count; ++i)
      std::memcpy(room + i, updates_.data + from.offsets[i], sizeof(Payload));
  }
  return reinterpret_cast<const uint8_t*>(room);
}

void Partition::Pool::StartChunk(size_t bucket, int64_t payload_bytes) const {
  const uint32_t entries = chunk_entries;
  List& list = lists[bucket];
  const uint32_t chunk = (*used)++;
  links[list.end / entries - 1] = chunk;
  ++chunks[bucket];
  list = {chunk * entries, (chunk + 1) * entries};
  PrefetchBytes(keys + list.end, entries * int64_t{sizeof(uint32_t)});
  PrefetchBytes(payloads + list.end * payload_bytes, entries * payload_bytes);
}

template <size_t kBytes>
[[gnu::noinline]] void Partition::Pool::Append(const PrefetchRange& next,
                                               const uint8_t* buckets,
                                               const uint32_t* new_keys,
                                               const uint8_t* new_payloads,
                                               int64_t count) const {
  // Copies, which no store below can alias.
  List* const to_lists = lists;
  uint32_t* const to_keys = keys;
  uint8_t* const to_payloads = payloads;
  const auto append = [&](int64_t i) __attribute__((always_inline)) {
    const size_t bucket = buckets[i];
    const auto [at, end] = to_lists[bucket];
    to_lists[bucket].next = at + 1;
    to_keys[at] = new_keys[i];
    std::memcpy(to_payloads + at * kBytes, new_payloads + i * kBytes, kBytes);
    if (ABSL_PREDICT_FALSE(at + 1 == end)) StartChunk(bucket, kBytes);
  };
  const uintptr_t next_indices = next.begin;
  const size_t index_bytes = next.bytes / count;
  const uintptr_t next_payloads =
      reinterpret_cast<uintptr_t>(new_payloads) + count * kBytes;
  int64_t i = 0;
  for (; i + 8 <= count; i += 8) {
    PrefetchAddress(next_indices + i * index_bytes);
    PrefetchAddress(next_payloads + i * kBytes);
#pragma GCC unroll 8
    for (int64_t j = 0; j < 8; ++j) append(i + j);
  }
  for (; i < count; ++i) append(i);
}

template <typename Payload>
std::optional<BadIndex> Partition::SortPart(const Picks& picks,
                                            const OffsetPattern& update_rows,
                                            int64_t task) const {
  const Pool pool = PoolOf(task);
  const auto dropped = static_cast<uint32_t>(plan_.stripes.buckets);
  for (uint32_t bucket = 0; bucket <= dropped; ++bucket) {
    pool.lists[bucket] = {bucket * pool.chunk_entries,
                          (bucket + 1) * pool.chunk_entries};
    pool.chunks[bucket] = 0;
  }
  *pool.used = dropped + 1;
  const int64_t end = picks_ * (task + 1) / tasks_;
  const int64_t most = std::min(plan_.order.block_rows, picks_);
  PLUCK_BLOCK(block, most);
  PLUCK_BLOCK(from, most);
  PLUCK_STACK_ARRAY(Payload, room, most);
  PLUCK_STACK_ARRAY(uint8_t, buckets, most);
  PLUCK_STACK_ARRAY(uint32_t, keys, most);
  for (int64_t first = picks_ * task / tasks_; first < end; first += most) {
    const int64_t count = std::min(most, end - first);
    if (auto bad = picks.Resolve(first, count, block)) return bad;
    GetUpdateLoops(TargetOf(context_))
        .classify(plan_.stripes, block.offsets, count, buckets, keys);
    if (plan_.order.fills)
      ForEachSetBit(block.fills, count,
                    [&](int64_t i) { buckets[i] = dropped; });
    pool.Append<sizeof(Payload)>(
        picks.MemoryOf(first + count, count), buckets, keys,
        PayloadsOf(update_rows, first, count, from, room), count);
  }
  return std::nullopt;
}

// The fullest buckets go first, whichever order the executor runs its tasks in.
void Partition::Apply(const RowUpdater& updater) const {
  std::pair<uint32_t, uint32_t> sizes[kMaxBuckets];  // With their buckets.
  for (int64_t bucket = 0; bucket < plan_.stripes.buckets; ++bucket)
    sizes[bucket].second = bucket;
  for (int64_t task = 0; task < tasks_; ++task) {
    const Pool pool = PoolOf(task);
    for (int64_t bucket = 0; bucket < plan_.stripes.buckets; ++bucket) {
      const List list = pool.lists[bucket];
      sizes[bucket].first +=
          (pool.chunks[bucket] + 1) * chunk_entries_ - (list.end - list.next);
    }
  }
  std::sort(sizes, sizes + plan_.stripes.buckets, std::greater<>());
  std::atomic<int64_t> next = 0;
  ForEachRange(
      context_, plan_.stripes.buckets, plan_.stripes.buckets, 1,
      [&](int64_t /*task*/, int64_t /*end*/) {
        ApplyBucket(updater,
                    sizes[next.fetch_add(1, std::memory_order_relaxed)].second);
      });
}

void Partition::ApplyBucket(const RowUpdater& updater, int64_t bucket) const {
  const DefaultFloatMode mode;
  const int shift = plan_.stripes.key_shift;
  const int64_t width = payload_bytes_;
  const int64_t entries = chunk_entries_;
  const int64_t room = std::min(kMaxBlockRows, picks_);
  PLUCK_STACK_ARRAY(int64_t, to, room);
  PLUCK_STACK_ARRAY(int64_t, from, room);
  PLUCK_STACK_ARRAY(uint64_t, weights, plan_.has_weights ? room : 0);
  // Keys are row numbers if the rows are next to each other.
  const PickLoop direct =
      carries_ && plan_.stripes.key_origin == 0 &&
              int64_t{1} << shift == width &&
              HasDirectLoop(plan_.arithmetic, width, /*are_dense=*/true)
          ? DirectLoopOf(TargetOf(context_), TuningOf(context_),
                         plan_.arithmetic, width, /*are_dense=*/true,
                         sizeof(uint32_t))
          : nullptr;
  int64_t listed = 0;
  const auto flush = [&] {
    const OffsetPairs pairs = {plan_.stripes.key_origin, to, 0, from,
                               static_cast<size_t>(std::exchange(listed, 0))};
    if (plan_.has_weights)
      return updater.UpdateWeighted(pairs, weights, updater.all_columns());
    updater.UpdateFrom(carries_ ? scratch_.As<uint8_t>() : updates_.data, pairs,
                       updater.all_columns());
  };
  const auto take = [&](const uint32_t* keys, const uint8_t* payloads,
                        int64_t count) {
    if (direct != nullptr) {
      return void(direct({updater.destination(), width, UINT64_MAX, keys,
                          static_cast<size_t>(count),
                          static_cast<size_t>(plan_.prefetch_rows)},
                         width, const_cast<uint8_t*>(payloads)));
    }
    if (listed + count > room) flush();
    for (int64_t i = 0; i < count; ++i)
      to[listed + i] = int64_t{keys[i]} << shift;
    for (int64_t i = 0; carries_ && i < count; ++i)
      from[listed + i] = payloads - scratch_.As<uint8_t>() + i * width;
    for (int64_t i = 0; plan_.has_weights && i < count; ++i) {
      const WeightedOffset entry =
          reinterpret_cast<const WeightedOffset*>(payloads)[i];
      from[listed + i] = entry.offset;
      weights[listed + i] = entry.weight;
    }
    if (!carries_ && !plan_.has_weights)
      std::memcpy(from + listed, payloads, count * width);
    listed += count;
  };
  for (int64_t task = 0; task < tasks_; ++task) {
    const Pool pool = PoolOf(task);
    int64_t chunk = bucket;
    int64_t ahead = bucket;  // The latest chunk that has been prefetched.
    int64_t unfetched = pool.chunks[bucket];
    const auto prefetch_next = [&] {
      if (unfetched == 0) return;
      --unfetched;
      ahead = pool.links[ahead];
      PrefetchBytes(pool.keys + ahead * entries,
                    entries * int64_t{sizeof(uint32_t)});
      PrefetchBytes(pool.payloads + ahead * entries * width, entries * width);
    };
    prefetch_next();
    prefetch_next();
    for (int64_t full = pool.chunks[bucket]; full > 0; --full) {
      prefetch_next();
      take(pool.keys + chunk * entries, pool.payloads + chunk * entries * width,
           entries);
      chunk = pool.links[chunk];
    }
    take(pool.keys + chunk * entries, pool.payloads + chunk * entries * width,
         pool.lists[bucket].next - chunk * entries);
  }
  flush();
}

}  // namespace pluck::internal
