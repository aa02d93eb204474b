// Catches a failure to allocate the characters of strings, which come from
// operator new.

#ifndef PLUCK_KERNELS_INTERNAL_LAYOUT_TRY_TO_ALLOCATE_H_
#define PLUCK_KERNELS_INTERNAL_LAYOUT_TRY_TO_ALLOCATE_H_

#include <new>

#include "absl/base/config.h"

namespace pluck::internal {

// Runs work(), and returns false if it throws std::bad_alloc. Under
// -fno-exceptions, a failed `new` does whatever the host has set, such as
// abort.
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
