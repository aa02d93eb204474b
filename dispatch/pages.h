// Advice to the system about the pages of a block of memory. Internal.

#ifndef PLUCK_DISPATCH_PAGES_H_
#define PLUCK_DISPATCH_PAGES_H_

#include <sys/mman.h>
#include <unistd.h>

#include <cstddef>
#include <cstdint>

namespace pluck::internal {

inline constexpr size_t kHugePage = size_t{2} << 20;

// A block of this size holds a whole huge page, wherever it starts.
inline constexpr size_t kLeastHuge = 2 * kHugePage;

// Calls madvise on the whole pages inside the block. So a huge page never
// reaches beyond the block, and its neighbours are not affected.
inline void AdvisePages(void* block, size_t bytes, int advice) {
  const auto page = static_cast<size_t>(getpagesize());
  const size_t gap = -reinterpret_cast<uintptr_t>(block) % page;
  if (gap < bytes)
    madvise(static_cast<char*>(block) + gap, (bytes - gap) / page * page,
            advice);
}

inline void AdviseHugePages(void* block, size_t bytes) {
  if (bytes >= kLeastHuge) AdvisePages(block, bytes, MADV_HUGEPAGE);
}

}  // namespace pluck::internal

#endif  // PLUCK_DISPATCH_PAGES_H_
