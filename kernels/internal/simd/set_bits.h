// The positions of the set bits of every byte. Internal.

#ifndef PLUCK_KERNELS_INTERNAL_SIMD_SET_BITS_H_
#define PLUCK_KERNELS_INTERNAL_SIMD_SET_BITS_H_

#include <cstdint>

namespace pluck::internal {

struct SetBits {
  constexpr SetBits() {
    for (int byte = 0; byte < 256; ++byte) {
      int count = 0;
      for (uint16_t bit = 0; bit < 8; ++bit) {
        before[byte][bit] = static_cast<uint8_t>(count);
        if (((byte >> bit) & 1) != 0) of_byte[byte][count++] = bit;
      }
    }
  }

  alignas(16) uint16_t of_byte[256][8] = {};
  // before[byte][bit] is the number of set bits of `byte` below `bit`.
  alignas(8) uint8_t before[256][8] = {};
};

inline constexpr SetBits kSetBits;

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_SIMD_SET_BITS_H_
