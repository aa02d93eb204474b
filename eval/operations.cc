#include "pluck/eval/operations.h"

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "pluck/base/status.h"
#include "pluck/kernels/arg_max.h"
#include "pluck/kernels/compress.h"
#include "pluck/kernels/gather.h"
#include "pluck/kernels/gather_elements.h"
#include "pluck/kernels/gather_nd.h"
#include "pluck/kernels/nonzero.h"
#include "pluck/kernels/scatter_elements.h"
#include "pluck/kernels/scatter_nd.h"
#include "pluck/kernels/top_k.h"

namespace pluck {
namespace {

// Escaped, so that different operations never print alike.
std::string Quoted(const Register& name) {
  return absl::StrCat("\"", absl::Utf8SafeCEscape(name.name()), "\"");
}

std::string Describe(const char* name, const Register& output,
                     const Register& a, const Register& b,
                     const char* attribute, std::optional<int64_t> value) {
  return absl::StrCat(
      Quoted(output), " = ", name, "(", Quoted(a), ", ", Quoted(b),
      value ? absl::StrCat(", ", attribute, "=", *value) : "", ")");
}

std::string NameOf(Reduction reduction) {
  switch (reduction) {
    case Reduction::kNone:
      return "none";
    case Reduction::kAdd:
      return "add";
    case Reduction::kMul:
      return "mul";
    case Reduction::kMin:
      return "min";
    case Reduction::kMax:
      return "max";
    case Reduction::kMean:
      return "mean";
  }
  return absl::StrCat(static_cast<int>(reduction));
}

template <typename Op>
std::string DescribeScatter(const char* name, const Op& op,
                            std::optional<int64_t> axis) {
  return absl::StrCat(Quoted(op.output), " = ", name, "(", Quoted(op.data),
                      ", ", Quoted(op.indices), ", ", Quoted(op.updates),
                      axis ? absl::StrCat(", axis=", *axis) : "",
                      ", reduction=", NameOf(op.reduction), ")");
}

template <typename Op>
std::string DescribeBest(const char* name, const Op& op) {
  return absl::StrCat(Quoted(op.output), " = ", name, "(", Quoted(op.input),
                      ", axis=", op.axis, ", keepdims=", op.keep_dims ? 1 : 0,
                      ", select_last_index=", op.select_last_index ? 1 : 0,
                      ")");
}

// Stores kernel(a, b) in the operation's output.
template <typename Op, typename Kernel>
absl::StatusOr<Registers> Run(const Op& op, const Registers& registers,
                              const Register& a, const Register& b,
                              const Kernel& kernel) {
  const auto run = [&]() -> absl::StatusOr<Tensor> {
    PLUCK_ASSIGN_OR_RETURN(const Tensor* first, registers.GetTensor(a));
    PLUCK_ASSIGN_OR_RETURN(const Tensor* second, registers.GetTensor(b));
    return kernel(first->view(), second->view());
  };
  absl::StatusOr<Tensor> result = run();
  if (!result.ok())
    return internal::WithErrorPrefix(op.ToString(), result.status());
  return registers.With(op.output, *std::move(result));
}

}  // namespace

absl::StatusOr<Registers> NonZeroOp::Apply(const Context& context,
                                           const Registers& registers) const {
  return Run(*this, registers, input, input,
             [&](const auto& x, const auto& /*again*/) {
               return NonZero(context, x, {Layout::kCountByRank});
             });
}

std::string NonZeroOp::ToString() const {
  return absl::StrCat(Quoted(output), " = NonZero(", Quoted(input),
                      ", layout=[N,rank])");
}

absl::StatusOr<Registers> GatherOp::Apply(const Context& context,
                                          const Registers& registers) const {
  return Run(*this, registers, data, indices,
             [&](const auto& a, const auto& b) {
               return Gather(context, a, b, axis);
             });
}

std::string GatherOp::ToString() const {
  return Describe("Gather", output, data, indices, "axis", axis);
}

absl::StatusOr<Registers> GatherElementsOp::Apply(
    const Context& context, const Registers& registers) const {
  return Run(*this, registers, data, indices,
             [&](const auto& a, const auto& b) {
               return GatherElements(context, a, b, axis);
             });
}

std::string GatherElementsOp::ToString() const {
  return Describe("GatherElements", output, data, indices, "axis", axis);
}

absl::StatusOr<Registers> GatherNDOp::Apply(const Context& context,
                                            const Registers& registers) const {
  return Run(*this, registers, data, indices,
             [&](const auto& a, const auto& b) {
               return GatherND(context, a, b, batch_dims);
             });
}

std::string GatherNDOp::ToString() const {
  return Describe("GatherND", output, data, indices, "batch_dims", batch_dims);
}

absl::StatusOr<Registers> CompressOp::Apply(const Context& context,
                                            const Registers& registers) const {
  return Run(*this, registers, data, condition,
             [&](const auto& a, const auto& b) {
               return Compress(context, a, b, axis);
             });
}

std::string CompressOp::ToString() const {
  return Describe("Compress", output, data, condition, "axis", axis);
}

absl::StatusOr<Registers> ScatterElementsOp::Apply(
    const Context& context, const Registers& registers) const {
  return Run(
      *this, registers, data, indices,
      [&](const auto& a, const auto& b) -> absl::StatusOr<Tensor> {
        PLUCK_ASSIGN_OR_RETURN(const Tensor* c, registers.GetTensor(updates));
        return ScatterElements(context, a, b, c->view(), axis, {reduction});
      });
}

std::string ScatterElementsOp::ToString() const {
  return DescribeScatter("ScatterElements", *this, axis);
}

absl::StatusOr<Registers> ScatterNDOp::Apply(const Context& context,
                                             const Registers& registers) const {
  return Run(*this, registers, data, indices,
             [&](const auto& a, const auto& b) -> absl::StatusOr<Tensor> {
               PLUCK_ASSIGN_OR_RETURN(const Tensor* c,
                                      registers.GetTensor(updates));
               return ScatterND(context, a, b, c->view(), {reduction});
             });
}

std::string ScatterNDOp::ToString() const {
  return DescribeScatter("ScatterND", *this, std::nullopt);
}

absl::StatusOr<Registers> TopKOp::Apply(const Context& context,
                                        const Registers& registers) const {
  const auto run = [&]() -> absl::StatusOr<Registers> {
    if (values.name() == indices.name())
      return internal::Invalid("the values and the indices have one register");
    PLUCK_ASSIGN_OR_RETURN(const Tensor* x, registers.GetTensor(input));
    PLUCK_ASSIGN_OR_RETURN(
        TopKResult top, TopK(context, x->view(), k, axis, {largest, sorted}));
    return registers.With(values, std::move(top.values))
        .With(indices, std::move(top.indices));
  };
  absl::StatusOr<Registers> result = run();
  if (result.ok()) return result;
  return internal::WithErrorPrefix(ToString(), result.status());
}

std::string TopKOp::ToString() const {
  return absl::StrCat(Quoted(values), ", ", Quoted(indices), " = TopK(",
                      Quoted(input), ", k=", k, ", axis=", axis,
                      ", largest=", largest ? 1 : 0,
                      ", sorted=", sorted ? 1 : 0, ")");
}

absl::StatusOr<Registers> ArgMaxOp::Apply(const Context& context,
                                          const Registers& registers) const {
  return Run(*this, registers, input, input,
             [&](const auto& x, const auto& /*again*/) {
               return ArgMax(context, x, axis, {keep_dims, select_last_index});
             });
}

std::string ArgMaxOp::ToString() const { return DescribeBest("ArgMax", *this); }

absl::StatusOr<Registers> ArgMinOp::Apply(const Context& context,
                                          const Registers& registers) const {
  return Run(*this, registers, input, input,
             [&](const auto& x, const auto& /*again*/) {
               return ArgMin(context, x, axis, {keep_dims, select_last_index});
             });
}

std::string ArgMinOp::ToString() const { return DescribeBest("ArgMin", *this); }

absl::StatusOr<Registers> Operation::Apply(const Context& context,
                                           const Registers& registers) const {
  return std::visit(
      [&](const auto& op) { return op.Apply(context, registers); }, op_);
}

std::string Operation::ToString() const {
  return std::visit([](const auto& op) { return op.ToString(); }, op_);
}

bool operator==(const Operation& a, const Operation& b) {
  return a.ToString() == b.ToString();
}

bool operator!=(const Operation& a, const Operation& b) { return !(a == b); }

std::ostream& operator<<(std::ostream& out, const Operation& operation) {
  return out << operation.ToString();
}

absl::StatusOr<Registers> ApplyAll(const Context& context,
                                   absl::Span<const Operation> operations,
                                   const Registers& registers) {
  absl::StatusOr<Registers> result = registers;
  for (size_t i = 0; i < operations.size(); ++i) {
    result = operations[i].Apply(context, *result);
    if (!result.ok())
      return internal::WithErrorPrefix(absl::StrCat("operation ", i),
                                       result.status());
  }
  return result;
}

}  // namespace pluck
