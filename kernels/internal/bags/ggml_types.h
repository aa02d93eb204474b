// ggml's tensor types, by the numbers that GGUF files use.

#ifndef PLUCK_KERNELS_INTERNAL_BAGS_GGML_TYPES_H_
#define PLUCK_KERNELS_INTERNAL_BAGS_GGML_TYPES_H_

#include <cstdint>
#include <optional>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "pluck/kernels/internal/simd/quantized_rows.h"

namespace pluck::internal {

// An error that names the type, if pluck cannot read it.
absl::StatusOr<Packing> PackingOfGgmlType(int64_t number);

// "Q4_K". The type must be one that PackingOfGgmlType accepts.
const char* NameOfGgmlType(int64_t number);

// Returns nullopt for a name that is not known.
std::optional<int64_t> GgmlTypeNamed(absl::string_view name);

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_BAGS_GGML_TYPES_H_
