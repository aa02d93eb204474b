// Cuts one block of memory into arrays.

#ifndef PLUCK_KERNELS_INTERNAL_RANKS_SCRATCH_H_
#define PLUCK_KERNELS_INTERNAL_RANKS_SCRATCH_H_

#include <cstdint>

#include "pluck/kernels/internal/simd/loops.h"

namespace pluck::internal {

// Code that takes its arrays from a Scratch with no memory measures how much it
// needs.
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

#endif  // PLUCK_KERNELS_INTERNAL_RANKS_SCRATCH_H_
