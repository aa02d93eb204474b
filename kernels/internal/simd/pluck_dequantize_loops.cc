// Turns codes of 8, 4 or 2 bits into floats.

#define PLUCK_SKIPPED_TARGETS PLUCK_BYTE_SHUFFLE_TARGETS
#include "pluck/dispatch/compiled_targets.h"

#include <algorithm>

#include "pluck/kernels/internal/simd/dequantize_loops.h"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/internal/simd/pluck_dequantize_loops.cc"
#include "hwy/foreach_target.h"
#include "kernels/internal/simd/pluck_numbers-inl.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace pluck::internal::HWY_NAMESPACE {
namespace {

HWY_INLINE const uint8_t* ByteAt(const CodePlane& plane, int64_t row,
                                 int64_t bit) {
  return plane.data + (row * plane.row_stride +
                       ((row * plane.row_bits + bit) >> 3) * plane.step);
}

HWY_INLINE const uint8_t* AddressOf(const FloatPlane& plane, int64_t row,
                                    int64_t block) {
  return plane.data + (row * plane.row_stride + block * plane.step);
}

HWY_INLINE float FloatAt(const FloatPlane& plane, int64_t row, int64_t block) {
  const uint8_t* const from = AddressOf(plane, row, block);
  if (plane.format == FloatFormat::kFloat32) return LoadScalar<float>(from);
  return plane.format == FloatFormat::kFloat16 ? LoadFloat<Half>(from)
                                               : LoadFloat<Brain>(from);
}

template <int kBits>
HWY_INLINE int32_t ZeroPointAt(const CodePlane& plane, int64_t row,
                               int64_t block) {
  const int64_t shift = (row * plane.row_bits + block * kBits) & 7;
  return *ByteAt(plane, row, block * kBits) >> shift & ((1 << kBits) - 1);
}

// One block of one row, and how far it has been written.
template <int kBits, typename Out>
struct BlockWriter {
  // Writes kLanes columns at a time, for as long as that stays before `end`.
  template <size_t kLanes>
  HWY_INLINE void WriteUpTo(int64_t end) {
    const hn::CappedTag<float, kLanes> df;
    const hn::RebindToSigned<decltype(df)> di;
    for (; bit + int64_t{kLanes * kBits} <= end;
         bit += kLanes * kBits, out += kLanes * sizeof(LaneOf<Out>)) {
      const auto code = hn::Xor(Codes<kLanes>(di), hn::Set(di, flip));
      const auto steps = hn::ConvertTo(df, hn::Sub(code, hn::Set(di, zero)));
      StoreNarrowed<Out>(
          hn::Add(hn::Mul(steps, hn::Set(df, scale)), hn::Set(df, bias)), df,
          out);
    }
  }

  template <size_t kLanes, class D>
  HWY_INLINE hn::Vec<D> Codes(D d) const {
    return LoadCodes<kBits, kLanes>(
        d, codes + (bit >> 3) * (kLanes == 1 ? step : 1), bit & 7);
  }

  const uint8_t* codes;
  int64_t step;
  int64_t bit;  // Of the next code, from `codes`.
  uint8_t* out;
  // Flipping the top bit of a signed code adds a constant and makes it
  // unsigned. The zero point has the same added.
  int32_t flip;
  int32_t zero = 0;
  float scale = 0;
  float bias = -0.0F;  // Adding this changes nothing, not even a zero's sign.
};

HWY_INLINE void PrefetchRow(const QuantizedRows& t, int64_t row, int64_t bit,
                            int64_t bytes, int64_t block) {
  PrefetchStart(Address(ByteAt(t.codes, row, bit)), bytes);
  PrefetchAt(Address(AddressOf(t.scales, row, block)));
  if (t.zero_points.data != nullptr)
    PrefetchAt(Address(ByteAt(t.zero_points, row, 0)));
}

// A fused row is one block that fills whole bytes. So its last vector can end
// at its last column, overlapping the one before, and a narrow row costs
// little.
template <class Row, typename Out, size_t kLanes = kFloatLanes>
void DequantizeFused(const QuantizedRows& table, const Dequantization& work) {
  constexpr int kBits = Row::kBits;
  if constexpr (kLanes * kBits > 8) {
    if (static_cast<size_t>(work.columns) < kLanes)
      return DequantizeFused<Row, Out, kLanes / 2>(table, work);
  }
  const Dequantization w = work;  // No store below can alias this.
  const uint8_t* const rows = table.codes.data;
  const int64_t stride = table.codes.row_stride;
  const int64_t scale_offset = table.scales.data - rows;
  const int64_t skipped = w.first_column * kBits / 8;
  const size_t last = w.columns - kLanes;
  const hn::CappedTag<float, kLanes> d;
  constexpr size_t kOutBytes = sizeof(LaneOf<Out>);
  uint8_t* out = w.out;
  for (size_t i = 0; i < w.count;
       ++i, out += w.columns * int64_t{kOutBytes} + w.gap) {
    if (w.lookahead != 0) {
      const uintptr_t next = Address(rows) + w.rows[i + w.lookahead] * stride;
      PrefetchStart(next + skipped, w.columns * kBits / 8);
      PrefetchAt(next + scale_offset + 3);
    }
    const Row row(rows + w.rows[i] * stride + skipped, scale_offset - skipped);
    for (size_t column = 0; column < last; column += kLanes)
      StoreNarrowed<Out>(row.template Load<kLanes>(d, column), d,
                         out + column * kOutBytes);
    StoreNarrowed<Out>(row.template Load<kLanes>(d, last), d,
                       out + last * kOutBytes);
  }
}

template <int kBits, typename Out>
void Dequantize(const QuantizedRows& table, const Dequantization& work) {
  if (table.is_fused && work.columns > 0) {
    if constexpr (kBits == 8) {
      if (table.scales.format == FloatFormat::kFloat32)
        return DequantizeFused<FusedRow<8, float>, Out>(table, work);
    }
    return DequantizeFused<FusedRow<kBits, Half>, Out>(table, work);
  }
  // No store below can alias these.
  const QuantizedRows t = table;
  const Dequantization w = work;
  PLUCK_PRECONDITION(w.first_column % 32 == 0 &&
                     w.first_column + w.columns <= t.width);
  const int64_t first_block =
      w.first_column == 0 ? 0 : w.first_column / t.block_size;
  const int32_t flip = t.is_signed ? 1 << (kBits - 1) : 0;
  BlockWriter<kBits, Out> to = {nullptr, t.codes.step, 0, w.out, flip};
  to.zero = t.zero_point + flip;
  const int64_t block_bits = t.block_size * kBits;
  const bool are_whole_vectors =
      t.codes.step == 1 && t.codes.row_bits % 8 == 0 &&
      t.biases.data == nullptr && t.block_size % kFloatLanes == 0 &&
      w.first_column == first_block * t.block_size;
  const int64_t whole_blocks = are_whole_vectors ? w.columns / t.block_size : 0;
  for (size_t i = 0; i < w.count; ++i, to.out += w.gap) {
    if (w.lookahead != 0) {
      PrefetchRow(t, w.rows[i + w.lookahead], w.first_column * kBits,
                  w.columns * kBits / 8, first_block);
    }
    const int64_t row = w.rows[i];
    const int64_t start = row * t.codes.row_bits;
    const int64_t row_end = start + (w.first_column + w.columns) * kBits;
    int64_t block = first_block;
    // First come the blocks made of whole vectors, which need no tail handling.
    // Most tables have no other blocks.
    to.codes = ByteAt(t.codes, row, w.first_column * kBits);
    for (; block < first_block + whole_blocks;
         ++block, to.codes += block_bits / 8) {
      to.scale = FloatAt(t.scales, row, block);
      if (t.zero_points.data != nullptr)
        to.zero = ZeroPointAt<kBits>(t.zero_points, row, block) ^ flip;
      to.bit = 0;
      to.template WriteUpTo<kFloatLanes>(block_bits);
    }
    to.bit = start + w.first_column * kBits + whole_blocks * block_bits;
    for (; to.bit < row_end; ++block) {
      to.codes = t.codes.data + row * t.codes.row_stride;
      to.scale = FloatAt(t.scales, row, block);
      if (t.biases.data != nullptr) to.bias = FloatAt(t.biases, row, block);
      if (t.zero_points.data != nullptr)
        to.zero = ZeroPointAt<kBits>(t.zero_points, row, block) ^ flip;
      const int64_t end = std::min(row_end, start + (block + 1) * block_bits);
      if (HWY_LIKELY(to.step == 1)) {
        if (HWY_UNLIKELY(to.bit % 8 != 0))
          to.template WriteUpTo<1>(std::min(end, (to.bit | 7) + 1));
        to.template WriteUpTo<kFloatLanes>(end);
        if (to.bit == end) continue;
        if constexpr (kFloatLanes > 4) to.template WriteUpTo<4>(end);
      }
      to.template WriteUpTo<1>(end);
    }
  }
}

#define PLUCK_FOR_EACH_OUTPUT(bits) \
  { Dequantize<bits, float>, Dequantize<bits, Half>, Dequantize<bits, Brain> }

constexpr DequantizeLoops kLoops = {{PLUCK_FOR_EACH_OUTPUT(8),
                                     PLUCK_FOR_EACH_OUTPUT(4),
                                     PLUCK_FOR_EACH_OUTPUT(2)}};

#undef PLUCK_FOR_EACH_OUTPUT

}  // namespace
}  // namespace pluck::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pluck::internal {
PLUCK_DEFINE_NAMED_GETTER(DequantizeLoops, GetCodeDequantizeLoops)
}  // namespace pluck::internal
#endif
