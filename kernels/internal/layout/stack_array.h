// Arrays on the stack that are only as long as a call needs.
//
// With arrays of the largest size, a tiny call would need as much stack as a
// huge one. docs/hosting.md has the bounds, and tests/process/stack_test.cc
// holds them.

#ifndef PLUCK_KERNELS_INTERNAL_LAYOUT_STACK_ARRAY_H_
#define PLUCK_KERNELS_INTERNAL_LAYOUT_STACK_ARRAY_H_

#include <cstddef>
#include <cstdint>

#include "pluck/kernels/internal/simd/loops.h"

namespace pluck::internal {

// Plans for up to this many elements avoid the steps that need the most stack.
inline constexpr int64_t kTinyElements = 128;

}  // namespace pluck::internal

// Declares `name` as a pointer to `count` uninitialised elements, and kSpill
// bytes more. They start at a cache line, and last until the function returns,
// so this must not stand in a loop. `count` must have a small, constant bound.
// NOLINTBEGIN(bugprone-macro-parentheses): it is a declaration.
#define PLUCK_STACK_ARRAY(Type, name, count)                                 \
  Type* const name = static_cast<Type*>(__builtin_alloca_with_align(         \
      static_cast<size_t>(count) * sizeof(Type) + ::pluck::internal::kSpill, \
      8 * ::pluck::internal::kCacheLine))
// NOLINTEND(bugprone-macro-parentheses)

#endif  // PLUCK_KERNELS_INTERNAL_LAYOUT_STACK_ARRAY_H_
