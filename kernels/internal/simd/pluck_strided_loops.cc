// Copies elements that are not next to each other in memory.

#define PLUCK_SKIPPED_TARGETS (HWY_AVX3_DL | HWY_NEON)
#include "pluck/dispatch/compiled_targets.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "pluck/kernels/internal/simd/strided_loops.h"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/internal/simd/pluck_strided_loops.cc"
#include "hwy/foreach_target.h"
#include "kernels/internal/simd/pluck_common-inl.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace pluck::internal::HWY_NAMESPACE {
namespace {

// The vector for the elements of a line from number `i` on.
template <LineLoop kLoop, class D>
HWY_INLINE hn::Vec<D> LoadLine(D d, const uint8_t* line, size_t i,
                               bool is_last) {
  constexpr size_t kWidth = sizeof(hn::TFromD<D>);
  const size_t bytes = hn::Lanes(d) * kWidth;
  if constexpr (kLoop == LineLoop::kRepeated) {
    hn::TFromD<D> value;
    std::memcpy(&value, line, kWidth);
    return hn::Set(d, value);
  } else if constexpr (kLoop == LineLoop::kReversed) {
    return hn::Reverse(d, LoadBytes(d, line - (i * kWidth + bytes - kWidth)));
  } else {
    // The gap after a line's last element may be outside the tensor, so the
    // last vector is loaded one element earlier and takes the odd lanes.
    const uint8_t* const from = line + (2 * i - (is_last ? 1 : 0)) * kWidth;
    const auto low = LoadBytes(d, from);
    const auto high = LoadBytes(d, from + bytes);
    return is_last ? hn::ConcatOdd(d, high, low) : hn::ConcatEven(d, high, low);
  }
}

// Each line must be longer than a vector. A line's last vector overlaps the
// previous vector.
template <LineLoop kLoop, class D>
HWY_INLINE void CopyLinesByVectors(D d, const RowCopy c) {
  constexpr size_t kWidth = sizeof(hn::TFromD<D>);
  const size_t last = c.row_bytes / kWidth - hn::Lanes(d);
  for (size_t row = 0; row < c.count; ++row) {
    const uint8_t* const line = c.source + c.offsets[row];
    uint8_t* const to = c.out + row * c.row_bytes;
    HWY_UNROLL(2)
    for (size_t i = 0; i < last; i += hn::Lanes(d)) {
      StoreBytes(LoadLine<kLoop>(d, line, i, false), d, to + i * kWidth);
    }
    StoreBytes(LoadLine<kLoop>(d, line, last, true), d, to + last * kWidth);
  }
}

template <LineLoop kLoop, typename T>
void CopyLines(const RowCopy& copy) {
  const hn::CappedTag<T, 32 / sizeof(T)> wide;
  const hn::CappedTag<T, 16 / sizeof(T)> narrow;
  const size_t elements = copy.row_bytes / sizeof(T);
  if (elements > hn::Lanes(wide)) return CopyLinesByVectors<kLoop>(wide, copy);
  if (elements > hn::Lanes(narrow))
    return CopyLinesByVectors<kLoop>(narrow, copy);
  constexpr ptrdiff_t kStep = kLoop == LineLoop::kRepeated   ? 0
                              : kLoop == LineLoop::kReversed ? -1
                                                             : 2;
  uint8_t* to = copy.out;
  for (size_t row = 0; row < copy.count; ++row) {
    for (size_t i = 0; i < elements; ++i, to += sizeof(T)) {
      const auto step = static_cast<ptrdiff_t>(i * sizeof(T)) * kStep;
      std::memcpy(to, copy.source + copy.offsets[row] + step, sizeof(T));
    }
  }
}

// With no offset to load, a plain load and store for each element is faster
// than putting a vector together.
template <typename T>
void CopyEvenlySpaced(const RowCopy& copy) {
  if (copy.count == 0) return;
  const uint8_t* const from = copy.source + copy.offsets[0];
  const int64_t step = copy.count > 1 ? copy.offsets[1] - copy.offsets[0] : 0;
  uint8_t* const out = copy.out;
  const auto count = static_cast<int64_t>(copy.count);
  const auto copy_element = [&](int64_t i) HWY_ATTR {
    std::memcpy(out + i * sizeof(T), from + i * step, sizeof(T));
  };
  int64_t i = 0;
  for (; i + 8 <= count; i += 8) {
    HWY_UNROLL(8)
    for (int64_t j = 0; j < 8; ++j) copy_element(i + j);
  }
  for (; i < count; ++i) copy_element(i);
}

// Calls copy(to, from) for each pair of lines.
template <class Copy>
HWY_INLINE void ForEachLinePair(const RowPairs p, const Copy& copy) {
  const auto prefetch = [&](size_t i) HWY_ATTR {
    PrefetchAt(Address(p.to) + p.to_offsets[i]);
    PrefetchAt(Address(p.from) + p.from_offsets[i]);
  };
  // A line takes as long as several contiguous rows would.
  const size_t ahead = std::min({p.lookahead, p.count, size_t{16}});
  for (size_t i = 0; i < ahead; ++i) prefetch(i);
  for (size_t i = 0; i < p.count; ++i) {
    if (ahead != 0 && i + ahead < p.count) prefetch(i + ahead);
    copy(p.to + p.to_offsets[i], p.from + p.from_offsets[i]);
  }
}

template <typename T>
void CopyLinePairs(const LinePairs& lines) {
  constexpr int64_t kWidth = sizeof(T);
  const int64_t count = lines.elements;
  const int64_t to_step = lines.to_step;
  const int64_t from_step = lines.from_step;
  const hn::CappedTag<T, 32 / sizeof(T)> d;
  const auto lanes = static_cast<int64_t>(hn::Lanes(d));
  if (to_step == -kWidth && from_step == kWidth && count >= lanes) {
    // The last vector overlaps the one before.
    return ForEachLinePair(
        lines.rows, [&](uint8_t* to, const uint8_t* from) HWY_ATTR {
          const auto copy = [&](int64_t i) HWY_ATTR {
            StoreBytes(hn::Reverse(d, LoadBytes(d, from + i * kWidth)), d,
                       to - (i + lanes - 1) * kWidth);
          };
          for (int64_t i = 0; i + lanes < count; i += lanes) copy(i);
          copy(count - lanes);
        });
  }
  ForEachLinePair(lines.rows, [&](uint8_t* to, const uint8_t* from) HWY_ATTR {
    HWY_UNROLL(4)
    for (int64_t i = 0; i < count; ++i)
      std::memcpy(to + i * to_step, from + i * from_step, kWidth);
  });
}

// Vector number `kIndex` of a tile, after `kRounds` rounds of interleaving its
// first half with its second. With a round for each halving of the side, that
// is a line of the transposed tile. The compiler shares the common steps.
template <size_t kRounds, size_t kIndex, class D>
HWY_INLINE hn::Vec<D> Interleaved(D d, const uint8_t* tile) {
  constexpr size_t kSide = kTileSideBytes / sizeof(hn::TFromD<D>);
  if constexpr (kRounds == 0) {
    return LoadBytes(d,
                     tile + kIndex * hn::MaxLanes(d) * sizeof(hn::TFromD<D>));
  } else {
    const auto a = Interleaved<kRounds - 1, kIndex / 2>(d, tile);
    const auto b = Interleaved<kRounds - 1, kIndex / 2 + kSide / 2>(d, tile);
    return kIndex % 2 == 0 ? hn::InterleaveLower(d, a, b)
                           : hn::InterleaveUpper(d, a, b);
  }
}

// One tile for each kTileSideBytes of a vector, side by side.
template <class D, size_t... kIndex>
HWY_INLINE void TransposeTiles(D d, const uint8_t* source,
                               const int64_t* offsets, uint8_t* out,
                               size_t out_stride,
                               std::index_sequence<kIndex...>) {
  constexpr size_t kSide = sizeof...(kIndex);
  constexpr size_t kBytes = hn::MaxLanes(D()) * sizeof(hn::TFromD<D>);
  const auto column = [&](size_t j) HWY_ATTR {
    if constexpr (kBytes == kTileSideBytes) {
      return LoadBytes(d, source + offsets[j]);
    } else {
      const hn::Half<D> half;
      return hn::Combine(d, LoadBytes(half, source + offsets[j + kSide]),
                         LoadBytes(half, source + offsets[j]));
    }
  };
  // The tile is an array of bytes, because SVE has no arrays of vectors. On
  // other targets it stays in registers.
  alignas(kBytes) uint8_t tile[kSide * kBytes];
  (StoreBytes(column(kIndex), d, tile + kIndex * kBytes), ...);
  (StoreBytes(Interleaved<hwy::FloorLog2(kSide), kIndex>(d, tile), d,
              out + kIndex * out_stride),
   ...);
}

// The last tile in each direction overlaps the one before.
template <class D>
HWY_INLINE void TransposeByTiles(D d, const Transposition t) {
  using T = hn::TFromD<D>;
  constexpr size_t kSide = kTileSideBytes / sizeof(T);
  constexpr size_t kColumns = hn::MaxLanes(D());
  for (size_t next = 0; next < t.lines; next += kSide) {
    const size_t line = std::min(next, t.lines - kSide);
    const uint8_t* const source = t.source + line * sizeof(T);
    uint8_t* const out = t.out + line * t.out_stride;
    // The hardware prefetcher cannot follow so many columns.
    if (next * sizeof(T) % kLine == 0 && (t.lines - next) * sizeof(T) > kLine) {
      for (size_t j = 0; j < t.columns; ++j) {
        PrefetchAt(Address(source) + t.offsets[j] + 2 * kLine - 1);
      }
    }
    for (size_t j = 0; j < t.columns; j += kColumns) {
      const size_t column = std::min(j, t.columns - kColumns);
      TransposeTiles(d, source, t.offsets + column, out + column * sizeof(T),
                     t.out_stride, std::make_index_sequence<kSide>());
    }
  }
}

template <typename T>
void Transpose(const Transposition& given) {
  const Transposition t = given;  // No store below can alias this.
  constexpr size_t kSide = kTileSideBytes / sizeof(T);
#if !HWY_HAVE_SCALABLE && HWY_MAX_BYTES >= 32
  if (t.lines >= kSide && t.columns >= 2 * kSide) {
    return TransposeByTiles(hn::CappedTag<T, 2 * kSide>(), t);
  }
#endif
  if (t.lines >= kSide && t.columns >= kSide)
    return TransposeByTiles(hn::CappedTag<T, kSide>(), t);
  for (size_t i = 0; i < t.lines; ++i) {
    for (size_t j = 0; j < t.columns; ++j) {
      std::memcpy(t.out + i * t.out_stride + j * sizeof(T),
                  t.source + t.offsets[j] + i * sizeof(T), sizeof(T));
    }
  }
}

// In every square of 2 * kSide bits, swaps the two corners off the diagonal,
// and then does the same for the squares of half that size.
template <size_t kSide>
HWY_INLINE void SwapCorners(uint64_t* words) {
  const hn::CappedTag<uint64_t, std::min<size_t>(kSide, 8)> d;
  // The low half of each 2 * kSide bits.
  const auto low = hn::Set(d, ~uint64_t{0} / ((uint64_t{1} << kSide) + 1));
  for (uint64_t* square = words; square < words + 64; square += 2 * kSide) {
    HWY_UNROLL(4)
    for (size_t i = 0; i < kSide; i += hn::Lanes(d)) {
      const auto a = hn::LoadU(d, square + i);
      const auto b = hn::LoadU(d, square + i + kSide);
      const auto differ = hn::And(hn::Xor(hn::ShiftRight<kSide>(a), b), low);
      hn::StoreU(hn::Xor(a, hn::ShiftLeft<kSide>(differ)), d, square + i);
      hn::StoreU(hn::Xor(b, differ), d, square + i + kSide);
    }
  }
  if constexpr (kSide > 1) SwapCorners<kSide / 2>(words);
}

void TransposeBits(const BitTransposition& given) {
  const BitTransposition t = given;  // No store below can alias this.
  alignas(kLine) uint64_t tile[64];
  for (size_t line = 0; line < t.lines; line += 64) {
    const size_t lines = std::min<size_t>(64, t.lines - line);
    for (size_t column = 0; column < t.columns; column += 64) {
      const size_t columns = std::min<size_t>(64, t.columns - column);
      uint64_t any = 0;
      for (size_t j = 0; j < columns; ++j) {
        const uint64_t bit = t.origin + t.offsets[column + j] + line;
        const uint64_t* const from = t.source + bit / 64;
        tile[j] = from[0] >> bit % 64 | from[1] << 1 << (63 - bit % 64);
        any |= tile[j];
      }
      if (any == 0) continue;
      std::fill(tile + columns, tile + 64, 0);
      SwapCorners<32>(tile);
      for (size_t i = 0; i < lines; ++i) {
        const uint64_t bit = t.out_origin + (line + i) * t.out_stride + column;
        t.out[bit / 64] |= tile[i] << bit % 64;
        // The next word may be another task's, unless this line reaches it.
        if (bit % 64 + columns > 64)
          t.out[bit / 64 + 1] |= tile[i] >> (64 - bit % 64);
      }
    }
  }
}

#define PLUCK_LINES(loop)                                    \
  {                                                          \
    CopyLines<loop, uint8_t>, CopyLines<loop, uint16_t>,     \
        CopyLines<loop, uint32_t>, CopyLines<loop, uint64_t> \
  }

constexpr StridedLoops kLoops = {
    {PLUCK_LINES(LineLoop::kRepeated), PLUCK_LINES(LineLoop::kReversed),
     PLUCK_LINES(LineLoop::kEveryOther)},
    {CopyEvenlySpaced<uint8_t>, CopyEvenlySpaced<uint16_t>,
     CopyEvenlySpaced<uint32_t>, CopyEvenlySpaced<uint64_t>},
    {CopyLinePairs<uint8_t>, CopyLinePairs<uint16_t>, CopyLinePairs<uint32_t>,
     CopyLinePairs<uint64_t>},
    {Transpose<uint8_t>, Transpose<uint16_t>, Transpose<uint32_t>,
     Transpose<uint64_t>},
    TransposeBits,
};

#undef PLUCK_LINES

}  // namespace
}  // namespace pluck::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pluck::internal {
PLUCK_DEFINE_GETTER(StridedLoops)
}  // namespace pluck::internal
#endif
