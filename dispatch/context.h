// What every operator is given first: where and how to run.
//
//   const Context serial;  // Runs on the calling thread.
//   const Context pooled = serial.WithExecutor(my_pool);
//   Gather(pooled, data, indices);

#ifndef PLUCK_DISPATCH_CONTEXT_H_
#define PLUCK_DISPATCH_CONTEXT_H_

#include <cstddef>
#include <functional>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "pluck/dispatch/allocator.h"
#include "pluck/dispatch/executor.h"
#include "pluck/dispatch/target.h"
#include "pluck/shape/tensor_shape.h"
#include "pluck/types/data_type.h"
#include "pluck/types/tensor.h"

namespace pluck {

namespace internal {
struct Tuning;
}  // namespace internal

// A target, an executor, an allocator and a tuning. Immutable, so threads may
// share one; copies are cheap enough to make on each call.
class Context {
 public:
  // Serial, on the best target, with the default allocator and tuning and no
  // trace. The environment variables PLUCK_TARGET, PLUCK_PROFILE and
  // PLUCK_TRACE change these defaults: see docs/settings.md.
  Context();

  // There are no moves, so a Context is never left hollow.
  Context(const Context&) = default;
  Context& operator=(const Context&) = default;

  [[nodiscard]] Context WithTarget(Target target) const;

  // Null means serial. A plain pointer is borrowed: it must outlive the result,
  // its copies and the scans made with them.
  [[nodiscard]] Context WithExecutor(std::shared_ptr<Executor> executor) const;
  [[nodiscard]] Context WithExecutor(Executor* executor) const;
  [[nodiscard]] Context WithExecutor(std::nullptr_t) const;

  // Null means the default. A plain pointer must also outlive every Tensor that
  // it served.
  [[nodiscard]] Context WithAllocator(
      std::shared_ptr<Allocator> allocator) const;
  [[nodiscard]] Context WithAllocator(Allocator* allocator) const;
  [[nodiscard]] Context WithAllocator(std::nullptr_t) const;

  // Each call of an operator ends by giving `callback` one line, with no line
  // end, that says what ran:
  //
  //   Gather float{30522,768} by int64{32,128}: AVX2, lookup, wide rows, ...
  //
  // It runs on the calling thread, so threads that share the context may run it
  // at once. The wording may change in any release. Null turns the trace off.
  [[nodiscard]] Context WithTrace(
      std::function<void(const std::string& line)> callback) const;

  Target target() const { return target_; }

  // The most threads that a call will use.
  size_t Concurrency() const;

 private:
  friend struct internal::Access;

  Target target_;
  std::shared_ptr<Executor> executor_;
  std::shared_ptr<Allocator> allocator_;
  std::shared_ptr<const internal::Tuning> tuning_;
  std::shared_ptr<const std::function<void(const std::string&)>> trace_;
};

// A tensor from the context's allocator. Strings are empty; other elements are
// not initialised.
absl::StatusOr<Tensor> AllocateTensor(const Context& context, MLDataType type,
                                      const TensorShape& shape);

}  // namespace pluck

#endif  // PLUCK_DISPATCH_CONTEXT_H_
