// Reads and writes NumPy's .npy files, versions 1 to 3.

#ifndef PLUCK_TOOLS_NPY_H_
#define PLUCK_TOOLS_NPY_H_

#include <istream>
#include <string>

#include "absl/status/statusor.h"
#include "pluck/tools/npy_header.h"
#include "pluck/types/tensor.h"

namespace pluck::tools {

struct NpyArray {
  NpyType element;
  bool utf8_header = false;  // Field names are UTF-8, not Latin-1.
  // The numbers are still big-endian: see ReverseBytes.
  bool is_swapped = false;
  Tensor storage;   // In the file's order.
  TensorView view;  // Strided if that order is Fortran's.
};

// Headers have at most 1 MiB. Bytes after the array are ignored, as by NumPy.
absl::StatusOr<NpyArray> ReadNpy(std::istream& in);
absl::StatusOr<NpyArray> ReadNpyFile(const std::string& path);

// The same, but a regular file is mapped, so only the parts that are used take
// memory. Reading them raises SIGBUS if the file has since been cut short.
// Big-endian numbers are read and reversed, unless they will only be moved.
enum class NpyUse { kValues, kMoved };
absl::StatusOr<NpyArray> MapNpyFile(const std::string& path, NpyUse use);

// Reverses each number of `width` bytes.
void ReverseBytes(Tensor& tensor, size_t width);

// What comes before the elements of `tensor` in a file. Elements of bytes(n)
// take their type from `like`.
absl::StatusOr<std::string> NpyPreamble(const Tensor& tensor,
                                        const NpyArray* like = nullptr);

}  // namespace pluck::tools

#endif  // PLUCK_TOOLS_NPY_H_
