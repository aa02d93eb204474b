// Copies rows.

#include "pluck/dispatch/compiled_targets.h"

#include <algorithm>
#include <cstring>

#include "pluck/kernels/simd/loops.h"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/simd/pluck_copy_loops.cc"
#include "hwy/foreach_target.h"
#include "kernels/simd/pluck_common-inl.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace pluck::internal::HWY_NAMESPACE {
namespace {

using Quad = hn::CappedTag<uint8_t, 16>;

// Narrow rows are copied this many at a time, unrolled.
constexpr size_t kGroup = 16;

// Rows from this size on are wide: they are copied line by line.
constexpr size_t kWideRow = 2 * kCacheLine;

// From this size on memcpy is faster than any loop: its string instructions
// write whole lines without reading them first.
constexpr size_t kLongRow = 2048;

template <size_t kBytes, bool kStream = false>
HWY_INLINE void CopyFixed(const uint8_t* from, uint8_t* to) {
  if constexpr (kBytes <= 8) {
    std::memcpy(to, from, kBytes);
  } else {
    const hn::CappedTag<uint8_t, kBytes> d;
    HWY_UNROLL(4)
    for (size_t i = 0; i < kBytes; i += hn::Lanes(d)) {
      if constexpr (kStream) {
        hn::Stream(hn::LoadU(d, from + i), d, to + i);
      } else {
        hn::StoreU(hn::LoadU(d, from + i), d, to + i);
      }
    }
  }
}

// Copies a line or more, prefetching as many bytes from `ahead`. The first and
// last lines overlap the aligned ones between them.
template <bool kPrefetch>
HWY_INLINE void CopyLines(const uint8_t* from, size_t count, uint8_t* to,
                          uintptr_t ahead = 0) {
  const size_t last = count - kCacheLine;
  if (kPrefetch) PrefetchAt(ahead);
  CopyFixed<kCacheLine>(from, to);
  for (size_t i = kCacheLine - Address(to) % kCacheLine; i < last;
       i += kCacheLine) {
    if (kPrefetch) PrefetchAt(ahead + i);
    CopyFixed<kCacheLine>(from + i, to + i);
  }
  if (kPrefetch) PrefetchAt(ahead + last);
  if (kPrefetch) PrefetchAt(ahead + count - 1);
  CopyFixed<kCacheLine>(from + last, to + last);
}

// The same past the caches, for any count. Mixing plain and streaming stores in
// one line is very slow, so a partial line at an end is streamed only if its
// neighbour's part can be too: when both are whole 16-byte pieces.
template <bool kPrefetch>
HWY_INLINE void StreamLines(const uint8_t* from, size_t count, uint8_t* to,
                            uintptr_t ahead = 0) {
  const bool in_pieces = (Address(to) | count) % 16 == 0;
  const auto partial = [&](size_t begin, size_t end) HWY_ATTR {
    if (in_pieces) {
      for (; begin < end; begin += 16)
        CopyFixed<16, true>(from + begin, to + begin);
    } else {
      std::memcpy(to + begin, from + begin, end - begin);
    }
  };
  size_t i = std::min(count, BytesToLine(to));
  if (kPrefetch) PrefetchAt(ahead);
  partial(0, i);
  for (; i + kCacheLine <= count; i += kCacheLine) {
    if (kPrefetch) PrefetchAt(ahead + i);
    CopyFixed<kCacheLine, true>(from + i, to + i);
  }
  if (kPrefetch) PrefetchAt(ahead + std::min(i, count - 1));
  if (kPrefetch) PrefetchAt(ahead + count - 1);
  partial(i, count);
}

HWY_NOINLINE void StreamBytes(const uint8_t* in, size_t count, uint8_t* out) {
  StreamLines<false>(in, count, out);
}

// Prefetches a range in order, an equal part at each of `steps` steps.
class InOrder {
 public:
  InOrder(const Upcoming& range, size_t steps)
      : next_(range.begin),
        due_(range.begin),
        step_(range.bytes == 0 ? 0 : range.bytes / std::max<size_t>(steps, 1)) {
  }

  HWY_INLINE void Step(size_t steps = 1) {
    for (due_ += steps * step_; next_ < due_; next_ += kCacheLine) {
      PrefetchAt(next_);
    }
  }

 private:
  uintptr_t next_;
  uintptr_t due_;
  size_t step_;
};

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
  if (count >= kCacheLine) return CopyLines<false>(from, count, to);
  std::memcpy(to, from, count);
}

// Rows of kWidth bytes, or if !kExact of up to twice that: those are two moves
// that overlap in the middle, so nothing outside a row is touched.
template <size_t kWidth, bool kExact, bool kPrefetch, bool kStream>
void CopyNarrowRows(const RowCopy& copy) {
  const uint8_t* const source = copy.source;
  const size_t row = kExact ? kWidth : copy.row_bytes;
  const size_t lookahead = copy.lookahead;
  const int64_t* offsets = copy.offsets;
  const int64_t* const end = offsets + copy.count;
  uint8_t* out = copy.out;
  InOrder indices(copy.next_indices, copy.count / kGroup);
  InOrder slab(copy.next_source, copy.count / kGroup);

  const auto copy_row = [&](size_t i) HWY_ATTR {
    if constexpr (kPrefetch) {
      const uintptr_t ahead = Address(source) + offsets[i + lookahead];
      PrefetchAt(ahead);
      if (kWidth == kCacheLine && !kExact) PrefetchAt(ahead + kCacheLine);
      if (kWidth > 16 || !kExact) PrefetchAt(ahead + row - 1);
    }
    const uint8_t* const from = source + offsets[i];
    uint8_t* const to = out + i * row;
    if constexpr (kStream) {
      for (size_t j = 0; j < row; j += 16)
        CopyFixed<16, true>(from + j, to + j);
    } else {
      CopyFixed<kWidth>(from, to);
      if (!kExact) CopyFixed<kWidth>(from + row - kWidth, to + row - kWidth);
    }
  };

  while (static_cast<size_t>(end - offsets) >= kGroup) {
    size_t done = 0;
    // Consecutive rows become one copy. Others pay one comparison a group.
    if (kWidth <= 16 && offsets[kGroup - 1] - offsets[0] ==
                            static_cast<int64_t>((kGroup - 1) * row)) {
      done = RunLength(offsets, end - offsets, static_cast<int64_t>(row));
      if (done != 0) CopyRun(source + offsets[0], done * row, out, kStream);
    }
    if (done == 0) {
      if constexpr (kWidth <= 16) {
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
    out += done * row;
  }
  for (size_t i = 0; offsets + i < end; ++i) copy_row(i);
}

template <size_t kWidth, bool kStream>
void CopyRowsOfWidth(const RowCopy& copy) {
  if (copy.row_bytes == kWidth) {
    copy.lookahead != 0 ? CopyNarrowRows<kWidth, true, true, kStream>(copy)
                        : CopyNarrowRows<kWidth, true, false, kStream>(copy);
  } else if constexpr (kWidth > (kStream ? 16 : 1)) {
    copy.lookahead != 0 ? CopyNarrowRows<kWidth, false, true, kStream>(copy)
                        : CopyNarrowRows<kWidth, false, false, kStream>(copy);
  }
}

template <bool kPrefetch, bool kStream>
void CopyWideRows(const RowCopy& copy) {
  const RowCopy c = copy;  // No store below can alias this.
  InOrder slab(c.next_source, c.count);
  for (size_t i = 0; i < c.count; ++i) {
    const uint8_t* const from = c.source + c.offsets[i];
    uint8_t* const to = c.out + i * c.row_bytes;
    const uintptr_t ahead = Address(c.source) + c.offsets[i + c.lookahead];
    if (kStream) {
      StreamLines<kPrefetch>(from, c.row_bytes, to, ahead);
    } else if (c.row_bytes < kLongRow) {
      CopyLines<kPrefetch>(from, c.row_bytes, to, ahead);
    } else {
      std::memcpy(to, from, c.row_bytes);
    }
    slab.Step();
  }
}

template <bool kStream>
void CopyRowsBySize(const RowCopy& copy) {
  const size_t row = copy.row_bytes;
  if (row >= kWideRow) {
    return copy.lookahead != 0 ? CopyWideRows<true, kStream>(copy)
                               : CopyWideRows<false, kStream>(copy);
  }
  if (row >= 64) return CopyRowsOfWidth<64, kStream>(copy);
  if (row >= 32) return CopyRowsOfWidth<32, kStream>(copy);
  if (row >= 16) return CopyRowsOfWidth<16, kStream>(copy);
  if constexpr (!kStream) {
    if (row >= 8) return CopyRowsOfWidth<8, false>(copy);
    if (row >= 4) return CopyRowsOfWidth<4, false>(copy);
    if (row >= 2) return CopyRowsOfWidth<2, false>(copy);
    CopyRowsOfWidth<1, false>(copy);
  }
}

// Rows [first, first + count) of `copy`, with their part of its prefetches.
HWY_INLINE RowCopy Part(RowCopy copy, size_t first, size_t count) {
  for (Upcoming* range : {&copy.next_indices, &copy.next_source}) {
    if (range->bytes == 0) continue;
    const size_t per_row = range->bytes / copy.count;
    *range = {range->begin + first * per_row, count * per_row};
  }
  copy.offsets += first;
  copy.out += first * copy.row_bytes;
  copy.count = count;
  return copy;
}

// Rows that are not whole 16-byte pieces are first put together in the cache.
constexpr size_t kStageBytes = 8192;

void StreamRowsByStage(const RowCopy& copy) {
  alignas(kCacheLine) uint8_t stage[kStageBytes];
  const size_t rows =
      std::max(kGroup, kStageBytes / 4 / copy.row_bytes / kGroup * kGroup);
  for (size_t first = 0; first < copy.count; first += rows) {
    RowCopy part = Part(copy, first, std::min(rows, copy.count - first));
    uint8_t* const out = part.out;
    part.out = stage;
    CopyRowsBySize<false>(part);
    StreamBytes(stage, part.count * part.row_bytes, out);
  }
}

template <typename T>
void GatherRows(const RowCopy& copy) {
  const LineTag<int64_t> d64;
  const hn::Rebind<T, decltype(d64)> d;
  const size_t lanes = hn::Lanes(d);
  const auto* const source = reinterpret_cast<const T*>(copy.source);
  const int64_t* const offsets = copy.offsets;
  const size_t count = copy.count;
  uint8_t* const out = copy.out;
  size_t i = 0;
  for (; i + lanes <= count; i += lanes) {
    const auto wide = hn::LoadU(d64, offsets + i);
    if constexpr (sizeof(T) == 8) {
      StoreBytes(hn::GatherOffset(d, source, wide), d, out + i * sizeof(T));
    } else {
      StoreBytes(hn::GatherOffset(d, source, hn::DemoteTo(d, wide)), d,
                 out + i * sizeof(T));
    }
  }
  CopyRowsBySize<false>(Part(copy, i, count - i));
}

void CopyRows(const RowCopy& copy) {
  if (copy.count == 0) return;
  if (copy.stream) {
    const bool in_pieces = (Address(copy.out) | copy.row_bytes) % 16 == 0;
    if (in_pieces || copy.row_bytes > kStageBytes / kGroup) {
      return CopyRowsBySize<true>(copy);
    }
    return StreamRowsByStage(copy);
  }
  if (copy.hardware_gather) {
    return copy.row_bytes == 4 ? GatherRows<int32_t>(copy)
                               : GatherRows<int64_t>(copy);
  }
  CopyRowsBySize<false>(copy);
}

template <typename Index, size_t kRow>
size_t LookUpRows(const Lookup& lookup) {
  constexpr size_t kAhead = 2048;
  const Lookup l = lookup;  // No store below can alias this.
  // Volatile, so that the index that is checked is the index that is used.
  const auto* const indices = static_cast<const volatile Index*>(l.indices);
  const auto copy_row = [&](size_t i) HWY_ATTR {
    const uint64_t index = indices[i];
    if (HWY_UNLIKELY(index >= l.table_rows)) return false;
    std::memcpy(l.out + i * kRow, l.table + index * kRow, kRow);
    return true;
  };
  InOrder next_table(l.next_table, l.count / kGroup);
  size_t i = 0;
  for (; i + kGroup <= l.count; i += kGroup) {
    for (size_t at = 0; at < kGroup * sizeof(Index); at += kCacheLine)
      PrefetchAt(Address(l.indices) + i * sizeof(Index) + kAhead + at);
    for (size_t at = 0; at < kGroup * kRow; at += kCacheLine)
      PrefetchAt(Address(l.out) + i * kRow + kAhead + at);
    next_table.Step();
    HWY_UNROLL(16)
    for (size_t j = 0; j < kGroup; ++j) {
      if (!copy_row(i + j)) return i;
    }
  }
  while (i < l.count && copy_row(i)) ++i;
  return i;
}

template <typename Index>
size_t LookUpBySize(const Lookup& lookup) {
  switch (lookup.row_bytes) {
    case 1:
      return LookUpRows<Index, 1>(lookup);
    case 2:
      return LookUpRows<Index, 2>(lookup);
    case 4:
      return LookUpRows<Index, 4>(lookup);
    case 8:
      return LookUpRows<Index, 8>(lookup);
    case 12:
      return LookUpRows<Index, 12>(lookup);
    case 16:
      return LookUpRows<Index, 16>(lookup);
    default:
      return 0;
  }
}

size_t LookUp(const Lookup& lookup) {
  return lookup.index_bytes == 4 ? LookUpBySize<uint32_t>(lookup)
                                 : LookUpBySize<uint64_t>(lookup);
}

template <size_t kWindows>
HWY_INLINE void ShuffleSteps(const Shuffle& given, size_t vectors,
                             const uint8_t* HWY_RESTRICT in, size_t steps,
                             uint8_t* HWY_RESTRICT out) {
  const Quad d;
  const Shuffle shuffle = given;  // No store below can alias this.
  for (; steps != 0; --steps, in += shuffle.in_step, out += shuffle.out_step) {
    for (size_t v = 0; v < vectors; ++v) {
      auto bytes = hn::Zero(d);
      HWY_UNROLL(4)
      for (size_t w = 0; w < kWindows; ++w) {
        bytes = hn::Or(bytes, hn::TableLookupBytesOr0(
                                  hn::LoadU(d, in + shuffle.starts[v][w]),
                                  hn::Load(d, shuffle.patterns[v][w])));
      }
      hn::StoreU(bytes, d, out + v * Shuffle::kBytes);
    }
  }
}

// With one vector to a step, the patterns stay in registers.
template <size_t kWindows>
void ShuffleWindows(const Shuffle& shuffle, const uint8_t* in, size_t steps,
                    uint8_t* out) {
  shuffle.vectors == 1
      ? ShuffleSteps<kWindows>(shuffle, 1, in, steps, out)
      : ShuffleSteps<kWindows>(shuffle, shuffle.vectors, in, steps, out);
}

void ShuffleSlabs(const Shuffle& shuffle, const uint8_t* in, size_t steps,
                  uint8_t* out) {
  static constexpr decltype(CopyLoops::shuffle) kByWindows[] = {
      ShuffleWindows<1>, ShuffleWindows<2>, ShuffleWindows<3>,
      ShuffleWindows<4>};
  kByWindows[shuffle.windows - 1](shuffle, in, steps, out);
}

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

constexpr CopyLoops kLoops = {CopyRows,   LookUp,      ShuffleSlabs,
                              ShiftBytes, StreamBytes, FlushStreams};

}  // namespace
}  // namespace pluck::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pluck::internal {
PLUCK_DEFINE_GETTER(CopyLoops)
}  // namespace pluck::internal
#endif
