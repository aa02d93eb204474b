// Copies one row. Highway includes it once for each target.

#if defined(PLUCK_KERNELS_INTERNAL_SIMD_MOVES_INL_H_) == \
    defined(HWY_TARGET_TOGGLE)
#ifdef PLUCK_KERNELS_INTERNAL_SIMD_MOVES_INL_H_
#undef PLUCK_KERNELS_INTERNAL_SIMD_MOVES_INL_H_
#else
#define PLUCK_KERNELS_INTERNAL_SIMD_MOVES_INL_H_
#endif

#include <algorithm>
#include <cstring>

#include "kernels/internal/simd/pluck_common-inl.h"
#include "pluck/kernels/internal/simd/copy_loops.h"

HWY_BEFORE_NAMESPACE();
namespace pluck::internal::HWY_NAMESPACE {

// Loads all its vectors before it stores any. A load that waits for memory
// between two streaming stores makes the core write half a cache line.
template <size_t kVectors, class D>
HWY_INLINE void StreamTogether(D d, const uint8_t* from, uint8_t* to) {
  const auto first = hn::LoadU(d, from);
  if constexpr (kVectors > 1)
    StreamTogether<kVectors - 1>(d, from + hn::Lanes(d), to + hn::Lanes(d));
  hn::Stream(first, d, to);
}

template <size_t kBytes, bool kStream = false>
HWY_INLINE void CopyFixed(const uint8_t* from, uint8_t* to) {
  if constexpr (kBytes <= 8) {
    std::memcpy(to, from, kBytes);
  } else if constexpr (kStream && !HWY_HAVE_SCALABLE) {
    constexpr hn::CappedTag<uint8_t, kBytes> d;
    StreamTogether<kBytes / hn::MaxLanes(d)>(d, from, to);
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
// last vectors overlap the aligned ones between them. The number of vectors
// does not depend on the addresses, so the branches are predictable.
template <bool kPrefetch>
HWY_INLINE void CopyLines(const uint8_t* from, size_t count, uint8_t* to,
                          uintptr_t ahead = 0) {
  constexpr size_t kVector = HWY_TARGET <= HWY_AVX3 && HWY_ARCH_X86 ? 64 : 32;
  if (Address(to) % kVector == 0 && count % kLine == 0) {
    HWY_UNROLL(2)
    for (size_t i = 0; i < count - kLine; i += kLine) {
      if (kPrefetch) PrefetchAt(ahead + i);
      CopyFixed<kLine>(from + i, to + i);
    }
    if (kPrefetch) PrefetchAt(ahead + count - kLine);
    if (kPrefetch) PrefetchAt(ahead + count - 1);
    return CopyFixed<kLine>(from + count - kLine, to + count - kLine);
  }
  const size_t skipped = kVector - Address(to) % kVector;
  const size_t aligned = count - count % kVector - kVector;
  if (kPrefetch) PrefetchAt(ahead);
  CopyFixed<kVector>(from, to);
  size_t i = 0;
  HWY_UNROLL(2)
  for (; i + kLine <= aligned; i += kLine) {
    if (kPrefetch) PrefetchAt(ahead + i + kLine);
    CopyFixed<kLine>(from + skipped + i, to + skipped + i);
  }
  if (kPrefetch) PrefetchAt(ahead + std::min(i + kLine, count - 1));
  if (kPrefetch) PrefetchAt(ahead + count - 1);
  if (i < aligned) CopyFixed<kVector>(from + skipped + i, to + skipped + i);
  if (count % kVector != 0) CopyFixed<kVector>(from + aligned, to + aligned);
  CopyFixed<kVector>(from + count - kVector, to + count - kVector);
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

// A narrow row has kWidth bytes, and up to kTail more.
template <size_t kWidth, size_t kTail>
HWY_INLINE void PrefetchNarrowRow(uintptr_t row, size_t bytes) {
  PrefetchAt(row);
  if (kWidth + kTail > kLine) PrefetchAt(row + kLine);
  if (kWidth > 16 || kTail != 0) PrefetchAt(row + bytes - 1);
}

template <size_t kWidth, size_t kTail, bool kStream>
HWY_INLINE void CopyNarrowRow(const uint8_t* from, size_t bytes, uint8_t* to) {
  if constexpr (kStream) {
    for (size_t i = 0; i < bytes; i += kStreamBytes)
      CopyFixed<kStreamBytes, true>(from + i, to + i);
  } else {
    CopyFixed<kWidth>(from, to);
    if constexpr (kTail != 0)
      CopyFixed<kTail>(from + bytes - kTail, to + bytes - kTail);
  }
}

// The next three are the `Rows` of ForEachPick that copy. They copy from the
// table, or if kToTable into it.

template <size_t kWidth, size_t kTail, bool kToTable, bool kStream = false>
struct NarrowMove {
  static constexpr size_t kBytes = kTail == 0 ? kWidth : 0;
  static constexpr size_t kUnroll = kStream || kWidth > 32 ? 1 : 4;
  static constexpr bool kTakesGaps = !kToTable;

  template <bool kPrefetch>
  static HWY_INLINE void Take(uint8_t* row, uint8_t* value, size_t bytes,
                              uintptr_t ahead) {
    if (kPrefetch) PrefetchNarrowRow<kWidth, kTail>(ahead, bytes);
    CopyNarrowRow<kWidth, kTail, kStream>(kToTable ? value : row, bytes,
                                          kToTable ? row : value);
  }
};

template <bool kToTable, bool kStream = false>
struct WideMove {
  static constexpr size_t kBytes = 0;
  static constexpr size_t kUnroll = 1;
  static constexpr bool kTakesGaps = !kToTable;

  template <bool kPrefetch>
  static HWY_INLINE void Take(uint8_t* row, uint8_t* value, size_t bytes,
                              uintptr_t ahead) {
    const uint8_t* const from = kToTable ? value : row;
    uint8_t* const to = kToTable ? row : value;
    kStream ? StreamLines<kPrefetch>(from, bytes, to, ahead)
            : CopyLines<kPrefetch>(from, bytes, to, ahead);
  }
};

template <bool kToTable>
struct MemcpyMove {
  static constexpr size_t kBytes = 0;
  static constexpr size_t kUnroll = 1;
  static constexpr bool kTakesGaps = !kToTable;

  template <bool kPrefetch>
  static HWY_INLINE void Take(uint8_t* row, uint8_t* value, size_t bytes,
                              uintptr_t /*ahead*/) {
    std::memcpy(kToTable ? row : value, kToTable ? value : row, bytes);
  }
};

// A PairLoop. The rows that it reads stand for the Move's table.
template <class Move>
HWY_FLATTEN void ForEachPair(const RowPairs& given) {
  const RowPairs p = given;  // No store below can alias this.
  const size_t bytes = Move::kBytes != 0 ? Move::kBytes : p.row_bytes;
  auto* const from = const_cast<uint8_t*>(p.from);
  size_t i = 0;
  for (; p.lookahead != 0 && i + p.lookahead < p.count; ++i) {
    Move::template Take<true>(from + p.from_offsets[i], p.to + p.to_offsets[i],
                              bytes,
                              Address(from) + p.from_offsets[i + p.lookahead]);
  }
  const auto take = [&](size_t at) HWY_ATTR {
    Move::template Take<false>(from + p.from_offsets[at],
                               p.to + p.to_offsets[at], bytes, 0);
  };
  for (; Move::kUnroll == 4 && i + 4 <= p.count; i += 4) {
    HWY_UNROLL(4)
    for (size_t j = 0; j < 4; ++j) take(i + j);
  }
  for (; i < p.count; ++i) take(i);
}

// Calls add(loop, Move()) for each RowLoop, with its move by plain stores.
template <bool kToTable, class Add>
constexpr void ForEachMove(const Add& add) {
  add(RowLoop::k1, NarrowMove<1, 0, kToTable>());
  add(RowLoop::k2, NarrowMove<2, 0, kToTable>());
  add(RowLoop::k3, NarrowMove<2, 2, kToTable>());
  add(RowLoop::k4, NarrowMove<4, 0, kToTable>());
  add(RowLoop::k5To7, NarrowMove<4, 4, kToTable>());
  add(RowLoop::k8, NarrowMove<8, 0, kToTable>());
  add(RowLoop::k9To15, NarrowMove<8, 8, kToTable>());
  add(RowLoop::k16, NarrowMove<16, 0, kToTable>());
  add(RowLoop::k17To31, NarrowMove<16, 16, kToTable>());
  add(RowLoop::k32, NarrowMove<32, 0, kToTable>());
  add(RowLoop::k33To63, NarrowMove<32, 32, kToTable>());
  add(RowLoop::k64, NarrowMove<64, 0, kToTable>());
  add(RowLoop::k65To96, NarrowMove<64, 32, kToTable>());
  add(RowLoop::k97To128, NarrowMove<64, 64, kToTable>());
  add(RowLoop::kWide, WideMove<kToTable>());
  add(RowLoop::kMemcpy, MemcpyMove<kToTable>());
}

}  // namespace pluck::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // PLUCK_KERNELS_INTERNAL_SIMD_MOVES_INL_H_
