// Conversions between DataType and ONNX's TypeProto.
//
//   absl::StatusOr<MLDataType> type = TypeFromProto(value_info.type());
//   if (type.ok()) std::cout << DataType::ToString(*type);  // tensor(float)

#ifndef PLUCK_INTEROP_ONNX_TYPES_H_
#define PLUCK_INTEROP_ONNX_TYPES_H_

#include "absl/status/statusor.h"
#include "onnx/onnx_pb.h"
#include "pluck/types/data_type.h"

namespace pluck {

// An error for what ONNX has no TypeProto for: primitive types, and tensors of
// bytes(n).
absl::StatusOr<onnx::TypeProto> GetTypeProto(MLDataType type);

// Ignores shapes. An opaque type must have been registered, and types nest at
// most 16 deep.
absl::StatusOr<MLDataType> TypeFromProto(const onnx::TypeProto& proto);

// Whether the two describe the same type.
bool IsCompatible(MLDataType type, const onnx::TypeProto& proto);

}  // namespace pluck

#endif  // PLUCK_INTEROP_ONNX_TYPES_H_
