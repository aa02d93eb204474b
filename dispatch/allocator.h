// Where outputs and scratch come from.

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

// Aligns to 64 bytes, asks for huge pages on large blocks, and refuses more
// than the machine's memory and swap. It keeps the last two freed blocks of 16
// to 256 MiB for reuse, marked so that the system can take their pages back.
Allocator& DefaultAllocator();

}  // namespace pluck

#endif  // PLUCK_DISPATCH_ALLOCATOR_H_
