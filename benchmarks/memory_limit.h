// The yardstick: memory read and written in order, with no other work.

#ifndef PLUCK_BENCHMARKS_MEMORY_LIMIT_H_
#define PLUCK_BENCHMARKS_MEMORY_LIMIT_H_

#include <cstddef>
#include <cstdint>

// The ways to do it: plain or streaming stores, after the reads or among them.
inline constexpr int kMemoryLimitWays = 4;

// Both buffers are aligned to 64 bytes. C linkage, so that the race can call
// it.
extern "C" void MoveMemory(const uint8_t* in, size_t in_bytes, uint8_t* out,
                           size_t out_bytes, int way, int threads);

#endif  // PLUCK_BENCHMARKS_MEMORY_LIMIT_H_
