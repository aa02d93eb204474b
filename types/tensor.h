// A tensor that owns its memory.
//
//   absl::StatusOr<Tensor> rows = Gather(context, data, indices);
//   if (!rows.ok()) return rows.status();
//   const absl::Span<const float> values = *rows->As<float>();

#ifndef PLUCK_TYPES_TENSOR_H_
#define PLUCK_TYPES_TENSOR_H_

#include <cstdint>

#include "absl/functional/any_invocable.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "pluck/shape/tensor_shape.h"
#include "pluck/types/data_type.h"
#include "pluck/types/tensor_view.h"

namespace pluck {

// Contiguous and move-only. The operators and AllocateTensor make them.
class Tensor {
 public:
  using Deleter = absl::AnyInvocable<void(void* data)>;

  // No elements: float, of shape {0}. A move leaves this behind.
  Tensor();

  // Takes over `data`. The deleter, which may be null, runs exactly once: when
  // the tensor dies, or before an error is returned.
  static absl::StatusOr<Tensor> Adopt(MLDataType type, void* data,
                                      const TensorShape& shape,
                                      Deleter deleter);

  Tensor(Tensor&& other) noexcept;
  Tensor& operator=(Tensor&& other) noexcept;
  ~Tensor();

  MLDataType type() const { return view_.type(); }
  const TensorShape& shape() const { return view_.shape(); }
  int64_t size() const { return view_.size(); }
  const void* data() const { return view_.data(); }
  void* data() { return view_.data(); }

  const TensorView& view() const { return view_; }
  const MutableTensorView& mutable_view() { return view_; }
  // NOLINTNEXTLINE(google-explicit-constructor): operators take views.
  operator const TensorView&() const { return view_; }

  // See TensorView::As.
  template <typename T>
  absl::StatusOr<absl::Span<const T>> As() const {
    return view().As<T>();
  }
  template <typename T>
  absl::StatusOr<absl::Span<T>> As() {
    return view_.As<T>();
  }

 private:
  Tensor(MLDataType type, void* data, const TensorShape& shape,
         Deleter deleter);

  MutableTensorView view_;
  Deleter deleter_;
};

}  // namespace pluck

#endif  // PLUCK_TYPES_TENSOR_H_
