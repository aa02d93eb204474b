// Where outputs and scratch come from.
//
//   class FromMalloc : public Allocator {
//     void* Allocate(size_t bytes) override { return std::malloc(bytes); }
//     void Deallocate(void* block, size_t) override { std::free(block); }
//   };
//   Context context = Context().WithAllocator(std::make_shared<FromMalloc>());

#ifndef PLUCK_DISPATCH_ALLOCATOR_H_
#define PLUCK_DISPATCH_ALLOCATOR_H_

#include <cstddef>

namespace pluck {

// Both calls may come from several threads at once. Shapes, messages and the
// characters of strings use operator new.
class Allocator {
 public:
  virtual ~Allocator() = default;

  // `bytes` (never 0) of uninitialised memory, or null. It must be aligned to 8
  // bytes; 64 is faster.
  virtual void* Allocate(size_t bytes) = 0;

  // `bytes` is what Allocate was asked for.
  virtual void Deallocate(void* block, size_t bytes) = 0;
};

// Takes memory from malloc. It aligns to 64 bytes, asks for huge pages on large
// blocks, and refuses more than the machine's memory and swap.
//
// It keeps the last two freed blocks of 16 MiB or more for reuse, marked so
// that the system can take their pages back. Together they have at most 128
// MiB, or what the environment variable PLUCK_SPARE_MIB says. It keeps none if
// the process has a limit on its address space or data.
Allocator& DefaultAllocator();

// Frees the blocks that the default allocator keeps, and returns their bytes.
size_t ReleaseSpareMemory();

}  // namespace pluck

#endif  // PLUCK_DISPATCH_ALLOCATOR_H_
