// What every random case has: its draws, its contexts, and the story to tell if
// it fails.

#ifndef PLUCK_TESTS_SUPPORT_CASE_BASE_H_
#define PLUCK_TESTS_SUPPORT_CASE_BASE_H_

#include <cstdint>
#include <functional>
#include <sstream>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "pluck/dispatch/context.h"
#include "pluck/tests/support/draw.h"
#include "pluck/types/tensor.h"

namespace pluck::testing {

class CaseBase {
 public:
  CaseBase(absl::Span<const uint8_t> bytes, absl::Span<const Context> contexts);

  std::string Outcome() const { return failed_ ? story_.str() : ""; }

 protected:
  using Allocating = std::function<absl::StatusOr<Tensor>(const Context&)>;
  using Into =
      std::function<absl::Status(const Context&, const MutableTensorView&)>;

  int64_t Budget(MLDataType type);

  // May change `array`, as Draw::Any does.
  Placed Place(Array& array);

  // A padding index. It is often one of the indices, which this may change, and
  // may be outside the axis.
  int64_t Padding(Array& indices);

  // The axis, or its negative form.
  int64_t Spell(int64_t axis, int64_t rank);

  void Expect(bool holds, const std::string& what);
  void ExpectStatus(const absl::Status& got, const absl::Status& expected);
  void ExpectEqual(const Array& got, const Array& expected);

  // The bits of the last byte that are beyond the last element.
  static int PaddingOf(const TensorView& view);

  static bool Matches(const TensorShape& inferred, const TensorShape& real);

  void TellContext(const Context& context);

  void ExpectSame(const TensorView& got, const Array& expected);

  // Makes a call that reads its inputs, in both forms, with each context.
  void Check(const absl::StatusOr<Array>& expected,
             const absl::StatusOr<TensorShape>& inferred,
             const Allocating& allocating, const Into& into);

  Draw draw_;
  std::vector<Context> contexts_;
  std::ostringstream story_;
  bool failed_ = false;
  bool any_nan_ = false;  // Whether ExpectSame lets NaNs differ in their bits.
};

}  // namespace pluck::testing

#endif  // PLUCK_TESTS_SUPPORT_CASE_BASE_H_
