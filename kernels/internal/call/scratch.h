// Memory that lasts only for a call.

#ifndef PLUCK_KERNELS_INTERNAL_CALL_SCRATCH_H_
#define PLUCK_KERNELS_INTERNAL_CALL_SCRATCH_H_

#include <cstddef>
#include <cstdint>

#include "absl/status/status.h"
#include "pluck/dispatch/context.h"
#include "pluck/kernels/internal/simd/loops.h"

namespace pluck::internal {

// Uninitialised memory from a context's allocator.
class ScratchBlock {
 public:
  ScratchBlock() = default;
  ScratchBlock(const ScratchBlock&) = delete;
  ScratchBlock& operator=(const ScratchBlock&) = delete;
  ~ScratchBlock() { Free(); }

  // Replaces the memory by room for `count` items of this size, and kSpill
  // bytes more. The context must outlive this.
  absl::Status Allocate(const Context& context, int64_t count,
                        int64_t item_bytes);

  void Free();

  template <typename T>
  T* As() const {
    return static_cast<T*>(memory_);
  }

 private:
  Allocator* allocator_ = nullptr;
  void* memory_ = nullptr;
  size_t bytes_ = 0;
};

// Cuts one block of memory into arrays. Code that takes its arrays from a
// Scratch with no memory measures how much it needs.
class Scratch {
 public:
  Scratch() = default;
  explicit Scratch(void* memory) : memory_(static_cast<uint8_t*>(memory)) {}

  // The array has kSpill bytes after it.
  template <typename T>
  T* Take(int64_t count) {
    T* const array =
        memory_ == nullptr ? nullptr : reinterpret_cast<T*>(memory_ + bytes_);
    bytes_ += (count * int64_t{sizeof(T)} + kSpill + kCacheLine - 1) /
              kCacheLine * kCacheLine;
    return array;
  }

  int64_t bytes() const { return bytes_; }

 private:
  uint8_t* memory_ = nullptr;
  int64_t bytes_ = 0;
};

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_CALL_SCRATCH_H_
