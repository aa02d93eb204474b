// Which loops combine the elements of a type.

#ifndef PLUCK_KERNELS_INTERNAL_SCATTER_ARITHMETIC_H_
#define PLUCK_KERNELS_INTERNAL_SCATTER_ARITHMETIC_H_

#include <cstdint>
#include <optional>

#include "absl/status/status.h"
#include "pluck/kernels/internal/layout/element_kind.h"
#include "pluck/kernels/internal/layout/row_copier.h"
#include "pluck/kernels/internal/simd/update_loops.h"
#include "pluck/kernels/options.h"
#include "pluck/types/data_type.h"

namespace pluck::internal {

struct Arithmetic {
  bool uses_floats() const { return lane >= Lane::kFloat16; }

  Combine combine = Combine::kAssign;
  Lane lane = Lane::kUInt8;
  int64_t lane_bytes = 1;
};

// Returns nullopt if the reduction is unknown, or the type does not support it.
// Any type can be assigned.
std::optional<Arithmetic> ArithmeticOf(MLDataType type, Reduction reduction);

// For int64 elements whose lowest value is NaT.
std::optional<Arithmetic> ArithmeticOfTimes(Reduction reduction);

// The error to report when ArithmeticOf returns nullopt.
absl::Status NoSuchArithmetic(MLDataType type, Reduction reduction);

// Whether the type has weights and means: an integer or a real float.
inline bool IsRealNumber(MLDataType type) {
  const ElementType element = type->element_type();
  return element != ElementType::kBool && ArithmeticOf(type, Reduction::kMin);
}

// The bytes of the element that leaves any other unchanged, for kAdd, kMul,
// kMin or kMax of a type that has that reduction. For a sum of floats it is
// -0.0.
const uint8_t* IdentityOf(MLDataType type, Reduction reduction);

// To assign pieces of this size, by the widest lanes that divide them.
inline Arithmetic Assigning(int64_t bytes) {
  const int log2 = __builtin_ctzll(bytes | 8);
  return {Combine::kAssign, static_cast<Lane>(log2), int64_t{1} << log2};
}

// Chooses the loop for contiguous pieces of this size. Never returns kMemcpy.
inline UpdateLoop ChooseUpdateLoop(const Arithmetic& arithmetic,
                                   int64_t bytes) {
  if (bytes == arithmetic.lane_bytes) return UpdateLoop::kOneElement;
  if (bytes < kShortVectorBytes || arithmetic.lane >= Lane::kComplex64)
    return UpdateLoop::kElementByElement;
  return bytes < kCacheLine ? UpdateLoop::kShortVectors
                            : UpdateLoop::kWholeVectors;
}

inline PairLoop LoopOf(int64_t target, const Arithmetic& arithmetic,
                       UpdateLoop loop) {
  const UpdateLoops& table =
      loop < UpdateLoop::kShortVectors
          ? GetElementUpdateLoops(target, arithmetic.lane)
          : GetUpdateLoops(target);
  return table.update[static_cast<int>(arithmetic.combine)][static_cast<int>(
      arithmetic.lane)][static_cast<int>(loop)];
}

// Whether a loop can update rows of this size straight from their indices. The
// other reductions of whole rows are rarer, and cost more than their offsets.
// Rows are dense if they are next to each other in the destination.
inline bool HasDirectLoop(const Arithmetic& arithmetic, int64_t row_bytes,
                          bool are_dense) {
  const Lane lane = arithmetic.lane;
  return arithmetic.combine == Combine::kAssign ||
         (are_dense && row_bytes == arithmetic.lane_bytes) ||
         (arithmetic.combine == Combine::kAdd &&
          (lane == Lane::kFloat32 || lane == Lane::kFloat64 ||
           lane == Lane::kUInt32 || lane == Lane::kUInt64));
}

// That loop, for indices of 4 or 8 bytes.
inline PickLoop DirectLoopOf(int64_t target, const Tuning& tuning,
                             const Arithmetic& arithmetic, int64_t row_bytes,
                             bool are_dense, int64_t index_bytes) {
  const auto lane = static_cast<int>(arithmetic.lane);
  const bool is_wide = index_bytes == 8;
  if (are_dense && row_bytes == arithmetic.lane_bytes) {
    return GetElementUpdateLoops(target, arithmetic.lane)
        .direct[static_cast<int>(arithmetic.combine)][lane][is_wide];
  }
  const DirectUpdateLoops& loops = GetDirectUpdateLoops(target);
  if (arithmetic.combine == Combine::kAssign) {
    return loops.assign[static_cast<int>(
        ChooseRowLoop(tuning, row_bytes, StoreMode::kPlain))][is_wide];
  }
  return loops.add[lane][DirectUpdateLoops::SlotOf(row_bytes)][is_wide];
}

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_SCATTER_ARITHMETIC_H_
