// NumPy arrays as the outputs of operators.

#ifndef PLUCK_PYTHON_NATIVE_RESULTS_H_
#define PLUCK_PYTHON_NATIVE_RESULTS_H_

#include <optional>
#include <utility>

#include "pluck/kernels/internal/call/output.h"
#include "pluck/python/native/binding.h"
#include "pluck/python/native/function.h"
#include "pluck/python/native/operator_call.h"

namespace pluck::python {

// The `out` argument of a call.
struct Out {
  // There is none.
  Out() = default;
  // Argument `i`, which may be None. Raises if its library forbids this call to
  // write to it.
  Out(const Arguments& arguments, size_t i) : Out(arguments, arguments[i]) {}
  // The same for an item of an argument.
  Out(const Arguments& arguments, nb::handle given) {
    if (!given.is_none()) Accept(arguments, given);
  }

  // An ndarray over its memory, which may be read-only. Invalid for None.
  nb::object array;
  // What the caller gave, if that is another library's tensor.
  nb::handle tensor;

 private:
  void Accept(const Arguments& arguments, nb::handle given);
};

// Argument `i` of an operator with two results: None, or a tuple of two arrays
// that do not overlap. Messages call them `roles`.
std::pair<Out, Out> PairOfOuts(const Arguments& arguments, size_t i,
                               const char* roles);

// Provides a new array, or the caller's `out`. If that raises an exception,
// it gives the operator an error, and leaves the exception set.
class Result final : public internal::Output {
 public:
  enum OutIs {
    kExact,  // It has just the result's shape.
    // For a size that depends on the data: it may also be flat with enough
    // room, and then the result views its start.
    kBuffer,
    // As kExact, for a scatter, which writes nothing if it fails.
    kUpdated,
  };

  // An `out` that could suit no result raises at once.
  Result(OperatorCall& call, PyArray_Descr* dtype, const Out& out, OutIs kind)
      : call_(call), dtype_(dtype), kind_(kind) {
    if (out.array.is_valid()) AcceptOut(out);
  }

  absl::StatusOr<void*> Provide(MLDataType type, const TensorShape& shape,
                                internal::Operands& operands) override;

  void ExpectWork(int64_t elements) override;
  bool may_allocate() const override { return !out_.is_valid(); }

  // Once the operator has succeeded.
  nb::object Take() {
    if (stand_in_.is_valid()) CopyToOut();
    if (tensor_.is_valid()) MarkWritten();
    return std::move(array_);
  }

 private:
  void AcceptOut(const Out& out);
  void MarkWritten();
  void CopyToOut();
  absl::Status UseOut(MLDataType type, const TensorShape& shape,
                      internal::Operands& operands);

  OperatorCall& call_;
  PyArray_Descr* const dtype_;
  const OutIs kind_;
  std::optional<MutableTensorView> written_;  // The part of `out` that is used.
  nb::object out_;                            // As an ndarray, if there is one.
  nb::object array_;
  // What the operator writes in place of an `out` that overlaps an input, or
  // that has strides which the operator does not take.
  nb::object stand_in_;
  nb::handle tensor_;  // Until its library has been told that it is written.
};

// The type of a result's indices: int64 for None, or the given int64 or int32.
// Messages call them `role`.
ElementType IndexTypeNamed(nb::handle dtype, const char* role);

inline nb::object IndexDtype(ElementType type) {
  return Own(PyArray_DescrFromType(type == ElementType::kInt64 ? NPY_INT64
                                                               : NPY_INT32));
}

// The rows of a matrix, as a tuple of views.
nb::object RowsOf(const nb::object& matrix);

}  // namespace pluck::python

#endif  // PLUCK_PYTHON_NATIVE_RESULTS_H_
