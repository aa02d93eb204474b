// onnxruntime's threads, memory and tensors, as pluck takes them. Internal.

#ifndef PLUCK_INTEROP_ONNXRUNTIME_HOST_H_
#define PLUCK_INTEROP_ONNXRUNTIME_HOST_H_

#include <cstddef>
#include <memory>

#include "onnxruntime_c_api.h"
#include "pluck/base/status.h"
#include "pluck/dispatch/context.h"
#include "pluck/kernels/internal/call/output.h"

namespace pluck::ort {

// Set when the operators are registered.
inline const OrtApi* api = nullptr;

using ShapeInfo = std::unique_ptr<OrtTensorTypeAndShapeInfo,
                                  void (*)(OrtTensorTypeAndShapeInfo*)>;

absl::Status FromOrt(OrtStatus* status);
OrtStatus* ToOrt(const absl::Status& status);

absl::StatusOr<TensorShape> ShapeOf(const OrtTensorTypeAndShapeInfo* info);

// Lives for one call of a kernel.
class Host final : public Executor, public Allocator, public internal::Output {
 public:
  explicit Host(OrtKernelContext* call) : call_(call) {}
  Host(const Host&) = delete;
  Host& operator=(const Host&) = delete;
  ~Host() override;

  Context context() { return Context().WithExecutor(this).WithAllocator(this); }

  absl::StatusOr<TensorView> Input(size_t i) const;
  absl::StatusOr<void*> Provide(MLDataType type, const TensorShape& shape,
                                internal::Operands& operands) override;

  void ParallelFor(size_t count, absl::FunctionRef<void(size_t)> task) override;
  size_t Concurrency() const override;
  void* Allocate(size_t bytes) override;
  void Deallocate(void* block, size_t bytes) override;

 private:
  OrtKernelContext* const call_;
  OrtAllocator* arena_ = nullptr;
};

}  // namespace pluck::ort

#endif  // PLUCK_INTEROP_ONNXRUNTIME_HOST_H_
