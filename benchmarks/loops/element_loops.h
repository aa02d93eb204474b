// The loops over single float32 elements that a C++ user would write in place
// of pluck. Those that take indices check them, and return false at a bad one.

#ifndef PLUCK_BENCHMARKS_LOOPS_ELEMENT_LOOPS_H_
#define PLUCK_BENCHMARKS_LOOPS_ELEMENT_LOOPS_H_

#include <cstdint>

namespace pluck::benchmarks {

struct Matrix {
  float* data;
  int64_t rows;
  int64_t columns;
};

// Each row of the matrix has `each` indices of its own.
bool GatherElementsLoop(Matrix x, const int64_t* indices, int64_t each,
                        float* out);
bool AddElementsLoop(Matrix x, const int64_t* indices, int64_t each,
                     const float* updates);

// Each of the `count` picks is a row and a column.
bool GatherPairsLoop(Matrix x, const int64_t* pairs, int64_t count, float* out);
bool AddPairsLoop(Matrix x, const int64_t* pairs, int64_t count,
                  const float* updates);

// These have no branch on the mask, and so may touch one element past their
// hits. Each returns the number of hits.
int64_t NonZeroLoop(const bool* mask, int64_t size, int64_t* out);
int64_t CountLoop(const bool* mask, int64_t size);
int64_t CompressLoop(const float* x, const bool* mask, int64_t size,
                     float* out);
int64_t MaskedScatterLoop(float* x, const bool* mask, int64_t size,
                          const float* values);

// The same, with the elements above `bar` as the hits.
int64_t FindAboveLoop(const float* x, int64_t size, float bar, int64_t* out);
int64_t CountAboveLoop(const float* x, int64_t size, float bar);
int64_t CompressAboveLoop(const float* x, int64_t size, float bar, float* out);

// Counts the hits in each row of a mask.
void CountRowsLoop(const bool* mask, int64_t rows, int64_t columns,
                   int64_t* out);

}  // namespace pluck::benchmarks

#endif  // PLUCK_BENCHMARKS_LOOPS_ELEMENT_LOOPS_H_
