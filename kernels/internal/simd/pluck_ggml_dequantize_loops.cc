// Turns ggml's blocks into floats. docs/semantics.md has their layouts.
//
// A block is first unpacked to a byte for each code, and a scale and an offset
// for each group of codes. One loop then widens those for every type.

#define PLUCK_SKIPPED_TARGETS PLUCK_BYTE_SHUFFLE_TARGETS
#include "pluck/dispatch/compiled_targets.h"

#include "pluck/kernels/internal/simd/dequantize_loops.h"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/internal/simd/pluck_ggml_dequantize_loops.cc"
#include "hwy/foreach_target.h"
#include "kernels/internal/simd/pluck_numbers-inl.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace pluck::internal::HWY_NAMESPACE {
namespace {

using D16 = hn::CappedTag<uint8_t, 16>;
constexpr size_t kByteLanes = HWY_MIN(kVectorBytes, 32);
using DBytes = hn::CappedTag<uint8_t, kByteLanes>;

// The nibble number `which` of each byte, the low one first.
template <class D>
HWY_INLINE hn::Vec<D> Nibbles(D d, const uint8_t* from, size_t which) {
  const auto pairs = hn::LoadU(d, from);
  return which == 0 ? hn::And(pairs, hn::Set(d, 15)) : hn::ShiftRight<4>(pairs);
}

// The unpacked forms below have the same members. An element is its code, as a
// signed byte, times its group's scale, and then perhaps plus or minus its
// group's offset.
enum class Offset { kNone, kAdded, kSubtracted };

// The types whose blocks have 32 elements.
template <Packing kPacking>
struct SmallBlock {
  static constexpr size_t kGroupCodes = 32;
  static constexpr bool kHasFifthBits =
      kPacking == Packing::kQ5_0 || kPacking == Packing::kQ5_1;
  static constexpr Offset kOffset =
      kPacking == Packing::kQ4_1 || kPacking == Packing::kQ5_1 ? Offset::kAdded
                                                               : Offset::kNone;

  // Returns the codes.
  HWY_INLINE const uint8_t* Unpack(const uint8_t* block) {
    scales[0] = LoadFloat<Half>(block);
    block += 2;
    if constexpr (kOffset == Offset::kAdded) {
      offsets[0] = LoadFloat<Half>(block);
      block += 2;
    }
    if constexpr (kPacking == Packing::kQ8_0) return block;
    const D16 d;
    HWY_UNROLL(2)
    for (size_t half = 0; half < 2; ++half) {
      auto q = Nibbles(d, block + (kHasFifthBits ? 4 : 0), half);
      if constexpr (kHasFifthBits) {
        const auto fifth =
            MaskOfBits(d, LoadScalar<uint16_t>(block + 2 * half));
        q = hn::Or(q, hn::IfThenElseZero(fifth, hn::Set(d, 16)));
      }
      if constexpr (kPacking == Packing::kIQ4_NL) {
        alignas(16) static constexpr int8_t kLevels[16] = {
            -127, -104, -83, -65, -49, -35, -22, -10,
            1,    13,   25,  38,  53,  69,  89,  113};
        q = hn::TableLookupBytes(
            hn::Load(d, reinterpret_cast<const uint8_t*>(kLevels)), q);
      } else if constexpr (kOffset == Offset::kNone) {
        q = hn::Sub(q, hn::Set(d, kHasFifthBits ? 16 : 8));
      }
      hn::Store(q, d, codes + 16 * half);
    }
    return codes;
  }

  alignas(32) uint8_t codes[32];
  float scales[1];
  float offsets[1];
};

// Sets out[i] = factor * numbers[i], for kCount signed bytes.
template <size_t kCount>
HWY_INLINE void Scale(float factor, const uint8_t* numbers, float* out) {
  constexpr size_t kLanes = HWY_MIN(kFloatLanes, kCount);
  const hn::CappedTag<float, kLanes> d;
  const hn::RebindToSigned<decltype(d)> di;
  HWY_UNROLL(4)
  for (size_t i = 0; i < kCount; i += kLanes) {
    const auto wide = hn::PromoteTo(
        di, LoadBytes(hn::Rebind<int8_t, decltype(d)>(), numbers + i));
    hn::StoreU(hn::Mul(hn::Set(d, factor), hn::ConvertTo(d, wide)), d, out + i);
  }
}

// Q4_K, and with fifth bits Q5_K.
template <bool kHasFifthBits>
struct KBlock {
  static constexpr size_t kGroupCodes = 32;
  static constexpr Offset kOffset = Offset::kSubtracted;

  HWY_INLINE const uint8_t* Unpack(const uint8_t* block) {
    // Twelve bytes hold eight scales and eight minimums, of six bits each. Each
    // word here has four of them.
    const auto first = LoadScalar<uint32_t>(block + 4);
    const auto second = LoadScalar<uint32_t>(block + 8);
    const auto shared = LoadScalar<uint32_t>(block + 12);
    const auto eight = [](uint32_t own, uint32_t nibbles) {
      const uint64_t later = (nibbles & 0x0F0F'0F0F) | (own >> 2 & 0x3030'3030);
      return (own & 0x3F3F'3F3F) | later << 32;
    };
    const uint64_t numbers[] = {eight(first, shared),
                                eight(second, shared >> 4)};
    const auto* const bytes = reinterpret_cast<const uint8_t*>(numbers);
    Scale<8>(LoadFloat<Half>(block), bytes, scales);
    Scale<8>(LoadFloat<Half>(block + 2), bytes + 8, offsets);

    const DBytes d;
    const uint8_t* const nibbles = block + (kHasFifthBits ? 48 : 16);
    for (size_t lane = 0; lane < 32; lane += kByteLanes) {
      HWY_UNROLL(8)
      for (size_t group = 0; group < 8; ++group) {
        auto q = Nibbles(d, nibbles + 32 * (group / 2) + lane, group % 2);
        if constexpr (kHasFifthBits) {
          const auto fifth = hn::TestBit(hn::LoadU(d, block + 16 + lane),
                                         hn::Set(d, 1 << group));
          q = hn::Or(q, hn::IfThenElseZero(fifth, hn::Set(d, 16)));
        }
        hn::Store(q, d, codes + 32 * group + lane);
      }
    }
    return codes;
  }

  alignas(32) uint8_t codes[256];
  float scales[8];
  float offsets[8];
};

struct Q6KBlock {
  static constexpr size_t kGroupCodes = 16;
  static constexpr Offset kOffset = Offset::kNone;

  HWY_INLINE const uint8_t* Unpack(const uint8_t* block) {
    Scale<16>(LoadFloat<Half>(block + 208), block + 192, scales);
    const DBytes d;
    // The mask below drops the bits that a wider shift takes from a neighbour.
    const hn::Repartition<uint16_t, DBytes> d16;
    for (size_t lane = 0; lane < 32; lane += kByteLanes) {
      HWY_UNROLL(8)
      for (size_t run = 0; run < 8; ++run) {
        const size_t half = run / 4;
        const int quarter = run % 4;
        const auto low = Nibbles(
            d, block + 64 * half + 32 * (quarter % 2) + lane, quarter / 2);
        const auto pairs = LoadBytes(d16, block + 128 + 32 * half + lane);
        const auto moved = quarter == 3
                               ? hn::ShiftRight<2>(pairs)
                               : hn::ShiftLeftSame(pairs, 4 - 2 * quarter);
        const auto q = hn::OrAnd(low, hn::BitCast(d, moved), hn::Set(d, 0x30));
        hn::Store(hn::Sub(q, hn::Set(d, 32)), d, codes + 32 * run + lane);
      }
    }
    return codes;
  }

  alignas(32) uint8_t codes[256];
  float scales[16];
};

template <Packing kPacking, class Block, typename Out>
HWY_FLATTEN void Dequantize(const QuantizedRows& table,
                            const Dequantization& work) {
  constexpr PackedBlock kSize = BlockOf(kPacking);
  constexpr size_t kOutBytes = sizeof(LaneOf<Out>);
  const Dequantization w = work;  // No store below can alias this.
  PLUCK_PRECONDITION((w.first_column | w.columns) % kSize.elements == 0);
  const int64_t stride = table.codes.row_stride;
  const int64_t skipped = w.first_column / kSize.elements * kSize.bytes;
  const int64_t bytes = w.columns / kSize.elements * kSize.bytes;
  const uint8_t* const rows = table.codes.data + skipped;
  const hn::CappedTag<float, kFloatLanes> d;
  const hn::RebindToSigned<decltype(d)> di;
  const hn::Rebind<int8_t, decltype(d)> d8;
  uint8_t* out = w.out;
  for (size_t i = 0; i < w.count; ++i, out += w.gap) {
    if (w.lookahead != 0)
      PrefetchStart(Address(rows) + w.rows[i + w.lookahead] * stride, bytes);
    const uint8_t* const row = rows + w.rows[i] * stride;
    for (int64_t at = 0; at < bytes; at += kSize.bytes) {
      Block block;
      const uint8_t* codes = block.Unpack(row + at);
      for (size_t group = 0; group < kSize.elements / Block::kGroupCodes;
           ++group) {
        HWY_UNROLL(8)
        for (size_t j = 0; j < Block::kGroupCodes; j += kFloatLanes) {
          auto v = hn::Mul(
              hn::Set(d, block.scales[group]),
              hn::ConvertTo(d, hn::PromoteTo(di, LoadBytes(d8, codes + j))));
          if constexpr (Block::kOffset == Offset::kAdded)
            v = hn::Add(v, hn::Set(d, block.offsets[group]));
          if constexpr (Block::kOffset == Offset::kSubtracted)
            v = hn::Sub(v, hn::Set(d, block.offsets[group]));
          StoreNarrowed<Out>(v, d, out + j * kOutBytes);
        }
        codes += Block::kGroupCodes;
        out += Block::kGroupCodes * kOutBytes;
      }
    }
  }
}

template <Packing kPacking, class Block = SmallBlock<kPacking>>
constexpr void AddLoops(DequantizeLoops& table) {
  auto& loops = table.dequantize[static_cast<int>(kPacking)];
  loops[0] = Dequantize<kPacking, Block, float>;
  loops[1] = Dequantize<kPacking, Block, Half>;
  loops[2] = Dequantize<kPacking, Block, Brain>;
}

constexpr DequantizeLoops MakeLoops() {
  DequantizeLoops table = {};
  AddLoops<Packing::kQ4_0>(table);
  AddLoops<Packing::kQ4_1>(table);
  AddLoops<Packing::kQ5_0>(table);
  AddLoops<Packing::kQ5_1>(table);
  AddLoops<Packing::kQ8_0>(table);
  AddLoops<Packing::kIQ4_NL>(table);
  AddLoops<Packing::kQ4_K, KBlock<false>>(table);
  AddLoops<Packing::kQ5_K, KBlock<true>>(table);
  AddLoops<Packing::kQ6_K, Q6KBlock>(table);
  return table;
}

constexpr DequantizeLoops kLoops = MakeLoops();

}  // namespace
}  // namespace pluck::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pluck::internal {
PLUCK_DEFINE_NAMED_GETTER(DequantizeLoops, GetGgmlDequantizeLoops)
}  // namespace pluck::internal
#endif
