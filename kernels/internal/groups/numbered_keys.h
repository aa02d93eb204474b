// A number for each element, such that equal keys have the same one. The
// numbers run from 0 with no gaps.

#ifndef PLUCK_KERNELS_INTERNAL_GROUPS_NUMBERED_KEYS_H_
#define PLUCK_KERNELS_INTERNAL_GROUPS_NUMBERED_KEYS_H_

#include <cstdint>
#include <string>

#include "absl/strings/str_cat.h"
#include "pluck/kernels/internal/call/scratch.h"
#include "pluck/kernels/internal/layout/plan_text.h"

namespace pluck::internal {

enum class NumberWay : uint8_t {
  kBitmap,   // For a modest range. A key's number is the count of bits before
             // its own.
  kHashing,  // The numbers are in the order in which the keys first come.
  kSorting,  // For many distinct keys, or keys that collide in the hash.
};

inline constexpr const char* kNumberWayNames[] = {"by a bitmap", "by hashing",
                                                  "by sorting"};

struct Tally {
  uint32_t first;  // The position of the first element that has the number.
  uint32_t count;
};

struct NumberedKeys {
  // Whether the numbers rise as the keys fall.
  bool is_sorted() const { return way != NumberWay::kHashing; }

  NumberWay way = NumberWay::kBitmap;
  int64_t distinct = 0;
  int64_t tasks = 1;     // For a pass over the elements.
  ScratchBlock numbers;  // A uint32_t for each element.

  // Only sorting makes these. They have a Tally and an int64_t key for each
  // number.
  ScratchBlock tallies;
  ScratchBlock keys;
};

// "by hashing, 2 tasks".
inline std::string ToString(const NumberedKeys& numbered) {
  return absl::StrCat(NameIn(kNumberWayNames, numbered.way), ", ",
                      Counted(numbered.tasks, "task"));
}

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_GROUPS_NUMBERED_KEYS_H_
