// The base of the drawn cases of the scatters.

#ifndef PLUCK_TESTS_SUPPORT_SCATTER_CASE_BASE_H_
#define PLUCK_TESTS_SUPPORT_SCATTER_CASE_BASE_H_

#include <functional>

#include "pluck/kernels/options.h"
#include "pluck/tests/support/case_base.h"
#include "pluck/tests/support/updates.h"

namespace pluck::testing {

class ScatterCaseBase : public CaseBase {
 public:
  ScatterCaseBase(const Draw& draw, absl::Span<const Context> contexts);

 protected:
  // One call in its three forms.
  struct Forms {
    Allocating allocating = nullptr;
    Into into = nullptr;
    Into in_place = nullptr;
  };

  // Draws `options_`, and returns a type that usually has their reduction.
  MLDataType TypeAndOptions();

  // Elements that suit the reduction.
  Array Numbers(MLDataType type, const Dims& dims);

  // Sometimes all the indices pick among the first few rows.
  Array Indices(const Dims& dims, Dims sizes);

  // Updates of a shape that can be broadcast to `dims`. To assign, they may
  // have a type that converts to `type`.
  Array Updates(MLDataType type, Dims dims);

  // Calls each form with each context, and compares the results with
  // `expected`.
  void CheckForms(const Array& data,
                  const absl::StatusOr<reference::Scattered>& expected,
                  const absl::StatusOr<TensorShape>& inferred,
                  const Forms& forms);

  ScatterOptions options_;

 private:
  void ExpectResult(const TensorView& got, const reference::Scattered& expected,
                    int padding);

  // The output starts as `before`, and an error must leave it so.
  void CheckWriting(const Context& context, const Into& form, bool is_in_place,
                    const Array& before, const Placement& placement,
                    const absl::StatusOr<reference::Scattered>& expected);
};

}  // namespace pluck::testing

#endif  // PLUCK_TESTS_SUPPORT_SCATTER_CASE_BASE_H_
