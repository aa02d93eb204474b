// Between pluck's tensors and DLPack's, with no copy.
//
//   absl::StatusOr<TensorView> data = ViewFromDLPack(dl_tensor);
//   if (data.ok()) Gather(context, *data, indices);

#ifndef PLUCK_INTEROP_DLPACK_H_
#define PLUCK_INTEROP_DLPACK_H_

#include "absl/status/statusor.h"
#include "dlpack/dlpack.h"
#include "pluck/types/data_type.h"
#include "pluck/types/tensor.h"
#include "pluck/types/tensor_view.h"

namespace pluck {

// Types narrower than a byte are packed. Several lanes of a type, and types
// that pluck lacks, are errors.
absl::StatusOr<MLDataType> TypeFromDLPack(DLDataType type);

// An error for strings and bytes(n).
absl::StatusOr<DLDataType> TypeToDLPack(MLDataType type);

// The tensor must be in memory that the CPU can read, and outlive the view.
absl::StatusOr<TensorView> ViewFromDLPack(const DLTensor& tensor);
absl::StatusOr<MutableTensorView> MutableViewFromDLPack(const DLTensor& tensor);

// The caller ends the result's life by calling its deleter.
absl::StatusOr<DLManagedTensorVersioned*> TensorToDLPack(Tensor tensor);

}  // namespace pluck

#endif  // PLUCK_INTEROP_DLPACK_H_
