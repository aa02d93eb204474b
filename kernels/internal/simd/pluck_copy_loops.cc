// Copies rows.

#define PLUCK_SKIPPED_TARGETS PLUCK_BYTE_SHUFFLE_TARGETS
#include "pluck/dispatch/compiled_targets.h"

#include <algorithm>
#include <cstring>

#include "pluck/kernels/internal/simd/copy_loops.h"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/internal/simd/pluck_copy_loops.cc"
#include "hwy/foreach_target.h"
#include "kernels/internal/simd/pluck_moves-inl.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace pluck::internal::HWY_NAMESPACE {
namespace {

HWY_NOINLINE void StreamBytes(const uint8_t* in, size_t count, uint8_t* out) {
  StreamLines<false>(in, count, out);
}

// How many of the offsets go up by `step` from the first, in whole vectors.
HWY_NOINLINE size_t RunLength(const int64_t* offsets, size_t count,
                              int64_t step) {
  const LineTag<int64_t> d;
  const size_t lanes = hn::Lanes(d);
  const auto stride = hn::Set(d, step * static_cast<int64_t>(lanes));
  auto expected =
      hn::MulAdd(hn::Iota(d, 0), hn::Set(d, step), hn::Set(d, offsets[0]));
  size_t i = 0;
  for (; i + kGroup <= count; i += kGroup) {
    auto differences = hn::Zero(d);
    HWY_UNROLL(8)
    for (size_t j = 0; j < kGroup; j += lanes) {
      differences =
          hn::Or(differences, hn::Xor(expected, hn::LoadU(d, offsets + i + j)));
      expected = hn::Add(expected, stride);
    }
    if (!hn::AllTrue(d, hn::Eq(differences, hn::Zero(d)))) break;
  }
  return i;
}

HWY_NOINLINE void CopyRun(const uint8_t* from, size_t count, uint8_t* to,
                          bool stream) {
  if (stream) return StreamBytes(from, count, to);
  if (count >= kLine) return CopyLines<false>(from, count, to);
  std::memcpy(to, from, count);
}

// Rows of kWidth bytes, and up to kTail more.
template <size_t kWidth, size_t kTail, bool kStream, bool kPrefetch>
void CopyNarrowRows(const RowCopy& copy) {
  constexpr bool kExact = kTail == 0;
  PLUCK_PRECONDITION(copy.row_bytes - kWidth <= kTail);
  PLUCK_PRECONDITION(!kStream ||
                     (Address(copy.out) | copy.row_bytes) % kStreamBytes == 0);
  constexpr bool kCanMerge = kWidth < kMergedRowBytes;
  const bool merge = kCanMerge && copy.merge;
  const uint8_t* const source = copy.source;
  const size_t row = kExact ? kWidth : copy.row_bytes;
  PLUCK_PRECONDITION(!kCanMerge || copy.gap == 0);
  const ptrdiff_t step = row + (kCanMerge ? 0 : copy.gap);
  const size_t lookahead = copy.lookahead;
  const int64_t* offsets = copy.offsets;
  const int64_t* const end = offsets + copy.count;
  uint8_t* out = copy.out;
  Prefetcher indices(copy.next_indices, copy.count / kGroup);
  Prefetcher slab(copy.next_source, copy.count / kGroup);

  const auto find_row = [&](size_t i, const uint8_t*& from) HWY_ATTR {
    if constexpr (kPrefetch) {
      PrefetchNarrowRow<kWidth, kTail>(Address(source) + offsets[i + lookahead],
                                       row);
    }
    from = source + offsets[i];
    return true;
  };
  const auto copy_row = [&](size_t i) HWY_ATTR {
    const uint8_t* from = nullptr;
    find_row(i, from);
    CopyNarrowRow<kWidth, kTail, kStream>(
        from, row, out + static_cast<ptrdiff_t>(i) * step);
  };

  while (static_cast<size_t>(end - offsets) >= kGroup) {
    size_t done = 0;
    // Consecutive rows become one copy. Scattered rows pay only one comparison
    // for each group.
    if (merge && offsets[kGroup - 1] - offsets[0] ==
                     static_cast<int64_t>((kGroup - 1) * row)) {
      done = RunLength(offsets, end - offsets, static_cast<int64_t>(row));
      if (done != 0) CopyRun(source + offsets[0], done * row, out, kStream);
    }
    if (done == 0) {
      if constexpr (kWidth <= 8 && kExact) {
        CopyGroup<kWidth>(out, find_row);
      } else if constexpr (kWidth <= 16) {
        HWY_UNROLL(16)
        for (size_t i = 0; i < kGroup; ++i) copy_row(i);
      } else {
        for (size_t i = 0; i < kGroup; ++i) copy_row(i);
      }
      done = kGroup;
    }
    indices.Step(done / kGroup);
    slab.Step(done / kGroup);
    offsets += done;
    out += static_cast<ptrdiff_t>(done) * step;
  }
  for (size_t i = 0; offsets + i < end; ++i) copy_row(i);
}

HWY_INLINE uint8_t* OutputRow(const RowCopy& copy, size_t i) {
  return copy.out + static_cast<ptrdiff_t>(i * (copy.row_bytes + copy.gap));
}

template <bool kStream, bool kPrefetch>
void CopyWideRows(const RowCopy& copy) {
  PLUCK_PRECONDITION(copy.row_bytes >= kWideRowBytes);
  const RowCopy c = copy;  // No store below can alias this.
  Prefetcher slab(c.next_source, c.count);
  for (size_t i = 0; i < c.count; ++i) {
    const uint8_t* const from = c.source + c.offsets[i];
    uint8_t* const to = OutputRow(c, i);
    const uintptr_t ahead =
        kPrefetch ? Address(c.source) + c.offsets[i + c.lookahead] : 0;
    kStream ? StreamLines<kPrefetch>(from, c.row_bytes, to, ahead)
            : CopyLines<kPrefetch>(from, c.row_bytes, to, ahead);
    slab.Step();
  }
}

void CopyByMemcpy(const RowCopy& copy) {
  const RowCopy c = copy;  // No store below can alias this.
  for (size_t i = 0; i < c.count; ++i) {
    std::memcpy(OutputRow(c, i), c.source + c.offsets[i], c.row_bytes);
  }
}

struct AddPairs {
  template <class Move>
  constexpr void operator()(RowLoop loop, Move /*move*/) const {
    table.pairs[static_cast<int>(loop)] = ForEachPair<Move>;
  }

  CopyLoops& table;
};

void ShiftBytes(const uint8_t* in, int shift, size_t count, uint8_t* out) {
  const LineTag<uint8_t> d;
  size_t i = 0;
  for (; i + hn::Lanes(d) <= count; i += hn::Lanes(d)) {
    hn::StoreU(hn::Or(hn::ShiftRightSame(hn::LoadU(d, in + i), shift),
                      hn::ShiftLeftSame(hn::LoadU(d, in + i + 1), 8 - shift)),
               d, out + i);
  }
  for (; i < count; ++i) {
    out[i] = static_cast<uint8_t>(in[i] >> shift | in[i + 1] << (8 - shift));
  }
}

void FlushStreams() { hwy::FlushStream(); }

// The two loops for one size of row and kind of store.
#define PLUCK_NARROW(width, tail, stream)         \
  {                                               \
    CopyNarrowRows<width, tail, stream, false>,   \
        CopyNarrowRows<width, tail, stream, true> \
  }

constexpr CopyLoops kLoopsWithoutPairs = {
    {
        {PLUCK_NARROW(1, 0, false)},
        {PLUCK_NARROW(2, 0, false)},
        {PLUCK_NARROW(2, 2, false)},
        {PLUCK_NARROW(4, 0, false)},
        {PLUCK_NARROW(4, 4, false)},
        {PLUCK_NARROW(8, 0, false)},
        {PLUCK_NARROW(8, 8, false)},
        {PLUCK_NARROW(16, 0, false), PLUCK_NARROW(16, 0, true)},
        {PLUCK_NARROW(16, 16, false)},
        {PLUCK_NARROW(32, 0, false), PLUCK_NARROW(32, 0, true)},
        {PLUCK_NARROW(32, 32, false), PLUCK_NARROW(32, 32, true)},
        {PLUCK_NARROW(64, 0, false), PLUCK_NARROW(64, 0, true)},
        {PLUCK_NARROW(64, 32, false), PLUCK_NARROW(64, 64, true)},
        {PLUCK_NARROW(64, 64, false), PLUCK_NARROW(64, 64, true)},
        {{CopyWideRows<false, false>, CopyWideRows<false, true>},
         {CopyWideRows<true, false>, CopyWideRows<true, true>}},
        {{CopyByMemcpy}},
    },
    {},
    StreamBytes,
    FlushStreams,
    ShiftBytes,
};

#undef PLUCK_NARROW

constexpr CopyLoops MakeLoops() {
  CopyLoops table = kLoopsWithoutPairs;
  ForEachMove</*kToTable=*/false>(AddPairs{table});
  return table;
}

constexpr CopyLoops kLoops = MakeLoops();

}  // namespace
}  // namespace pluck::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pluck::internal {
PLUCK_DEFINE_GETTER(CopyLoops)
}  // namespace pluck::internal
#endif
