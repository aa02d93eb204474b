// Scatter with weights or picked updates: its drawn case and its entry in the
// registry.

#include <algorithm>
#include <optional>

#include "pluck/kernels/scatter.h"
#include "pluck/tests/operators/gather_reference.h"
#include "pluck/tests/operators/scatter_reference.h"
#include "pluck/tests/support/elements.h"
#include "pluck/tests/support/scatter_case_base.h"

namespace pluck::testing {
namespace {

class ScatterWithExtrasCase : public ScatterCaseBase {
 public:
  using ScatterCaseBase::ScatterCaseBase;

  void Run() {
    const bool has_weights = !draw_.OneIn(3);
    const bool picks = !has_weights || !draw_.OneIn(4);
    // Plain tensors reach the direct loops.
    is_plain_ = draw_.OneIn(2);
    const MLDataType type = has_weights ? WeightedType() : PickedType();
    const Array data = Numbers(
        type, draw_.Shape(draw_.Between(1, is_plain_ ? 2 : 3), Budget(type)));
    const int64_t axis =
        is_plain_ ? 0 : draw_.Below(static_cast<int64_t>(data.dims.size()));
    const int64_t others =
        Product(data.dims, 0, axis) * Product(data.dims, axis + 1);
    const int64_t most =
        3 + draw_.Scaled(draw_.OneOf({100, 12000})) / (others + 1);
    const Dims dims = is_plain_ ? Dims{draw_.Between(1, most)}
                                : draw_.Shape(draw_.Below(3), most);
    const Dims shape = reference::ScatterUpdateShape(data.dims, dims, axis);
    Array indices = IndicesInto(dims, data.dims[axis]);
    const Placed i = Put(indices);

    Array updates = picks ? Numbers(type, SourceDims(data.dims, axis, most))
                          : Updates(type, shape);
    const Placed u = Put(updates);
    Array sources = picks ? SourcesInto(indices, updates.dims[axis])
                          : Array(indices.type, {});
    const Placed s = Put(sources);
    Array weights =
        Numbers(type, !has_weights || draw_.OneIn(8) ? Dims() : dims);
    const Placed w = Put(weights);
    if (picks) options_.update_indices = s.view();
    if (has_weights) options_.weights = w.view();

    absl::StatusOr<Array> given =
        picks ? reference::Gather(updates, sources, axis) : updates;
    if (given.ok() && has_weights) {
      weights.dims.resize(weights.dims.size() + data.dims.size() - axis - 1, 1);
      given = reference::Weighted(*given, shape, weights);
    }
    const Placed d(data);
    CheckForms(
        data,
        given.ok() ? reference::Scatter(data, indices, *given, axis, options_)
                   : given.status(),
        InferScatterShape(data.dims, dims, shape, axis),
        {[&](const Context& c) {
           return Scatter(c, d.view(), i.view(), u.view(), axis, options_);
         },
         [&](const Context& c, const auto& out) {
           return ScatterInto(c, d.view(), i.view(), u.view(), axis, out,
                              options_);
         },
         [&](const Context& c, const auto& out) {
           return ScatterInPlace(c, out, i.view(), u.view(), axis, options_);
         }});
  }

 private:
  Placed Put(Array& array) {
    if (!is_plain_) return Place(array);
    story_ << "\n" << array << "\n";
    return Placed(array);
  }

  MLDataType WeightedType() {
    using E = ElementType;
    if (!is_plain_) TypeAndOptions();
    options_.reduction = Reduction::kAdd;
    return TypeOf(draw_.OneOf({E::kFloat, E::kFloat, E::kFloat, E::kDouble,
                               E::kFloat16, E::kBFloat16, E::kInt8, E::kUInt16,
                               E::kInt32, E::kInt64}));
  }

  MLDataType PickedType() {
    const MLDataType type = TypeAndOptions();
    return type->BitWidth() >= 8 &&
                   reference::HasReduction(type, options_.reduction)
               ? type
               : AFloat();
  }

  Dims SourceDims(Dims dims, int64_t axis, int64_t most) {
    if (Product(dims) == 0 || (!is_plain_ && draw_.OneIn(6))) {
      for (int64_t& dim : dims) dim = dim > 4 || draw_.OneIn(2) ? 1 : dim;
    }
    dims[axis] = draw_.OneIn(30) ? 0 : draw_.Between(1, most);
    return dims;
  }

  // Plain indices are int64 or int32.
  Array AsPlain(const Array& drawn, MLDataType type) const {
    if (!is_plain_) return drawn;
    Array plain(type, drawn.dims);
    for (int64_t k = 0, size = drawn.size(); k < size; ++k) {
      const auto value = static_cast<int64_t>(*reference::ToInteger(drawn, k));
      std::memcpy(plain.at(k), &value, plain.width);
    }
    return plain;
  }

  Array IndicesInto(const Dims& dims, int64_t size) {
    return AsPlain(
        Indices(dims, {size}),
        TypeOf(draw_.OneIn(3) ? ElementType::kInt32 : ElementType::kInt64));
  }

  Array SourcesInto(const Array& indices, int64_t size) {
    return AsPlain(draw_.Indices(indices.dims, {size}), indices.type);
  }

  bool is_plain_ = false;
};

absl::StatusOr<Tensor> CallScatterWithExtras(const Context& c,
                                             const TensorView& data,
                                             const TensorView& selector) {
  ScatterOptions options = {Reduction::kMean};
  options.include_self = false;
  options.update_indices = selector;
  const absl::StatusOr<Tensor> means =
      Scatter(c, data, selector, data, 0, options);
  if (!means.ok()) return means.status();
  options.reduction = Reduction::kAdd;
  options.weights = data;
  return Scatter(c, *means, selector, data, 0, options);
}

const Registration kScatterWithExtras({"ScatterWithExtras",
                                       DrawAndCheck<ScatterWithExtrasCase>,
                                       CallScatterWithExtras, 64 << 10});

}  // namespace
}  // namespace pluck::testing
