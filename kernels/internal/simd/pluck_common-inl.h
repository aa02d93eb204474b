// What the files of loops share. Highway includes it once for each target.

#ifndef PLUCK_DEFINE_GETTER
// Defines `name`, which gives the `kLoops` of the best target that this file
// was compiled for and that is no better than its argument. Lower bits are
// better targets. Highway may name the baseline twice, so a switch could have
// duplicate cases.
#define PLUCK_RETURN_LOOPS(TARGET, NAMESPACE) \
  if ((usable & -usable) == (TARGET)) return NAMESPACE::kLoops;
#define PLUCK_DEFINE_NAMED_GETTER(Table, name)      \
  const Table& name(int64_t target) {               \
    const int64_t usable = (HWY_TARGETS) & -target; \
    HWY_VISIT_TARGETS(PLUCK_RETURN_LOOPS)           \
    return HWY_STATIC_DISPATCH(kLoops);             \
  }
#define PLUCK_DEFINE_GETTER(Table) PLUCK_DEFINE_NAMED_GETTER(Table, Get##Table)
#endif

#if defined(PLUCK_KERNELS_INTERNAL_SIMD_COMMON_INL_H_) == \
    defined(HWY_TARGET_TOGGLE)
#ifdef PLUCK_KERNELS_INTERNAL_SIMD_COMMON_INL_H_
#undef PLUCK_KERNELS_INTERNAL_SIMD_COMMON_INL_H_
#else
#define PLUCK_KERNELS_INTERNAL_SIMD_COMMON_INL_H_
#endif

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "hwy/cache_control.h"
#include "hwy/highway.h"
#include "pluck/base/precondition.h"
#include "pluck/kernels/internal/simd/loops.h"

HWY_BEFORE_NAMESPACE();
namespace pluck::internal::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

inline constexpr size_t kLine = kCacheLine;

// Narrow rows are copied this many at a time, unrolled.
inline constexpr size_t kGroup = 16;

// At most a cache line, so that a vector's lanes fit the bits of one word.
template <typename T>
using LineTag = hn::CappedTag<T, kLine / sizeof(T)>;

// Loads and stores at any address.
template <class D>
HWY_INLINE hn::Vec<D> LoadBytes(D d, const uint8_t* from) {
  return hn::BitCast(d, hn::LoadU(hn::Repartition<uint8_t, D>(), from));
}

template <class D>
HWY_INLINE void StoreBytes(hn::Vec<D> v, D /*d*/, uint8_t* to) {
  const hn::Repartition<uint8_t, D> d8;
  hn::StoreU(hn::BitCast(d8, v), d8, to);
}

template <class D>
HWY_INLINE uint64_t MaskBits(D d, hn::Mask<D> mask) {
#if HWY_MAX_BYTES <= 64
  return hn::BitsFromMask(d, mask);
#else
  uint64_t bits = 0;
  hn::StoreMaskBits(d, mask, reinterpret_cast<uint8_t*>(&bits));
  return bits;
#endif
}

// The low `lanes` bits of `word`, from 1 to 64.
HWY_INLINE uint64_t LowBits(uint64_t word, size_t lanes) {
  return word & (~uint64_t{0} >> (64 - lanes));
}

// A lane is true where its bit is set.
template <class D>
HWY_INLINE hn::Mask<D> MaskOfBits(D d, uint64_t bits) {
#if HWY_TARGET_IS_SVE
  // Highway would load these bits straight into a predicate, and from a local
  // variable GCC 12 then gets other bits.
  if constexpr (sizeof(hn::TFromD<D>) == 1) {
    const auto lane = hn::Iota(d, 0);
    const auto words =
        hn::BitCast(d, hn::Set(hn::Repartition<uint64_t, D>(), bits));
    return hn::TestBit(hn::TableLookupBytes(words, hn::ShiftRight<3>(lane)),
                       hn::Shl(hn::Set(d, 1), hn::And(lane, hn::Set(d, 7))));
  }
#endif
  return hn::LoadMaskBits(d, reinterpret_cast<const uint8_t*>(&bits));
}

// Takes an integer, since the address may be outside any object. Prefetches to
// L2, which can have several times as many misses in flight as L1.
HWY_INLINE void PrefetchAt(uintptr_t address) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  __builtin_prefetch(reinterpret_cast<const void*>(address), 0, 2);
}

HWY_INLINE uintptr_t Address(const void* pointer) {
  return reinterpret_cast<uintptr_t>(pointer);
}

// The bytes from `pointer` to the next start of a cache line, which may be 0.
HWY_INLINE size_t BytesToLine(const void* pointer) {
  return -Address(pointer) % kLine;
}

// Copies kGroup rows of kBytes to `out`. find(i, from) sets `from` to the
// address of row i. If `find` returns false, CopyGroup returns false and leaves
// some rows uncopied.
template <size_t kBytes, class Find>
HWY_INLINE bool CopyGroup(uint8_t* out, const Find& find) {
  const uint8_t* from = nullptr;
  // Where one instruction loads a lane, one store for a vector of rows makes
  // the copy a quarter faster than a store for each.
  if constexpr (HWY_ARCH_X86 && HWY_TARGET <= HWY_SSE4 && kBytes <= 8) {
    using T = hwy::UnsignedFromSize<kBytes>;
    constexpr size_t kLanes = 16 / kBytes;
    const hn::CappedTag<T, kLanes> d;
    HWY_UNROLL(8)
    for (size_t i = 0; i < kGroup; i += kLanes) {
      auto rows = hn::Zero(d);
      HWY_UNROLL(16)
      for (size_t lane = 0; lane < kLanes; ++lane) {
        if (!find(i + lane, from)) return false;
        T row;
        std::memcpy(&row, from, kBytes);
        rows = hn::InsertLane(rows, lane, row);
      }
      StoreBytes(rows, d, out + i * kBytes);
    }
  } else {
    HWY_UNROLL(16)
    for (size_t i = 0; i < kGroup; ++i) {
      if (!find(i, from)) return false;
      std::memcpy(out + i * kBytes, from, kBytes);
    }
  }
  return true;
}

// Prefetches a range in order, an equal part at each of `steps` steps.
class Prefetcher {
 public:
  Prefetcher(const PrefetchRange& range, size_t steps)
      : next_(range.begin),
        due_(range.begin),
        step_(range.bytes == 0 ? 0 : range.bytes / std::max<size_t>(steps, 1)) {
  }

  HWY_INLINE void Step(size_t steps = 1) {
    for (due_ += steps * step_; next_ < due_; next_ += kLine) PrefetchAt(next_);
  }

 private:
  uintptr_t next_;
  uintptr_t due_;
  size_t step_;
};

}  // namespace pluck::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // PLUCK_KERNELS_INTERNAL_SIMD_COMMON_INL_H_
