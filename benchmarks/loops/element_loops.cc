#include "pluck/benchmarks/loops/element_loops.h"

namespace pluck::benchmarks {
namespace {

bool IsOutside(int64_t index, int64_t size) {
  return static_cast<uint64_t>(index) >= static_cast<uint64_t>(size);
}

}  // namespace

bool GatherElementsLoop(Matrix x, const int64_t* indices, int64_t each,
                        float* out) {
  for (int64_t row = 0; row < x.rows; ++row) {
    for (int64_t i = row * each; i < (row + 1) * each; ++i) {
      if (IsOutside(indices[i], x.columns)) return false;
      out[i] = x.data[row * x.columns + indices[i]];
    }
  }
  return true;
}

bool AddElementsLoop(Matrix x, const int64_t* indices, int64_t each,
                     const float* updates) {
  for (int64_t row = 0; row < x.rows; ++row) {
    for (int64_t i = row * each; i < (row + 1) * each; ++i) {
      if (IsOutside(indices[i], x.columns)) return false;
      x.data[row * x.columns + indices[i]] += updates[i];
    }
  }
  return true;
}

bool GatherPairsLoop(Matrix x, const int64_t* pairs, int64_t count,
                     float* out) {
  for (int64_t i = 0; i < count; ++i) {
    const int64_t row = pairs[2 * i], column = pairs[2 * i + 1];
    if (IsOutside(row, x.rows) || IsOutside(column, x.columns)) return false;
    out[i] = x.data[row * x.columns + column];
  }
  return true;
}

bool AddPairsLoop(Matrix x, const int64_t* pairs, int64_t count,
                  const float* updates) {
  for (int64_t i = 0; i < count; ++i) {
    const int64_t row = pairs[2 * i], column = pairs[2 * i + 1];
    if (IsOutside(row, x.rows) || IsOutside(column, x.columns)) return false;
    x.data[row * x.columns + column] += updates[i];
  }
  return true;
}

int64_t NonZeroLoop(const bool* mask, int64_t size, int64_t* out) {
  int64_t hits = 0;
  for (int64_t i = 0; i < size; ++i) {
    out[hits] = i;
    hits += static_cast<int64_t>(mask[i]);
  }
  return hits;
}

int64_t CountLoop(const bool* mask, int64_t size) {
  // Compilers vectorise a sum of bytes, but not one of bools.
  const auto* const bytes = reinterpret_cast<const uint8_t*>(mask);
  int32_t hits = 0;
  for (int64_t i = 0; i < size; ++i) hits += bytes[i];
  return hits;
}

int64_t CompressLoop(const float* x, const bool* mask, int64_t size,
                     float* out) {
  int64_t hits = 0;
  for (int64_t i = 0; i < size; ++i) {
    out[hits] = x[i];
    hits += static_cast<int64_t>(mask[i]);
  }
  return hits;
}

int64_t MaskedScatterLoop(float* x, const bool* mask, int64_t size,
                          const float* values) {
  int64_t hits = 0;
  float unused = 0;
  for (int64_t i = 0; i < size; ++i) {
    float* const places[] = {&unused, x + i};
    *places[static_cast<int>(mask[i])] = values[hits];
    hits += static_cast<int64_t>(mask[i]);
  }
  return hits;
}

int64_t FindAboveLoop(const float* x, int64_t size, float bar, int64_t* out) {
  int64_t hits = 0;
  for (int64_t i = 0; i < size; ++i) {
    out[hits] = i;
    hits += static_cast<int64_t>(x[i] > bar);
  }
  return hits;
}

int64_t CountAboveLoop(const float* x, int64_t size, float bar) {
  int32_t hits = 0;
  for (int64_t i = 0; i < size; ++i) hits += static_cast<int32_t>(x[i] > bar);
  return hits;
}

int64_t CompressAboveLoop(const float* x, int64_t size, float bar, float* out) {
  int64_t hits = 0;
  for (int64_t i = 0; i < size; ++i) {
    const float value = x[i];
    out[hits] = value;
    hits += static_cast<int64_t>(value > bar);
  }
  return hits;
}

void CountRowsLoop(const bool* mask, int64_t rows, int64_t columns,
                   int64_t* out) {
  for (int64_t row = 0; row < rows; ++row)
    out[row] = CountLoop(mask + row * columns, columns);
}

}  // namespace pluck::benchmarks
