// The base of every drawn case. It holds the draws, the contexts and the
// description that is printed if the case fails.

#ifndef PLUCK_TESTS_SUPPORT_CASE_BASE_H_
#define PLUCK_TESTS_SUPPORT_CASE_BASE_H_

#include <cstdint>
#include <functional>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "pluck/dispatch/context.h"
#include "pluck/dispatch/tuning.h"
#include "pluck/tests/support/draw.h"
#include "pluck/tests/support/registry.h"
#include "pluck/types/tensor.h"

namespace pluck::testing {

class CaseBase {
 public:
  CaseBase(const Draw& draw, absl::Span<const Context> contexts);

  Outcome outcome() const { return {failed_ ? story_.str() : "", did_work_}; }

 protected:
  using Allocating = std::function<absl::StatusOr<Tensor>(const Context&)>;
  using Into =
      std::function<absl::Status(const Context&, const MutableTensorView&)>;

  // The result of a call, and the shape that was inferred for it.
  using CallAndShape =
      std::pair<absl::StatusOr<Tensor>, absl::StatusOr<TensorShape>>;
  using Arbitrary = CallAndShape (*)(const Context&, const TensorView& data,
                                     const TensorView& selector, int64_t axis,
                                     int64_t batch_dims);

  // Changes one key in the tuning of every context.
  void Retune(internal::TuningField field, int64_t value);

  // A limit on a number of elements, which is lower for a wide type.
  int64_t Budget(MLDataType type);

  // Puts the array between guard pages. It may change `array`, as Draw::Any
  // does.
  Placed Place(Array& array);

  // Draws where an output of this type and shape goes.
  Placement PlaceOutput(const Array& like);

  // float32, float16 or bfloat16.
  MLDataType AFloat();

  // For float32, float16 and bfloat16: sometimes a type that converts to and
  // from `type`. Otherwise `type` itself.
  MLDataType MaybeConverted(MLDataType type);

  // A padding index. It is often one of the indices, which this may change, and
  // may be outside the axis.
  int64_t Padding(Array& indices);

  // Returns the axis, or its negative form.
  int64_t Spell(int64_t axis, int64_t rank);

  void Expect(bool holds, const std::string& what);
  void ExpectStatus(const absl::Status& got, const absl::Status& expected);
  void ExpectEqual(const Array& got, const Array& expected);

  // The bits of the last byte that are beyond the last element.
  static int PaddingOf(const TensorView& view);

  static bool Matches(const TensorShape& inferred, const TensorShape& real);

  void TellContext(const Context& context);

  void ExpectSame(const TensorView& got, const Array& expected);

  // Calls the allocating form and, if it is given, the Into form with each
  // context, and compares the results with `expected`.
  void Check(const absl::StatusOr<Array>& expected,
             const absl::StatusOr<TensorShape>& inferred,
             const Allocating& allocating, const Into& into);

  // Draws shapes, types and axes with no regard for the rules. A call must fail
  // exactly when inference does, unless an index or its type is at fault.
  void CheckArbitraryArguments(Arbitrary call);

  Draw draw_;
  std::vector<Context> contexts_;
  std::ostringstream story_;
  // Without a drawn tuning, the case must not change the tuning.
  bool has_drawn_tuning_ = false;
  bool takes_strided_outputs_ = true;
  bool failed_ = false;
  bool did_work_ = false;
  bool any_nan_ = false;  // Whether ExpectSame lets NaNs differ in their bits.
};

// Operator::check for a class that derives from CaseBase and has a Run method.
template <typename Case>
Outcome DrawAndCheck(const Draw& draw, absl::Span<const Context> contexts) {
  Case one(draw, contexts);
  one.Run();
  return one.outcome();
}

}  // namespace pluck::testing

#endif  // PLUCK_TESTS_SUPPORT_CASE_BASE_H_
