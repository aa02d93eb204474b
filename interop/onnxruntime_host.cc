#include "pluck/interop/onnxruntime_host.h"

#include <atomic>
#include <string>

#include "pluck/base/once.h"
#include "pluck/dispatch/usable_cpus.h"
#include "pluck/shape/output_shape.h"

namespace pluck::ort {
namespace {

// onnxruntime's numbers are ONNX's only up to float4e2m1.
absl::StatusOr<MLDataType> TypeOf(ONNXTensorElementDataType type) {
  switch (type) {
    case ONNX_TENSOR_ELEMENT_DATA_TYPE_UINT2:
      return DataType::GetType<UInt2x4>();
    case ONNX_TENSOR_ELEMENT_DATA_TYPE_INT2:
      return DataType::GetType<Int2x4>();
    case ONNX_TENSOR_ELEMENT_DATA_TYPE_STRING:
      break;
    default:
      if (type <= ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT4E2M1)
        return DataType::PrimitiveTypeFromONNXEnum(type);
  }
  return internal::Invalid("onnxruntime's element type ",
                           static_cast<int>(type),
                           " is not supported; leave the node to onnxruntime");
}

}  // namespace

absl::Status FromOrt(OrtStatus* status) {
  if (status == nullptr) return absl::OkStatus();
  absl::Status result =
      absl::InvalidArgumentError(api->GetErrorMessage(status));
  api->ReleaseStatus(status);
  return result;
}

OrtStatus* ToOrt(const absl::Status& status) {
  if (status.ok()) return nullptr;
  return api->CreateStatus(
      absl::IsResourceExhausted(status) ? ORT_FAIL : ORT_INVALID_ARGUMENT,
      std::string(status.message()).c_str());
}

absl::StatusOr<TensorShape> ShapeOf(const OrtTensorTypeAndShapeInfo* info) {
  size_t rank = 0;
  PLUCK_RETURN_IF_ERROR(FromOrt(api->GetDimensionsCount(info, &rank)));
  PLUCK_RETURN_IF_ERROR(internal::CheckRank(rank));
  int64_t dims[kMaxRank];
  PLUCK_RETURN_IF_ERROR(FromOrt(api->GetDimensions(info, dims, rank)));
  return TensorShape(dims, rank);
}

Host::~Host() {
  if (arena_ != nullptr) api->ReleaseAllocator(arena_);
}

absl::StatusOr<TensorView> Host::Input(size_t i) const {
  const OrtValue* value = nullptr;
  const void* data = nullptr;
  OrtTensorTypeAndShapeInfo* raw = nullptr;
  auto element = ONNX_TENSOR_ELEMENT_DATA_TYPE_UNDEFINED;
  PLUCK_RETURN_IF_ERROR(FromOrt(api->KernelContext_GetInput(call_, i, &value)));
  PLUCK_RETURN_IF_ERROR(FromOrt(api->GetTensorTypeAndShape(value, &raw)));
  const ShapeInfo info(raw, api->ReleaseTensorTypeAndShapeInfo);
  PLUCK_RETURN_IF_ERROR(FromOrt(api->GetTensorElementType(raw, &element)));
  PLUCK_ASSIGN_OR_RETURN(const MLDataType type, TypeOf(element));
  PLUCK_ASSIGN_OR_RETURN(const TensorShape shape, ShapeOf(raw));
  PLUCK_RETURN_IF_ERROR(FromOrt(api->GetTensorData(value, &data)));
  return TensorView(type, data, shape);
}

absl::StatusOr<void*> Host::Provide(MLDataType type, const TensorShape& shape,
                                    internal::Operands& /*operands*/) {
  OrtValue* value = nullptr;
  void* data = nullptr;
  PLUCK_RETURN_IF_ERROR(FromOrt(api->KernelContext_GetOutput(
      call_, 0, shape.GetDims().data(), shape.NumDimensions(), &value)));
  PLUCK_RETURN_IF_ERROR(FromOrt(api->GetTensorMutableData(value, &data)));
  PLUCK_RETURN_IF_ERROR(TensorView(type, data, shape).Validate());
  return data;
}

void Host::ParallelFor(size_t count, absl::FunctionRef<void(size_t)> task) {
  // A task that ran twice would add its updates twice. So each is claimed, and
  // whatever the pool leaves when it fails is run here.
  std::atomic<size_t> next = 0;
  auto run_next = [&] {
    const size_t i = next.fetch_add(1, std::memory_order_relaxed);
    if (i < count) task(i);
    return i < count;
  };
  const auto run = [](void* held, size_t /*i*/) {
    (*static_cast<decltype(run_next)*>(held))();
  };
  FromOrt(api->KernelContext_ParallelFor(call_, run, count, 0, &run_next))
      .IgnoreError();
  while (run_next()) {
  }
}

// onnxruntime does not say how large its pool is. A guess that is too high only
// makes smaller tasks.
size_t Host::Concurrency() const {
  return internal::Once([] { return internal::UsableCpus(); });
}

// pluck allocates from the calling thread alone.
void* Host::Allocate(size_t bytes) {
  const OrtValue* input = nullptr;
  const OrtMemoryInfo* memory = nullptr;
  void* block = nullptr;
  const bool ready =
      arena_ != nullptr ||
      (FromOrt(api->KernelContext_GetInput(call_, 0, &input)).ok() &&
       FromOrt(api->GetTensorMemoryInfo(input, &memory)).ok() &&
       FromOrt(api->KernelContext_GetAllocator(call_, memory, &arena_)).ok());
  return ready && FromOrt(api->AllocatorAlloc(arena_, bytes, &block)).ok()
             ? block
             : nullptr;
}

void Host::Deallocate(void* block, size_t /*bytes*/) {
  arena_->Free(arena_, block);
}

}  // namespace pluck::ort
