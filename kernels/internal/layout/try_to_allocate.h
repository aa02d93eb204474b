// For the characters of strings, which come from operator new.

#ifndef PLUCK_KERNELS_INTERNAL_LAYOUT_TRY_TO_ALLOCATE_H_
#define PLUCK_KERNELS_INTERNAL_LAYOUT_TRY_TO_ALLOCATE_H_

#include <new>

#include "absl/base/config.h"

namespace pluck::internal {

// Whether work() had enough memory. Without exceptions, the host's policy for a
// failed `new` applies.
template <typename Work>
bool TryToAllocate(const Work& work) {
#ifdef ABSL_HAVE_EXCEPTIONS
  try {
    work();
  } catch (const std::bad_alloc&) {
    return false;
  }
#else
  work();
#endif
  return true;
}

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_LAYOUT_TRY_TO_ALLOCATE_H_
