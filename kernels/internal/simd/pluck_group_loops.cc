// Turns elements into keys, numbers the distinct keys, and adds up counts.

#define PLUCK_SKIPPED_TARGETS PLUCK_BYTE_SHUFFLE_TARGETS
#include "pluck/dispatch/compiled_targets.h"

#include <algorithm>
#include <cstring>

#include "pluck/kernels/internal/simd/group_loops.h"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/internal/simd/pluck_group_loops.cc"
#include "hwy/foreach_target.h"
#include "kernels/internal/simd/pluck_keys-inl.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace pluck::internal::HWY_NAMESPACE {
namespace {

constexpr size_t kKeyLanes = kVectorBytes / sizeof(int64_t);
using KeyTag = hn::CappedTag<int64_t, kKeyLanes>;

// T is the signed integer of an element's width.
template <typename T, KeyKind kKind>
void ToKeys(const KeyRule& given, const uint8_t* elements, size_t count,
            int64_t* keys) {
  constexpr size_t kAhead = 4096;
  const KeyRule rule = given;  // No store below can alias this.
  const KeyTag wide;
  const hn::Rebind<T, KeyTag> d;
  const auto convert = [&](const uint8_t* from, int64_t* to) HWY_ATTR {
    const auto narrow = KeysOf<kKind>(rule, d, LoadBytes(d, from));
    if constexpr (sizeof(T) == 8) {
      hn::StoreU(narrow, wide, to);
    } else {
      hn::StoreU(hn::PromoteTo(wide, narrow), wide, to);
    }
  };
  size_t i = 0;
  for (; i + kKeyLanes <= count; i += kKeyLanes) {
    PrefetchAt(Address(elements) + i * sizeof(T) + kAhead);
    convert(elements + i * sizeof(T), keys + i);
  }
  if (i == count) return;
  uint8_t rest[kKeyLanes * sizeof(T)] = {};
  std::memcpy(rest, elements + i * sizeof(T), (count - i) * sizeof(T));
  convert(rest, keys + i);
}

void Extend(const int64_t* keys, size_t count, KeyRange& range) {
  const KeyTag d;
  auto lowest = hn::Set(d, range.lowest);
  auto highest = hn::Set(d, range.highest);
  size_t i = 0;
  for (; i + 2 * kKeyLanes <= count; i += 2 * kKeyLanes) {
    const auto a = hn::LoadU(d, keys + i);
    const auto b = hn::LoadU(d, keys + i + kKeyLanes);
    lowest = hn::Min(lowest, hn::Min(a, b));
    highest = hn::Max(highest, hn::Max(a, b));
  }
  range = {hn::ReduceMin(d, lowest), hn::ReduceMax(d, highest)};
  for (; i < count; ++i)
    range = {std::min(range.lowest, keys[i]), std::max(range.highest, keys[i])};
}

HWY_INLINE uint64_t BitOf(int64_t key, const KeyBitmap& bitmap) {
  return std::min(
      static_cast<uint64_t>(bitmap.highest) - static_cast<uint64_t>(key),
      bitmap.span);
}

template <bool kShared>
void Mark(const int64_t* keys, size_t count, const KeyBitmap& given) {
  const KeyBitmap bitmap = given;  // No store below can alias this.
  for (size_t i = 0; i < count; ++i) {
    const uint64_t at = BitOf(keys[i], bitmap);
    uint32_t* const word = &bitmap.words[at / KeyBitmap::kWordBits].bits;
    const uint32_t bit = uint32_t{1} << at % KeyBitmap::kWordBits;
    if constexpr (!kShared) {
      *word |= bit;
    } else if ((__atomic_load_n(word, __ATOMIC_RELAXED) & bit) == 0) {
      __atomic_fetch_or(word, bit, __ATOMIC_RELAXED);
    }
  }
}

uint32_t CountBits(KeyBitmap::Word* words, size_t count) {
  uint32_t total = 0;
  for (size_t i = 0; i < count; ++i) {
    words[i].before = total;
    total += static_cast<uint32_t>(hwy::PopCount(words[i].bits));
  }
  return total;
}

void Rank(const int64_t* keys, size_t count, const KeyBitmap& given,
          uint32_t most, uint32_t* ranks) {
  const KeyBitmap bitmap = given;  // No store below can alias this.
  for (size_t i = 0; i < count; ++i) {
    const uint64_t at = BitOf(keys[i], bitmap);
    const KeyBitmap::Word word = bitmap.words[at / KeyBitmap::kWordBits];
    const uint32_t below = (uint32_t{1} << at % KeyBitmap::kWordBits) - 1;
    ranks[i] = std::min(
        most,
        word.before + static_cast<uint32_t>(hwy::PopCount(word.bits & below)));
  }
}

uint32_t AddCounts(const uint32_t* from, size_t count, uint32_t* to) {
  const LineTag<uint32_t> d;
  auto sums = hn::Zero(d);
  size_t i = 0;
  for (; i + hn::Lanes(d) <= count; i += hn::Lanes(d)) {
    const auto counts = hn::LoadU(d, from + i);
    sums = hn::Add(sums, counts);
    if (to != nullptr)
      hn::StoreU(hn::Add(hn::LoadU(d, to + i), counts), d, to + i);
  }
  uint32_t sum = hn::ReduceSum(d, sums);
  for (; i < count; ++i) {
    sum += from[i];
    if (to != nullptr) to[i] += from[i];
  }
  return sum;
}

template <typename T>
void WriteNumbers(const uint32_t* numbers, size_t count, const uint32_t* table,
                  uint8_t* to) {
  const LineTag<T> d;
  const hn::Rebind<uint32_t, decltype(d)> d32;
  size_t i = 0;
  for (; table == nullptr && i + hn::Lanes(d) <= count; i += hn::Lanes(d)) {
    if constexpr (sizeof(T) == 8) {
      StoreBytes(hn::PromoteTo(d, hn::LoadU(d32, numbers + i)), d,
                 to + i * sizeof(T));
    } else {
      StoreBytes(hn::LoadU(d, numbers + i), d, to + i * sizeof(T));
    }
  }
  for (; i < count; ++i) {
    const T number = table != nullptr ? table[numbers[i]] : numbers[i];
    std::memcpy(to + i * sizeof(T), &number, sizeof(T));
  }
}

template <typename T>
constexpr void AddWidth(GroupLoops& table) {
  constexpr KeyKind kOther = sizeof(T) == 1 ? KeyKind::kBool : KeyKind::kFloat;
  constexpr size_t kLog = hwy::FloorLog2(sizeof(T));
  table.to_keys[static_cast<int>(KeyKind::kInteger)][kLog] =
      ToKeys<T, KeyKind::kInteger>;
  table.to_keys[static_cast<int>(kOther)][kLog] = ToKeys<T, kOther>;
}

constexpr GroupLoops MakeLoops() {
  GroupLoops table = {{},
                      Extend,
                      {Mark<false>, Mark<true>},
                      CountBits,
                      Rank,
                      AddCounts,
                      {WriteNumbers<uint32_t>, WriteNumbers<uint64_t>}};
  AddWidth<int8_t>(table);
  AddWidth<int16_t>(table);
  AddWidth<int32_t>(table);
  AddWidth<int64_t>(table);
  return table;
}

constexpr GroupLoops kLoops = MakeLoops();

}  // namespace
}  // namespace pluck::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pluck::internal {
PLUCK_DEFINE_GETTER(GroupLoops)
}  // namespace pluck::internal
#endif
