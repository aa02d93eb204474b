#include "pluck/tests/support/scatter_cases.h"

#include <algorithm>
#include <functional>
#include <optional>

#include "pluck/dispatch/access.h"
#include "pluck/kernels/masked_scatter.h"
#include "pluck/kernels/scatter.h"
#include "pluck/kernels/scatter_elements.h"
#include "pluck/kernels/scatter_nd.h"
#include "pluck/tests/support/case_base.h"
#include "pluck/tests/support/hosts.h"
#include "pluck/tests/support/scatter_reference.h"

namespace pluck::testing {
namespace {

using E = ElementType;
using reference::Scattered;

// One call in its three forms.
struct Forms {
  using Writing =
      std::function<absl::Status(const Context&, const MutableTensorView&)>;

  std::function<absl::StatusOr<Tensor>(const Context&)> allocating;
  Writing into;
  Writing in_place;
};

class ScatterCase : public CaseBase {
 public:
  ScatterCase(absl::Span<const uint8_t> bytes,
              absl::Span<const Context> contexts)
      : CaseBase(bytes, contexts) {
    // Most that can go wrong is between tasks, which are otherwise rare.
    if (!draw_.OneIn(2)) return;
    story_ << "eager ";
    const bool stripes = draw_.OneIn(2);
    const bool partitions = stripes && draw_.OneIn(2);
    story_ << "stripes " << stripes << " partitions " << partitions << " ";
    for (Context& context : contexts_) {
      internal::Tuning tuning = internal::Access::TuningOf(Eager(context));
      if (stripes) tuning.scatter_split_bytes = 0;
      if (partitions) tuning.scatter_filter_tasks = 1;
      context = internal::Access::WithTuning(context, tuning);
    }
  }

  void Scatter() {
    // One table and many picks, which tasks cannot simply divide.
    const bool crowded = draw_.OneIn(2);
    const MLDataType type = TypeAndOptions();
    const int64_t budget = Budget(type);
    Array data =
        Numbers(type, draw_.Shape(draw_.Between(1, crowded ? 2 : 4), budget));
    const auto rank = static_cast<int64_t>(data.dims.size());
    const int64_t axis = crowded ? 0 : draw_.Below(rank);
    const int64_t others =
        Product(data.dims, 0, axis) * Product(data.dims, axis + 1);
    Dims dims = draw_.Shape(draw_.Below(3),
                            3 + std::max(budget, Budget(type)) / (others + 1));
    if (crowded) dims = {draw_.Between(2, 3 + 6000 / (others + 1))};
    Array indices = Indices(dims, {data.dims[axis]});
    Array updates =
        Updates(type, reference::ScatterUpdateShape(data.dims, dims, axis));
    const Placed d = Place(data), i = Place(indices), u = Place(updates);
    const int64_t given = Spell(axis, rank);
    Check(data, reference::Scatter(data, indices, updates, axis, options_),
          InferScatterShape(data.dims, dims, updates.dims, given),
          {[&](const Context& c) {
             return pluck::Scatter(c, d.view(), i.view(), u.view(), given,
                                   options_);
           },
           [&](const Context& c, const auto& out) {
             return ScatterInto(c, d.view(), i.view(), u.view(), given, out,
                                options_);
           },
           [&](const Context& c, const auto& out) {
             return ScatterInPlace(c, out, i.view(), u.view(), given, options_);
           }});
  }

  void ScatterElements() {
    const MLDataType type = TypeAndOptions();
    Array data = Numbers(type, draw_.Shape(draw_.Between(1, 4), Budget(type)));
    const auto rank = static_cast<int64_t>(data.dims.size());
    const int64_t axis = draw_.Below(rank);
    Dims dims = data.dims;
    for (int64_t& dim : dims) dim -= draw_.OneIn(4) ? draw_.Below(dim + 1) : 0;
    dims[axis] = 1;
    dims[axis] = draw_.Below(draw_.OneIn(4) ? 3 + 5000 / (Product(dims) + 1)
                                            : 2 * data.dims[axis] + 3);
    Array indices = Indices(dims, {data.dims[axis]});
    Array updates = Updates(type, dims);
    const Placed d = Place(data), i = Place(indices), u = Place(updates);
    const int64_t given = Spell(axis, rank);
    Check(data,
          reference::ScatterElements(data, indices, updates, axis, options_),
          InferScatterElementsShape(data.dims, dims, updates.dims, given),
          {[&](const Context& c) {
             return pluck::ScatterElements(c, d.view(), i.view(), u.view(),
                                           given, options_);
           },
           [&](const Context& c, const auto& out) {
             return ScatterElementsInto(c, d.view(), i.view(), u.view(), given,
                                        out, options_);
           },
           [&](const Context& c, const auto& out) {
             return ScatterElementsInPlace(c, out, i.view(), u.view(), given,
                                           options_);
           }});
  }

  void ScatterND() {
    const MLDataType type = TypeAndOptions();
    const int64_t budget = Budget(type);
    Array data = Numbers(type, draw_.Shape(draw_.Between(1, 6), budget));
    const int64_t depth =
        draw_.Between(1, static_cast<int64_t>(data.dims.size()));
    Dims dims =
        draw_.Shape(draw_.Below(3), 3 + std::max(budget, Budget(type)) /
                                            (Product(data.dims, depth) + 1));
    dims.push_back(depth);
    Array indices =
        Indices(dims, Dims(data.dims.begin(), data.dims.begin() + depth));
    Array updates =
        Updates(type, reference::ScatterNDUpdateShape(data.dims, dims));
    const Placed d = Place(data), i = Place(indices), u = Place(updates);
    Check(data, reference::ScatterND(data, indices, updates, options_),
          InferScatterNDShape(data.dims, dims, updates.dims),
          {[&](const Context& c) {
             return pluck::ScatterND(c, d.view(), i.view(), u.view(), options_);
           },
           [&](const Context& c, const auto& out) {
             return ScatterNDInto(c, d.view(), i.view(), u.view(), out,
                                  options_);
           },
           [&](const Context& c, const auto& out) {
             return ScatterNDInPlace(c, out, i.view(), u.view(), options_);
           }});
  }

  void MaskedScatter() {
    const MLDataType type = draw_.Type(true);
    Array data =
        draw_.Data(type, draw_.Shape(draw_.Between(1, 4), Budget(type)));
    Dims dims = data.dims;
    if (draw_.OneIn(2))
      dims.resize(draw_.Between(1, static_cast<int64_t>(dims.size())));
    Array mask = draw_.Mask(draw_.Type(false), dims);
    const Placed d = Place(data), m = Place(mask);
    Dims shape = reference::MaskedScatterValueShape(data.dims, mask);
    if (draw_.OneIn(12)) shape[0] += shape[0] == 0 || draw_.OneIn(2) ? 2 : -1;
    Array values = Updates(type, shape);
    const Placed v = Place(values);
    const bool by_scan = draw_.OneIn(2);
    story_ << "by scan " << by_scan;
    const auto with_mask = [&](const Context& c, const auto& call) {
      return by_scan ? call(*ScanNonZero(c, m.view())) : call(m.view());
    };
    Check(data, reference::MaskedScatter(data, mask, values),
          InferMaskedScatterShape(data.dims, dims, values.dims),
          {[&](const Context& c) {
             return with_mask(c, [&](const auto& hits) {
               return pluck::MaskedScatter(c, d.view(), hits, v.view());
             });
           },
           [&](const Context& c, const auto& out) {
             return with_mask(c, [&](const auto& hits) {
               return MaskedScatterInto(c, d.view(), hits, v.view(), out);
             });
           },
           [&](const Context& c, const auto& out) {
             return with_mask(c, [&](const auto& hits) {
               return MaskedScatterInPlace(c, out, hits, v.view());
             });
           }});
  }

 private:
  // Seldom a reduction that the type lacks.
  MLDataType TypeAndOptions() {
    if (!draw_.OneIn(3))
      options_.reduction = static_cast<Reduction>(draw_.Below(5));
    if (draw_.OneIn(2))
      options_.mode = static_cast<ScatterMode>(draw_.Below(4));
    story_ << "reduction " << static_cast<int>(options_.reduction) << " mode "
           << static_cast<int>(options_.mode);
    if (options_.reduction == Reduction::kNone || draw_.OneIn(16))
      return draw_.Type(true);
    const MLDataType type = TypeOf(static_cast<E>(draw_.Between(1, 16)));
    return reference::HasReduction(type, options_.reduction)
               ? type
               : TypeOf(draw_.OneOf({E::kFloat, E::kFloat16, E::kBFloat16}));
  }

  Array Numbers(MLDataType type, const Dims& dims) {
    return options_.reduction == Reduction::kNone ? draw_.Data(type, dims)
                                                  : draw_.Numbers(type, dims);
  }

  // Sometimes all among the first few.
  Array Indices(const Dims& dims, Dims sizes) {
    if (draw_.OneIn(4)) {
      const int64_t few = draw_.Between(1, 5);
      for (int64_t& size : sizes) size = std::min(size, few);
    }
    Array indices =
        draw_.Indices(dims, sizes, options_.mode != ScatterMode::kError);
    if (draw_.OneIn(6)) options_.padding_index = Padding(indices);
    return indices;
  }

  // Of a shape that can be broadcast to `dims`.
  Array Updates(MLDataType type, Dims dims) {
    // An empty shape's other dimensions have kept to no budget.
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
    return Numbers(type, dims);
  }

  void ExpectResult(const TensorView& got, const Scattered& expected,
                    int padding) {
    Expect(PaddingOf(got) == padding, "the padding bits");
    ExpectEqual(expected.WithOurNaNs(Array::Read(got)), expected.array);
  }

  // An error must leave `before` as it was.
  void CheckWriting(const Context& context, const Forms::Writing& form,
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

  void Check(const Array& data, const absl::StatusOr<Scattered>& expected,
             const absl::StatusOr<TensorShape>& inferred, const Forms& forms) {
    Expect(inferred.ok() && *inferred == TensorShape(data.dims),
           "the inferred shape");
    const Placement placement = draw_.Contiguous();
    const Array junk = draw_.Data(data.type, data.dims);
    std::optional<FlushToZero> flush;
    if (draw_.OneIn(4)) flush.emplace();
    for (const Context& context : contexts_) {
      if (failed_) return;
      const absl::StatusOr<Tensor> result = forms.allocating(context);
      ExpectStatus(result.status(), expected.status());
      if (!failed_ && expected.ok()) ExpectResult(*result, *expected, 0);
      CheckWriting(context, forms.into, false, junk, placement, expected);
      CheckWriting(context, forms.in_place, true, data, placement, expected);
      if (failed_) TellContext(context);
    }
  }

  ScatterOptions options_;
};

}  // namespace

std::string CheckScatterCase(Operator op, absl::Span<const uint8_t> bytes,
                             absl::Span<const Context> contexts) {
  static constexpr void (ScatterCase::*kRuns[])() = {
      &ScatterCase::Scatter, &ScatterCase::ScatterElements,
      &ScatterCase::ScatterND, &ScatterCase::MaskedScatter};
  ScatterCase one(bytes, contexts);
  (one.*kRuns[static_cast<int>(op) - static_cast<int>(Operator::kScatter)])();
  return one.Outcome();
}

}  // namespace pluck::testing
