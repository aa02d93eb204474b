// The yardsticks: memory read and written with no other work.

#ifndef PLUCK_BENCHMARKS_MEMORY_LIMIT_H_
#define PLUCK_BENCHMARKS_MEMORY_LIMIT_H_

#include <cstddef>
#include <cstdint>

// The ways to do it: plain or streaming stores, after the reads or among them.
inline constexpr int kMemoryLimitWays = 4;

// Reads and then writes, in order. Both buffers are aligned to 64 bytes. C
// linkage, so that the race can call it.
extern "C" void MoveMemory(const uint8_t* in, size_t in_bytes, uint8_t* out,
                           size_t out_bytes, int way, int threads);

// Reads a byte from each cache line of the rows that start at `offsets`, in
// that order, and writes nothing. It prefetches the row that is `ahead` rows
// further on, unless that is 0.
extern "C" void ReadRows(const uint8_t* table, const int64_t* offsets,
                         size_t rows, size_t row_bytes, int ahead, int threads);

#endif  // PLUCK_BENCHMARKS_MEMORY_LIMIT_H_
