// Copies elements that are not next to each other in memory.

#include "pluck/dispatch/compiled_targets.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "pluck/kernels/simd/strided_loops.h"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/simd/pluck_strided_loops.cc"
#include "hwy/foreach_target.h"
#include "kernels/simd/pluck_common-inl.h"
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
    // The gap after a line's last element is not the tensor's, so the last
    // vector is loaded from the gap before it.
    const uint8_t* const from = line + (2 * i - (is_last ? 1 : 0)) * kWidth;
    const auto low = LoadBytes(d, from);
    const auto high = LoadBytes(d, from + bytes);
    return is_last ? hn::ConcatOdd(d, high, low) : hn::ConcatEven(d, high, low);
  }
}

// The lines are longer than a vector. Its last one overlaps the one before.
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

// Vector number `kIndex` of a tile, after `kRounds` rounds of interleaving its
// first half with its second. With a round for each halving of the side, that
// is a line of the transposed tile. The compiler shares the common steps.
template <size_t kRounds, size_t kIndex, class D>
HWY_INLINE hn::Vec<D> Interleaved(D d, const uint8_t* tile) {
  constexpr size_t kSide = kTileSideBytes / sizeof(hn::TFromD<D>);
  if constexpr (kRounds == 0) {
    return LoadBytes(d, tile + kIndex * kTileSideBytes);
  } else {
    const auto a = Interleaved<kRounds - 1, kIndex / 2>(d, tile);
    const auto b = Interleaved<kRounds - 1, kIndex / 2 + kSide / 2>(d, tile);
    return kIndex % 2 == 0 ? hn::InterleaveLower(d, a, b)
                           : hn::InterleaveUpper(d, a, b);
  }
}

template <typename T, size_t... kIndex>
HWY_INLINE void TransposeTile(const uint8_t* source, const int64_t* offsets,
                              uint8_t* out, size_t out_stride,
                              std::index_sequence<kIndex...>) {
  const hn::CappedTag<T, kTileSideBytes / sizeof(T)> d;
  constexpr size_t kRounds = hwy::FloorLog2(sizeof...(kIndex));
  // SVE has no arrays of vectors. Elsewhere this one stays in registers.
  alignas(kTileSideBytes) uint8_t tile[sizeof...(kIndex) * kTileSideBytes];
  (StoreBytes(LoadBytes(d, source + offsets[kIndex]), d,
              tile + kIndex * kTileSideBytes),
   ...);
  (StoreBytes(Interleaved<kRounds, kIndex>(d, tile), d,
              out + kIndex * out_stride),
   ...);
}

// The last tile in each direction overlaps the one before.
template <typename T>
void Transpose(const Transposition& given) {
  const Transposition t = given;  // No store below can alias this.
  constexpr size_t kSide = kTileSideBytes / sizeof(T);
  if (t.columns < kSide || t.lines < kSide) {
    for (size_t i = 0; i < t.lines; ++i) {
      for (size_t j = 0; j < t.columns; ++j) {
        std::memcpy(t.out + i * t.out_stride + j * sizeof(T),
                    t.source + t.offsets[j] + i * sizeof(T), sizeof(T));
      }
    }
    return;
  }
  for (size_t next = 0; next < t.lines; next += kSide) {
    const size_t line = std::min(next, t.lines - kSide);
    const uint8_t* const source = t.source + line * sizeof(T);
    uint8_t* const out = t.out + line * t.out_stride;
    // The hardware cannot follow so many columns.
    if (next * sizeof(T) % kLine == 0 && (t.lines - next) * sizeof(T) > kLine) {
      for (size_t j = 0; j < t.columns; ++j) {
        PrefetchAt(Address(source) + t.offsets[j] + 2 * kLine - 1);
      }
    }
    for (size_t j = 0; j < t.columns; j += kSide) {
      const size_t column = std::min(j, t.columns - kSide);
      TransposeTile<T>(source, t.offsets + column, out + column * sizeof(T),
                       t.out_stride, std::make_index_sequence<kSide>());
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
    {Transpose<uint8_t>, Transpose<uint16_t>, Transpose<uint32_t>,
     Transpose<uint64_t>},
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
