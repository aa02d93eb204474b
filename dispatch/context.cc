#include "pluck/dispatch/context.h"

#include <algorithm>
#include <memory>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "pluck/base/status.h"
#include "pluck/dispatch/access.h"
#include "pluck/dispatch/environment.h"
#include "pluck/shape/output_shape.h"

namespace pluck {
namespace {

// Owns nothing, so copies touch no reference count.
template <typename T>
std::shared_ptr<T> Borrow(T* object) {
  return std::shared_ptr<T>(std::shared_ptr<void>(), object);
}

}  // namespace

Context::Context()
    : target_(internal::ThisEnvironment().target),
      allocator_(Borrow(&DefaultAllocator())) {
  const internal::Environment& environment = internal::ThisEnvironment();
  tuning_ = Borrow(&environment.tuning);
  if (environment.trace) trace_ = Borrow(&environment.trace);
}

Context Context::WithTarget(Target target) const {
  Context result = *this;
  result.target_ = target;
  return result;
}

Context Context::WithExecutor(std::shared_ptr<Executor> executor) const {
  Context result = *this;
  result.executor_ = std::move(executor);
  return result;
}

Context Context::WithExecutor(Executor* executor) const {
  return WithExecutor(Borrow(executor));
}

Context Context::WithExecutor(std::nullptr_t) const {
  return WithExecutor(std::shared_ptr<Executor>());
}

Context Context::WithAllocator(std::shared_ptr<Allocator> allocator) const {
  Context result = *this;
  result.allocator_ =
      allocator ? std::move(allocator) : Borrow(&DefaultAllocator());
  return result;
}

Context Context::WithAllocator(Allocator* allocator) const {
  return WithAllocator(Borrow(allocator));
}

Context Context::WithAllocator(std::nullptr_t) const {
  return WithAllocator(std::shared_ptr<Allocator>());
}

Context Context::WithTrace(
    std::function<void(const std::string& line)> callback) const {
  Context result = *this;
  result.trace_ =
      callback
          ? std::make_shared<const internal::TraceCallback>(std::move(callback))
          : nullptr;
  return result;
}

size_t Context::Concurrency() const {
  return executor_ ? std::max<size_t>(executor_->Concurrency(), 1) : 1;
}

absl::StatusOr<Tensor> AllocateTensor(const Context& context, MLDataType type,
                                      const TensorShape& shape) {
  if (type == nullptr) return internal::Invalid("the element type is null");
  PLUCK_RETURN_IF_ERROR(internal::CheckRank(shape.NumDimensions()));
  PLUCK_ASSIGN_OR_RETURN(const int64_t size, shape.CheckedSize());
  const absl::StatusOr<int64_t> bytes = type->ByteSize(size);
  if (!bytes.ok()) {
    if (!type->IsPrimitiveDataType()) return bytes.status();
    return absl::ResourceExhaustedError(bytes.status().message());
  }
  if (*bytes == 0) return Tensor::Adopt(type, nullptr, shape, nullptr);

  const auto& allocator = internal::Access::AllocatorOf(context);
  void* const data = allocator->Allocate(*bytes);
  if (data == nullptr) {
    return absl::ResourceExhaustedError(
        absl::StrCat("cannot allocate ", *bytes, " bytes for ",
                     DataType::ToString(type), " ", shape));
  }
  const int64_t strings =
      type->element_type() == ElementType::kString ? size : 0;
  std::uninitialized_default_construct_n(static_cast<std::string*>(data),
                                         strings);
  return Tensor::Adopt(
      type, data, shape, [allocator, strings, bytes = *bytes](void* block) {
        std::destroy_n(static_cast<std::string*>(block), strings);
        allocator->Deallocate(block, bytes);
      });
}

}  // namespace pluck
