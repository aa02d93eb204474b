// The header of a .npy file: a Python dictionary that describes the array.

#ifndef PLUCK_TOOLS_NPY_HEADER_H_
#define PLUCK_TOOLS_NPY_HEADER_H_

#include <cstdint>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "pluck/shape/tensor_shape.h"
#include "pluck/types/data_type.h"

namespace pluck::tools {

struct NpyType {
  // NumPy's kind: 'f', 'i', 'U', 'M'... A structured type is 'V'.
  char kind = 0;
  // The same element in pluck; bytes(n) where pluck has none.
  MLDataType type = nullptr;
  // The Python literal for the type once its numbers are little-endian.
  std::string literal;
  // The size of the numbers whose bytes must be reversed for that, or 0.
  size_t swap_bytes = 0;
};

struct NpyHeader {
  NpyType element;
  bool fortran_order = false;
  TensorShape shape;
};

absl::StatusOr<NpyHeader> ParseNpyHeader(absl::string_view text);

// The literal for an element type that NumPy has too.
absl::StatusOr<std::string> NpyLiteral(MLDataType type);

}  // namespace pluck::tools

#endif  // PLUCK_TOOLS_NPY_HEADER_H_
