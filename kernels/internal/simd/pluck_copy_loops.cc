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
#include "kernels/internal/simd/pluck_common-inl.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace pluck::internal::HWY_NAMESPACE {
namespace {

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
  const size_t last = count - kLine;
  if (kPrefetch) PrefetchAt(ahead);
  CopyFixed<kLine>(from, to);
  HWY_UNROLL(2)
  for (size_t i = kLine - Address(to) % kLine; i < last; i += kLine) {
    if (kPrefetch) PrefetchAt(ahead + i);
    CopyFixed<kLine>(from + i, to + i);
  }
  if (kPrefetch) PrefetchAt(ahead + last);
  if (kPrefetch) PrefetchAt(ahead + count - 1);
  CopyFixed<kLine>(from + last, to + last);
}

// Like CopyLines, but with non-temporal stores and for any count. Mixing plain
// and streaming stores in one cache line is very slow. So a partial cache line
// at either end is streamed only if the neighbouring row can stream the rest,
// which is when both parts are whole 16-byte pieces.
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
  for (; i + kLine <= count; i += kLine) {
    if (kPrefetch) PrefetchAt(ahead + i);
    CopyFixed<kLine, true>(from + i, to + i);
  }
  if (kPrefetch) PrefetchAt(ahead + std::min(i, count - 1));
  if (kPrefetch) PrefetchAt(ahead + count - 1);
  partial(i, count);
}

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

// Rows of kWidth bytes, or if !kExact of less than twice that.
template <size_t kWidth, bool kExact, bool kStream, bool kPrefetch>
void CopyNarrowRows(const RowCopy& copy) {
  PLUCK_PRECONDITION(kExact ? copy.row_bytes == kWidth
                            : copy.row_bytes / kWidth == 1);
  PLUCK_PRECONDITION(!kStream ||
                     (Address(copy.out) | copy.row_bytes) % kStreamBytes == 0);
  constexpr bool kCanMerge = kWidth < kMergedRowBytes;
  const bool merge = kCanMerge && copy.merge;
  const uint8_t* const source = copy.source;
  const size_t row = kExact ? kWidth : copy.row_bytes;
  const size_t lookahead = copy.lookahead;
  const int64_t* offsets = copy.offsets;
  const int64_t* const end = offsets + copy.count;
  uint8_t* out = copy.out;
  Prefetcher indices(copy.next_indices, copy.count / kGroup);
  Prefetcher slab(copy.next_source, copy.count / kGroup);

  const auto find_row = [&](size_t i, const uint8_t*& from) HWY_ATTR {
    if constexpr (kPrefetch) {
      const uintptr_t ahead = Address(source) + offsets[i + lookahead];
      PrefetchAt(ahead);
      if (kWidth == kLine && !kExact) PrefetchAt(ahead + kLine);
      if (kWidth > 16 || !kExact) PrefetchAt(ahead + row - 1);
    }
    from = source + offsets[i];
    return true;
  };
  const auto copy_row = [&](size_t i) HWY_ATTR {
    const uint8_t* from = nullptr;
    find_row(i, from);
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
    out += done * row;
  }
  for (size_t i = 0; offsets + i < end; ++i) copy_row(i);
}

template <bool kStream, bool kPrefetch>
void CopyWideRows(const RowCopy& copy) {
  PLUCK_PRECONDITION(copy.row_bytes >= kWideRowBytes);
  const RowCopy c = copy;  // No store below can alias this.
  Prefetcher slab(c.next_source, c.count);
  for (size_t i = 0; i < c.count; ++i) {
    const uint8_t* const from = c.source + c.offsets[i];
    uint8_t* const to = c.out + i * c.row_bytes;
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
    std::memcpy(c.out + i * c.row_bytes, c.source + c.offsets[i], c.row_bytes);
  }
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

// The two loops for one size of row and kind of store.
#define PLUCK_NARROW(width, exact, stream)         \
  {                                                \
    CopyNarrowRows<width, exact, stream, false>,   \
        CopyNarrowRows<width, exact, stream, true> \
  }

constexpr CopyLoops kLoops = {
    {
        {PLUCK_NARROW(1, true, false)},
        {PLUCK_NARROW(2, true, false)},
        {PLUCK_NARROW(2, false, false)},
        {PLUCK_NARROW(4, true, false)},
        {PLUCK_NARROW(4, false, false)},
        {PLUCK_NARROW(8, true, false)},
        {PLUCK_NARROW(8, false, false)},
        {PLUCK_NARROW(16, true, false), PLUCK_NARROW(16, true, true)},
        {PLUCK_NARROW(16, false, false)},
        {PLUCK_NARROW(32, true, false), PLUCK_NARROW(32, true, true)},
        {PLUCK_NARROW(32, false, false), PLUCK_NARROW(32, false, true)},
        {PLUCK_NARROW(64, true, false), PLUCK_NARROW(64, true, true)},
        {PLUCK_NARROW(64, false, false), PLUCK_NARROW(64, false, true)},
        {{CopyWideRows<false, false>, CopyWideRows<false, true>},
         {CopyWideRows<true, false>, CopyWideRows<true, true>}},
        {{CopyByMemcpy}},
    },
    StreamBytes,
    FlushStreams,
    ShiftBytes,
};

#undef PLUCK_NARROW

}  // namespace
}  // namespace pluck::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pluck::internal {
PLUCK_DEFINE_GETTER(CopyLoops)
}  // namespace pluck::internal
#endif
