#include "pluck/dispatch/allocator.h"

#include <sys/mman.h>
#include <sys/resource.h>

#include <atomic>
#include <cstdint>
#include <cstdlib>

#include "pluck/base/once.h"
#include "pluck/dispatch/environment.h"
#include "pluck/dispatch/machine.h"
#include "pluck/dispatch/pages.h"

namespace pluck {
namespace {

using internal::kHugePage;
using internal::kLeastHuge;

constexpr size_t kCacheLine = 64;

// malloc gives a block of 32 MiB back to the system at once, and its pages are
// zeroed again when they are next touched. That costs more than most kernels,
// so freed blocks from this size on are kept as spares.
constexpr size_t kLeastSpare = size_t{16} << 20;

size_t RoundUp(size_t value, size_t step) {
  return (value + step - 1) & ~(step - 1);
}

// What comes just before a block. Blocks are aligned by hand, because malloc
// hands a freed block straight back, pages still mapped, and aligned_alloc
// often cannot.
struct Header {
  static Header* Of(void* block) { return static_cast<Header*>(block) - 1; }

  static Header* Make(size_t length) {
    // Only beside a large block is the gap that this leaves small.
    const size_t alignment = length < kLeastSpare ? kCacheLine : kHugePage;
    auto* const raw =
        static_cast<char*>(std::malloc(length + alignment + sizeof(Header)));
    if (raw == nullptr) return nullptr;
    const auto address = reinterpret_cast<uintptr_t>(raw);
    Header* const header =
        Of(raw + (RoundUp(address + sizeof(Header), alignment) - address));
    *header = {raw, length};
    return header;
  }

  // Returns the length.
  static size_t Free(Header* header) {
    if (header == nullptr) return 0;
    const size_t length = header->length;
    std::free(header->raw);
    return length;
  }

  char* block() { return reinterpret_cast<char*>(this + 1); }

  // For the block from byte `first` on.
  void Advise(int advice, size_t first = 0) {
    internal::AdvisePages(block() + first, length - first, advice);
  }

  void* raw;
  size_t length;
};

// The newest comes first. There is no lock, so they also serve a forked child.
std::atomic<Header*> spares[2] = {};

// Spares count against such a limit, and could make the host's own allocations
// fail.
bool MemoryIsLimited() {
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    rlimit limit = {};
    if (getrlimit(resource, &limit) != 0 || limit.rlim_cur != RLIM_INFINITY)
      return true;
  }
  return false;
}

void KeepOrFree(Header* header) {
  const size_t room =
      MemoryIsLimited() ? 0 : internal::ThisEnvironment().spare_bytes;
  const size_t length = header->length;
  if (length > room) return void(Header::Free(header));
  header->Advise(MADV_FREE);  // The system may still take the pages.
  Header* older = spares[0].exchange(header);
  if (older == nullptr) older = spares[1].exchange(nullptr);
  const bool both_fit = older != nullptr && older->length <= room - length;
  if (!both_fit) Header::Free(older);
  Header::Free(spares[1].exchange(both_fit ? older : nullptr));
}

Header* TakeSpare(size_t bytes) {
  for (auto& slot : spares) {
    Header* const spare = slot.exchange(nullptr);
    if (spare == nullptr) continue;
    if (bytes <= spare->length && spare->length <= bytes + bytes / 2) {
      // A result may be kept for long, so it should not hold many idle pages.
      if (spare->length > bytes + bytes / 16)
        spare->Advise(MADV_DONTNEED, bytes);
      return spare;
    }
    Header::Free(slot.exchange(spare));
  }
  return nullptr;
}

Header* MakeHuge(size_t bytes) {
  if (bytes > internal::ThisMachine().memory_bytes) return nullptr;
  if (Header* const spare = TakeSpare(bytes)) return spare;
  // With a little room, a spare can serve a result that is slightly larger.
  const size_t length =
      bytes < kLeastSpare ? bytes : RoundUp(bytes, kLeastSpare / 16);
  Header* header = Header::Make(length);
  if (header == nullptr && ReleaseSpareMemory() != 0)
    header = Header::Make(length);
  if (header != nullptr) header->Advise(MADV_HUGEPAGE);
  return header;
}

class SystemAllocator final : public Allocator {
 public:
  void* Allocate(size_t bytes) override {
    Header* const header =
        bytes < kLeastHuge ? Header::Make(bytes) : MakeHuge(bytes);
    return header == nullptr ? nullptr : header->block();
  }

  void Deallocate(void* block, size_t /*bytes*/) override {
    Header* const header = Header::Of(block);
    if (header->length < kLeastSpare) {
      Header::Free(header);
    } else {
      KeepOrFree(header);
    }
  }
};

}  // namespace

Allocator& DefaultAllocator() {
  return internal::Once([] { return SystemAllocator(); });
}

size_t ReleaseSpareMemory() {
  size_t bytes = 0;
  for (auto& slot : spares) bytes += Header::Free(slot.exchange(nullptr));
  return bytes;
}

}  // namespace pluck
