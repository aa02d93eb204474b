// Puts a plan into words, for the trace.

#ifndef PLUCK_KERNELS_INTERNAL_LAYOUT_PLAN_TEXT_H_
#define PLUCK_KERNELS_INTERNAL_LAYOUT_PLAN_TEXT_H_

#include <cstdint>
#include <string>

#include "absl/strings/str_cat.h"

namespace pluck::internal {

// The name of an enumerator, from an array that has them in order.
template <typename Enum, size_t kCount>
const char* NameIn(const char* const (&names)[kCount], Enum value) {
  return names[static_cast<size_t>(value)];
}

// "1 task", "2 tasks".
inline std::string Counted(int64_t count, const char* noun) {
  return absl::StrCat(count, " ", noun, count == 1 ? "" : "s");
}

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_LAYOUT_PLAN_TEXT_H_
