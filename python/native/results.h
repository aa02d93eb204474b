// NumPy arrays as the outputs of operators.

#ifndef PLUCK_PYTHON_NATIVE_RESULTS_H_
#define PLUCK_PYTHON_NATIVE_RESULTS_H_

#include <array>

#include "pluck/kernels/output.h"
#include "pluck/python/native/binding.h"
#include "pluck/python/native/operator_call.h"

namespace pluck::python {

// Provides a new array, or the caller's `out`. If that raises an exception,
// it gives the operator an error, and leaves the exception set.
class Result final : public internal::Output {
 public:
  enum OutIs {
    kExact,  // It has just the result's shape.
    // For a size that depends on the data: it is flat and has enough room, and
    // the result views its start.
    kBuffer,
    // As kExact, but it may be the first input itself.
    kUpdated,
  };

  // `out` may be None, and inputs null. All must outlive this. An `out` that
  // could suit no result raises at once.
  Result(OperatorCall& call, PyArray_Descr* dtype, nb::handle out, OutIs kind,
         const std::array<const TensorView*, 3>& inputs)
      : call_(call), dtype_(dtype), kind_(kind), inputs_(inputs) {
    if (!out.is_none()) AcceptOut(out);
  }

  absl::StatusOr<void*> Provide(MLDataType type,
                                const TensorShape& shape) override;

  void ExpectWork(int64_t elements) override;
  bool may_allocate() const override { return !out_.is_valid(); }

  // Once the operator has succeeded.
  nb::object Take() { return std::move(array_); }

 private:
  void AcceptOut(nb::handle out);
  absl::Status UseOut(MLDataType type, const TensorShape& shape);

  OperatorCall& call_;
  PyArray_Descr* const dtype_;
  const OutIs kind_;
  std::array<const TensorView*, 3> inputs_;
  nb::object out_;  // As an ndarray, if there is one.
  nb::object array_;
};

// An ndarray over the memory of `out`, which may be read-only.
nb::object ArrayToWrite(nb::handle out);

// The rows of a contiguous matrix, as a tuple of views.
nb::object RowsOf(const nb::object& matrix);

}  // namespace pluck::python

#endif  // PLUCK_PYTHON_NATIVE_RESULTS_H_
