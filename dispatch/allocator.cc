#include "pluck/dispatch/allocator.h"

#include <sys/mman.h>

#include <cstdint>
#include <cstdlib>
#include <cstring>

#include "absl/base/no_destructor.h"
#include "pluck/dispatch/machine.h"

namespace pluck {
namespace {

constexpr size_t kCacheLine = 64;
constexpr size_t kHugePage = size_t{2} << 20;

size_t RoundUp(size_t value, size_t step) {
  return (value + step - 1) & ~(step - 1);
}

// Aligns by hand within a block from malloc, whose address it keeps just before
// the result. malloc hands a freed block straight back, pages still mapped, but
// aligned_alloc often cannot, and page faults cost more than most kernels.
class SystemAllocator final : public Allocator {
 public:
  void* Allocate(size_t bytes) override {
    const bool huge = bytes >= kHugePage;
    if (huge && bytes > internal::ThisMachine().memory_bytes) return nullptr;
    const size_t alignment = huge ? kHugePage : kCacheLine;
    const size_t length = huge ? RoundUp(bytes, kHugePage) : bytes;
    auto* const raw = static_cast<char*>(std::malloc(length + alignment));
    if (raw == nullptr) return nullptr;
    const auto address = reinterpret_cast<uintptr_t>(raw);
    char* const block = raw + (RoundUp(address + 1, alignment) - address);
    std::memcpy(block - sizeof(raw), &raw, sizeof(raw));
#ifdef MADV_HUGEPAGE
    if (huge) madvise(block, length, MADV_HUGEPAGE);
#endif
    return block;
  }

  void Deallocate(void* block, size_t /*bytes*/) override {
    void* raw;
    std::memcpy(&raw, static_cast<char*>(block) - sizeof(raw), sizeof(raw));
    std::free(raw);
  }
};

}  // namespace

Allocator& DefaultAllocator() {
  static absl::NoDestructor<SystemAllocator> allocator;
  return *allocator;
}

}  // namespace pluck
