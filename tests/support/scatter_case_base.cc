#include "pluck/tests/support/scatter_case_base.h"

#include <algorithm>
#include <optional>

#include "pluck/dispatch/tuning.h"
#include "pluck/tests/support/hosts.h"

namespace pluck::testing {

using E = ElementType;
using reference::Scattered;

ScatterCaseBase::ScatterCaseBase(const Draw& draw,
                                 absl::Span<const Context> contexts)
    : CaseBase(draw, contexts) {
  // Most faults are at the borders of tasks, so many cases force small tasks.
  if (!has_drawn_tuning_ || !draw_.OneIn(2)) return;
  story_ << "eager ";
  const bool stripes = draw_.OneIn(2);
  story_ << "stripes " << stripes << " ";
  for (Context& context : contexts_) context = Eager(context);
  if (stripes) Retune(&internal::Tuning::scatter_split_bytes, 0);
}

MLDataType ScatterCaseBase::TypeAndOptions() {
  if (!draw_.OneIn(3))
    options_.reduction = static_cast<Reduction>(draw_.Below(6));
  options_.include_self = !draw_.OneIn(5);
  if (draw_.OneIn(2)) options_.mode = static_cast<ScatterMode>(draw_.Below(4));
  story_ << "reduction " << static_cast<int>(options_.reduction) << " mode "
         << static_cast<int>(options_.mode) << " self "
         << options_.include_self;
  if (options_.reduction == Reduction::kNone && draw_.OneIn(6)) return AFloat();
  if (options_.reduction == Reduction::kNone || draw_.OneIn(16))
    return draw_.Type(true);
  const MLDataType type = TypeOf(static_cast<E>(draw_.Between(1, 16)));
  return reference::HasReduction(type, options_.reduction) ? type : AFloat();
}

Array ScatterCaseBase::Numbers(MLDataType type, const Dims& dims) {
  return options_.reduction == Reduction::kNone ? draw_.Data(type, dims)
                                                : draw_.Numbers(type, dims);
}

Array ScatterCaseBase::Indices(const Dims& dims, Dims sizes) {
  if (draw_.OneIn(4)) {
    const int64_t few = draw_.Between(1, 5);
    for (int64_t& size : sizes) size = std::min(size, few);
  }
  Array indices =
      draw_.Indices(dims, sizes, options_.mode != ScatterMode::kError);
  if (draw_.OneIn(6)) options_.padding_index = Padding(indices);
  return indices;
}

Array ScatterCaseBase::Updates(MLDataType type, Dims dims) {
  // No budget has limited the other dimensions of an empty shape.
  if (Product(dims) == 0) {
    for (int64_t& dim : dims) dim = dim > 4 ? 1 : dim;
  }
  if (draw_.OneIn(8)) dims.clear();
  if (draw_.OneIn(4)) {
    for (int64_t& dim : dims) dim = draw_.OneIn(2) ? 1 : dim;
    const auto rank = static_cast<int64_t>(dims.size());
    if (draw_.OneIn(2))
      dims.erase(dims.begin(), dims.begin() + draw_.Below(rank));
  }
  if (draw_.OneIn(16)) dims.insert(dims.begin(), 1);
  return Numbers(
      options_.reduction == Reduction::kNone ? MaybeConverted(type) : type,
      dims);
}

void ScatterCaseBase::ExpectResult(const TensorView& got,
                                   const Scattered& expected, int padding) {
  Expect(PaddingOf(got) == padding, "the padding bits");
  if (any_nan_) return ExpectSame(got, expected.array);
  ExpectEqual(expected.WithOurNaNs(Array::Read(got)), expected.array);
}

void ScatterCaseBase::CheckWriting(const Context& context, const Into& form,
                                   bool is_in_place, const Array& before,
                                   const Placement& placement,
                                   const absl::StatusOr<Scattered>& expected) {
  if (failed_) return;
  const Placed out(before, placement);
  const int padding = PaddingOf(out.view());
  ExpectStatus(form(context, out.mutable_view()), expected.status());
  Expect(out.SurroundingsIntact(), "the bytes around the output");
  if (expected.ok()) {
    ExpectResult(out.view(), *expected, is_in_place ? padding : 0);
  } else {
    Expect(PaddingOf(out.view()) == padding, "the padding bits");
    ExpectEqual(Array::Read(out.view()), before);
  }
  if (failed_) story_ << (is_in_place ? "\nin place" : "\ninto an output");
}

void ScatterCaseBase::CheckForms(const Array& data,
                                 const absl::StatusOr<Scattered>& expected,
                                 const absl::StatusOr<TensorShape>& inferred,
                                 const Forms& forms) {
  Expect(inferred.ok() && *inferred == TensorShape(data.dims),
         "the inferred shape");
  const Placement placement = PlaceOutput(data);
  const Array junk = draw_.Data(data.type, data.dims);
  std::optional<FlushToZero> flush;
  if (draw_.OneIn(4)) flush.emplace();
  for (const Context& context : contexts_) {
    if (failed_) return;
    const absl::StatusOr<Tensor> result = forms.allocating(context);
    ExpectStatus(result.status(), expected.status());
    if (!failed_ && expected.ok()) ExpectResult(*result, *expected, 0);
    did_work_ |= result.ok() && expected.ok() && !(expected->array == data);
    CheckWriting(context, forms.into, false, junk, placement, expected);
    CheckWriting(context, forms.in_place, true, data, placement, expected);
    if (failed_) TellContext(context);
  }
}

}  // namespace pluck::testing
