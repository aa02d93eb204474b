// Assigns or adds rows of any size straight from their indices.

#define PLUCK_SKIPPED_TARGETS (PLUCK_BYTE_SHUFFLE_TARGETS | HWY_SSE4)
#include "pluck/dispatch/compiled_targets.h"

#include <utility>

#include "pluck/kernels/internal/simd/update_loops.h"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/internal/simd/pluck_direct_update_loops.cc"
#include "hwy/foreach_target.h"
#include "kernels/internal/simd/pluck_moves-inl.h"
#include "kernels/internal/simd/pluck_updates-inl.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace pluck::internal::HWY_NAMESPACE {
namespace {

// Updates kBytes, a power of two.
template <class Op, size_t kBytes>
HWY_INLINE void UpdateFixed(uint8_t* to, const uint8_t* from) {
  if constexpr (kBytes >= Op::kBytes) {
    const hn::CappedTag<typename Op::Lane, kBytes / Op::kBytes> d;
    HWY_UNROLL(4)
    for (size_t i = 0; i < kBytes; i += hn::Lanes(d) * Op::kBytes)
      StoreBytes(Op::OnVectors(d, to + i, from + i), d, to + i);
  }
}

// Updates the `bytes % (2 * kPiece)` at the end of a row. The pieces do not
// overlap, so that if the same row is picked again, each load can take its
// value from one earlier store. Otherwise it waits several times as long.
template <class Op, size_t kPiece>
HWY_INLINE void UpdatePieces(uint8_t* to, const uint8_t* from, size_t bytes) {
  if constexpr (kPiece >= Op::kBytes) {
    const size_t at = bytes & ~(2 * kPiece - 1);
    if ((bytes & kPiece) != 0) UpdateFixed<Op, kPiece>(to + at, from + at);
    UpdatePieces<Op, kPiece / 2>(to, from, bytes);
  }
}

// The `Rows` of ForEachPick, for rows of kRowBytes, up to a cache line.
template <class Op, size_t kRowBytes>
struct ShortUpdate {
  static constexpr size_t kBytes = kRowBytes;
  static constexpr size_t kUnroll = kBytes <= 16 ? 4 : 1;
  static constexpr bool kTakesGaps = false;

  template <bool kPrefetch>
  static HWY_INLINE void Take(uint8_t* row, uint8_t* value, size_t /*bytes*/,
                              uintptr_t ahead) {
    if (kPrefetch) PrefetchAt(ahead);
    if (kPrefetch && kBytes > 16) PrefetchAt(ahead + kBytes - 1);
    UpdatePieces<Op, kLine>(row, value, kBytes);
  }
};

// The same for longer rows, with kTail bytes after their whole cache lines.
inline constexpr size_t kAnyTail = kLine;
template <class Op, size_t kTail>
struct LongUpdate {
  static constexpr size_t kBytes = 0;
  static constexpr size_t kUnroll = 1;
  static constexpr bool kTakesGaps = false;

  template <bool kPrefetch>
  static HWY_INLINE void Take(uint8_t* row, uint8_t* value, size_t bytes,
                              uintptr_t ahead) {
    const size_t tail = kTail == kAnyTail ? bytes % kLine : kTail;
    const size_t lines = bytes - tail;
    if (kTail != kAnyTail && lines == 0) HWY_UNREACHABLE;
    for (size_t i = 0; i != lines; i += kLine) {
      if (kPrefetch) PrefetchAt(ahead + i);
      UpdateFixed<Op, kLine>(row + i, value + i);
    }
    if (kPrefetch) PrefetchAt(ahead + bytes - 1);
    if (kPrefetch && tail != 0) PrefetchAt(ahead + lines);
    UpdatePieces<Op, kLine / 2>(row + lines, value + lines, tail);
  }
};

template <class Rows>
constexpr void SetLoops(PickLoop (&loops)[2]) {
  loops[0] = ForEachPick<uint32_t, Rows>;
  loops[1] = ForEachPick<uint64_t, Rows>;
}

struct AddAssignments {
  template <class Move>
  constexpr void operator()(RowLoop loop, Move /*move*/) const {
    SetLoops<Move>(table.assign[static_cast<int>(loop)]);
  }

  DirectUpdateLoops& table;
};

// Rows of each of kSizes bytes get a loop of their own.
template <typename T, size_t... kSizes>
constexpr void AddSums(DirectUpdateLoops& table, Lane lane) {
  using Op = Operation<Combine::kAdd, T>;
  auto& loops = table.add[static_cast<int>(lane)];
  for (auto& any : loops) SetLoops<LongUpdate<Op, kAnyTail>>(any);
  (SetLoops<ShortUpdate<Op, kSizes>>(loops[table.SlotOf(kSizes)]), ...);
}

// A row of float32 takes no branch on its size.
template <size_t... kWords>
constexpr void AddFloat32Sums(DirectUpdateLoops& table,
                              std::index_sequence<kWords...> /*words*/) {
  using Op = Operation<Combine::kAdd, float>;
  auto& loops = table.add[static_cast<int>(Lane::kFloat32)];
  (SetLoops<ShortUpdate<Op, 4 * kWords + 4>>(
       loops[table.SlotOf(4 * kWords + 4)]),
   ...);
  (SetLoops<LongUpdate<Op, 4 * kWords>>(
       loops[table.SlotOf(2 * kLine + 4 * kWords)]),
   ...);
}

constexpr DirectUpdateLoops MakeLoops() {
  DirectUpdateLoops table = {};
  ForEachMove</*kToTable=*/true>(AddAssignments{table});
  AddFloat32Sums(table, std::make_index_sequence<kLine / 4>());
  AddSums<double, 16, 24, 32>(table, Lane::kFloat64);
  AddSums<uint32_t>(table, Lane::kUInt32);
  AddSums<uint64_t>(table, Lane::kUInt64);
  return table;
}

constexpr DirectUpdateLoops kLoops = MakeLoops();

}  // namespace
}  // namespace pluck::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pluck::internal {
PLUCK_DEFINE_GETTER(DirectUpdateLoops)
}  // namespace pluck::internal
#endif
