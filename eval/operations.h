// Operators as values that read and write registers.
//
//   const Operation program[] = {NonZeroOp{"mask", "where"},
//                                GatherNDOp{"data", "where", "kept"}};
//   absl::StatusOr<Registers> outputs = ApplyAll(context, program, inputs);
//
// Apply gives new registers with the output set, or an error that names the
// operation and its registers. The old registers stay as they were.

#ifndef PLUCK_EVAL_OPERATIONS_H_
#define PLUCK_EVAL_OPERATIONS_H_

#include <cstdint>
#include <optional>
#include <ostream>
#include <string>
#include <type_traits>
#include <utility>
#include <variant>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "pluck/dispatch/context.h"
#include "pluck/eval/registers.h"
#include "pluck/kernels/options.h"

namespace pluck {

// Gives PyTorch's [N, rank] layout, not ONNX's: it is what GatherNDOp takes.
struct NonZeroOp {
  Register input;
  Register output;

  absl::StatusOr<Registers> Apply(const Context& context,
                                  const Registers& registers) const;
  std::string ToString() const;
};

struct GatherOp {
  Register data;
  Register indices;
  Register output;
  int64_t axis = 0;

  absl::StatusOr<Registers> Apply(const Context& context,
                                  const Registers& registers) const;
  std::string ToString() const;
};

struct GatherElementsOp {
  Register data;
  Register indices;
  Register output;
  int64_t axis = 0;

  absl::StatusOr<Registers> Apply(const Context& context,
                                  const Registers& registers) const;
  std::string ToString() const;
};

struct GatherNDOp {
  Register data;
  Register indices;
  Register output;
  int64_t batch_dims = 0;

  absl::StatusOr<Registers> Apply(const Context& context,
                                  const Registers& registers) const;
  std::string ToString() const;
};

struct CompressOp {
  Register data;
  Register condition;
  Register output;
  std::optional<int64_t> axis = std::nullopt;

  absl::StatusOr<Registers> Apply(const Context& context,
                                  const Registers& registers) const;
  std::string ToString() const;
};

// The output of a scatter is an updated copy, even if it has the data's name.
struct ScatterElementsOp {
  Register data;
  Register indices;
  Register updates;
  Register output;
  int64_t axis = 0;
  Reduction reduction = Reduction::kNone;

  absl::StatusOr<Registers> Apply(const Context& context,
                                  const Registers& registers) const;
  std::string ToString() const;
};

struct ScatterNDOp {
  Register data;
  Register indices;
  Register updates;
  Register output;
  Reduction reduction = Reduction::kNone;

  absl::StatusOr<Registers> Apply(const Context& context,
                                  const Registers& registers) const;
  std::string ToString() const;
};

// ONNX takes `k` as a tensor, and here it is a number. The two outputs must
// have different names.
struct TopKOp {
  Register input;
  Register values;
  Register indices;
  int64_t k = 1;
  int64_t axis = -1;
  bool largest = true;
  bool sorted = true;

  absl::StatusOr<Registers> Apply(const Context& context,
                                  const Registers& registers) const;
  std::string ToString() const;
};

// These two have ONNX's defaults, which are not those of the functions.
struct ArgMaxOp {
  Register input;
  Register output;
  int64_t axis = 0;
  bool keep_dims = true;
  bool select_last_index = false;

  absl::StatusOr<Registers> Apply(const Context& context,
                                  const Registers& registers) const;
  std::string ToString() const;
};

struct ArgMinOp {
  Register input;
  Register output;
  int64_t axis = 0;
  bool keep_dims = true;
  bool select_last_index = false;

  absl::StatusOr<Registers> Apply(const Context& context,
                                  const Registers& registers) const;
  std::string ToString() const;
};

// Any of the above. They all compare and print through it.
class Operation {
  using Variant = std::variant<NonZeroOp, GatherOp, GatherElementsOp,
                               GatherNDOp, CompressOp, ScatterElementsOp,
                               ScatterNDOp, TopKOp, ArgMaxOp, ArgMinOp>;

 public:
  template <typename Op,
            typename = std::enable_if_t<std::is_constructible_v<Variant, Op>>>
  // NOLINTNEXTLINE(google-explicit-constructor): each of them is an operation.
  Operation(Op op) : op_(std::move(op)) {}

  absl::StatusOr<Registers> Apply(const Context& context,
                                  const Registers& registers) const;

  // `"rows" = Gather("table", "ids", axis=0)`.
  std::string ToString() const;

 private:
  Variant op_;
};

bool operator==(const Operation& a, const Operation& b);
bool operator!=(const Operation& a, const Operation& b);
std::ostream& operator<<(std::ostream& out, const Operation& operation);

// Applies the operations in order. An error also says which one failed.
absl::StatusOr<Registers> ApplyAll(const Context& context,
                                   absl::Span<const Operation> operations,
                                   const Registers& registers);

}  // namespace pluck

#endif  // PLUCK_EVAL_OPERATIONS_H_
