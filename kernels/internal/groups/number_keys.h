// Gives each element a number, so that equal keys have the same one. The
// numbers run from 0 with no gaps.

#ifndef PLUCK_KERNELS_INTERNAL_GROUPS_NUMBER_KEYS_H_
#define PLUCK_KERNELS_INTERNAL_GROUPS_NUMBER_KEYS_H_

#include <cstdint>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "pluck/dispatch/tasks.h"
#include "pluck/kernels/internal/groups/key_reader.h"

namespace pluck::internal {

enum class NumberWay : uint8_t {
  kBitmap,   // For a modest range. A key's number is the count of bits before
             // its own.
  kHashing,  // The numbers are in the order in which the keys first come.
  kSorting,  // For keys that are mostly distinct, or that collide in the hash.
};

inline constexpr const char* kNumberWayNames[] = {"by a bitmap", "by hashing",
                                                  "by sorting"};

struct Numbering {
  // Whether the numbers rise as the keys fall.
  bool is_sorted() const { return way != NumberWay::kHashing; }

  NumberWay way;
  int64_t distinct;
  int64_t tasks;  // For a pass over the elements.
};

// "by hashing, 2 tasks".
std::string ToString(const Numbering& numbering);

// The way depends on the keys, and on whether the caller wants them sorted.
// Fails only if there is no memory.
absl::StatusOr<Numbering> NumberKeys(const Context& context,
                                     const Resources& resources,
                                     const KeyReader& keys, bool wants_sorted,
                                     uint32_t* numbers);

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_GROUPS_NUMBER_KEYS_H_
