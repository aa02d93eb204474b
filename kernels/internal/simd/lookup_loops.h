// Loops that pick from small tables with no list of offsets. See loops.h.
// Internal.

#ifndef PLUCK_KERNELS_INTERNAL_SIMD_LOOKUP_LOOPS_H_
#define PLUCK_KERNELS_INTERNAL_SIMD_LOOKUP_LOOPS_H_

#include <cstddef>
#include <cstdint>

#include "pluck/kernels/internal/simd/loops.h"

namespace pluck::internal {

// The sizes of row that have a loop for direct lookup.
inline constexpr int64_t kLookupRowBytes[] = {1, 2, 4, 8, 12, 16};
inline constexpr int kLookupSizes = 6;

// Where the row for index i is, besides the table's own address.
enum class LookupForm : uint8_t {
  kDense,    // At i times the size of a row.
  kStrided,  // At i times a stride.
  kBased,    // The same, plus a base that differs for each index.
  kClipped,  // As kDense, once i has been clamped to the table.
  kWrapped,  // As kDense, for i modulo the rows.
};

// Checks and copies in one step: out[i] = table[indices[i]].
struct Lookup {
  const uint8_t* table;
  int64_t table_rows;
  const void* indices;  // Aligned.
  bool is_signed;       // If so, negative indices count from the end.
  size_t count;
  uint8_t* out;
  size_t prefetch_bytes = 0;  // How far ahead of the indices and the output.
  PrefetchRange next_table = {};
  int64_t stride = 0;
  const int64_t* bases = nullptr;
};

// Where a lookup ended: at `count`, or at an index outside the table.
struct LookupEnd {
  size_t position;
  uint64_t bad_index;  // Sign-extended if the indices are signed.
};

struct LookupLoops {
  // By [log2 of an index's bytes][position in kLookupRowBytes].
  LookupEnd (*look_up[4][kLookupSizes])(const Lookup& lookup);

  // The loops for kStrided and kBased, for indices of 4 or 8 bytes. By
  // [is kBased][has indices of 8 bytes][position in kLookupRowBytes].
  LookupEnd (*look_up_strided[2][2][kLookupSizes])(const Lookup& lookup);

  // The loops for kClipped and kWrapped, for signed indices, rows of up to 8
  // bytes and a table that is not empty. No index is bad. By
  // [is kWrapped][has indices of 8 bytes][position in kLookupRowBytes].
  LookupEnd (*look_up_repaired[2][2][4])(const Lookup& lookup);
};

const LookupLoops& GetLookupLoops(int64_t target);

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_SIMD_LOOKUP_LOOPS_H_
