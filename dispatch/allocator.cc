#include "pluck/dispatch/allocator.h"

#include <sys/mman.h>

#include <atomic>
#include <cstdint>
#include <cstdlib>

#include "absl/base/no_destructor.h"
#include "pluck/dispatch/machine.h"

namespace pluck {
namespace {

constexpr size_t kCacheLine = 64;
constexpr size_t kHugePage = size_t{2} << 20;

// malloc gives a block of 32 MiB back to the system at once, and its pages are
// zeroed again when they are next touched. That costs more than most kernels,
// so the last two freed blocks between these sizes are kept.
constexpr size_t kLeastSpare = size_t{16} << 20;
constexpr size_t kMostSpare = size_t{256} << 20;

size_t RoundUp(size_t value, size_t step) {
  return (value + step - 1) & ~(step - 1);
}

// What comes just before a block. Blocks are aligned by hand, because malloc
// hands a freed block straight back, pages still mapped, and aligned_alloc
// often cannot.
struct Header {
  static Header* Of(void* block) { return static_cast<Header*>(block) - 1; }

  static Header* Make(size_t length, size_t alignment) {
    auto* const raw =
        static_cast<char*>(std::malloc(length + alignment + sizeof(Header)));
    if (raw == nullptr) return nullptr;
    const auto address = reinterpret_cast<uintptr_t>(raw);
    Header* const header =
        Of(raw + (RoundUp(address + sizeof(Header), alignment) - address));
    *header = {raw, length};
    return header;
  }

  static void Free(Header* header) {
    if (header != nullptr) std::free(header->raw);
  }

  void* block() { return this + 1; }

  void* raw;
  size_t length;
};

// It takes no lock, so it also works in a forked child.
class SystemAllocator final : public Allocator {
 public:
  void* Allocate(size_t bytes) override {
    Header* const header =
        bytes < kHugePage ? Header::Make(bytes, kCacheLine) : MakeHuge(bytes);
    return header == nullptr ? nullptr : header->block();
  }

  void Deallocate(void* block, size_t /*bytes*/) override {
    Header* header = Header::Of(block);
    if (kLeastSpare <= header->length && header->length <= kMostSpare) {
#ifdef MADV_FREE
      madvise(block, header->length,
              MADV_FREE);  // The system may still take it.
#endif
      header = Keep(header);
    }
    Header::Free(header);
  }

 private:
  Header* MakeHuge(size_t bytes) {
    if (bytes > internal::ThisMachine().memory_bytes) return nullptr;
    const size_t length = RoundUp(bytes, kHugePage);
    if (Header* const spare = TakeSpare(length)) return spare;
    Header* header = Header::Make(length, kHugePage);
    if (header == nullptr) {
      for (auto& slot : spares_) Header::Free(slot.exchange(nullptr));
      header = Header::Make(length, kHugePage);
    }
#ifdef MADV_HUGEPAGE
    if (header != nullptr) madvise(header->block(), length, MADV_HUGEPAGE);
#endif
    return header;
  }

  Header* TakeSpare(size_t length) {
    for (auto& slot : spares_) {
      Header* const spare = slot.exchange(nullptr);
      if (spare == nullptr) continue;
      if (length <= spare->length && spare->length <= length + length / 2)
        return spare;
      Header::Free(slot.exchange(spare));
    }
    return nullptr;
  }

  // Returns the block that there is no room for, if any.
  Header* Keep(Header* header) {
    for (auto& slot : spares_) {
      if (header != nullptr) header = slot.exchange(header);
    }
    return header;
  }

  std::atomic<Header*> spares_[2] = {};
};

}  // namespace

Allocator& DefaultAllocator() {
  static absl::NoDestructor<SystemAllocator> allocator;
  return *allocator;
}

}  // namespace pluck
