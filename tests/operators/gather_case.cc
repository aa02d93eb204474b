// Gather: its drawn case and its entry in the registry.

#include <algorithm>

#include "pluck/dispatch/tuning.h"
#include "pluck/kernels/gather.h"
#include "pluck/tests/operators/gather_reference.h"
#include "pluck/tests/support/case_base.h"
#include "pluck/tests/support/elements.h"

namespace pluck::testing {
namespace {

class GatherCase : public CaseBase {
 public:
  using CaseBase::CaseBase;

  void Run() {
    if (draw_.OneIn(8)) return CheckArbitraryArguments(CallAndInfer);
    // Most strategies are for many picks of narrow rows, which are otherwise
    // rare.
    const bool narrow = draw_.OneIn(3);
    const bool plans = narrow && has_drawn_tuning_ && draw_.OneIn(2);
    if (plans) AllowTheLoopsForNarrowRows();
    const MLDataType type = draw_.OneIn(8) ? AFloat()
                            : narrow       ? draw_.LaneType()
                                           : draw_.Type(true);
    // A narrow case takes at least 20 picks from each slab, so it gets fewer
    // slabs.
    const int64_t budget = std::min(Budget(type), narrow ? 300'000 : INT64_MAX);
    Array data =
        draw_.Data(type, draw_.Shape(draw_.Between(1, narrow ? 2 : 4), budget));
    const auto rank = static_cast<int64_t>(data.dims.size());
    const int64_t axis = narrow ? rank - 1 : draw_.Below(rank);
    GatherOptions options;
    if (draw_.OneIn(4)) options.batch_dims = draw_.Below(axis + 1);
    if (draw_.OneIn(3)) options.mode = static_cast<IndexMode>(draw_.Below(4));
    // The indices repeat for each batch, even if the rows are empty.
    const int64_t others =
        std::max(Product(data.dims, 0, axis) * Product(data.dims, axis + 1),
                 Product(data.dims, 0, options.batch_dims));
    Dims dims =
        draw_.Shape(draw_.Below(3),
                    3 + std::max<int64_t>(budget, Budget(type)) / (others + 1));
    if (narrow)
      dims = {draw_.Between(20, 20 + draw_.Scaled(20000) / (others + 20))};
    dims.insert(dims.begin(), data.dims.begin(),
                data.dims.begin() + options.batch_dims);
    if (options.mode == IndexMode::kFill && draw_.OneIn(8)) {
      data.dims[axis] = 0;
      data.bytes.clear();
    }
    Array indices = draw_.Indices(dims, {data.dims[axis]},
                                  options.mode != IndexMode::kError);
    if (draw_.OneIn(6)) options.padding_index = Padding(indices);
    const Placed d = Place(data), i = Place(indices);
    options.result_type = MaybeConverted(type);
    const Array fill = draw_.Data(options.result_type, {});
    const Placed f(fill);
    if ((options.mode == IndexMode::kFill || options.padding_index) &&
        draw_.OneIn(2))
      options.fill = f.view();
    const int64_t given = Spell(axis, rank);
    story_ << "batch_dims " << options.batch_dims << " mode "
           << static_cast<int>(options.mode);
    Check(
        reference::Gather(reference::Converted(data, options.result_type),
                          indices, axis, options.batch_dims, options.mode,
                          options.fill ? &fill : nullptr,
                          options.padding_index),
        InferGatherShape(data.dims, dims, given, options),
        [&](const Context& c) {
          return Gather(c, d.view(), i.view(), given, options);
        },
        [&](const Context& c, const auto& out) {
          return GatherInto(c, d.view(), i.view(), given, out, options);
        });
  }

 private:
  // These loops need several keys at once, which a drawn tuning seldom has.
  void AllowTheLoopsForNarrowRows() {
    using internal::Tuning;
    story_ << "narrow loops ";
    Retune(&Tuning::tiny_bytes, 0);
    Retune(&Tuning::lookup_min_picks, 16);
    Retune(&Tuning::permute_min_slabs, 1);
    Retune(&Tuning::register_parts, 16);
  }

  static CallAndShape CallAndInfer(const Context& c, const TensorView& data,
                                   const TensorView& selector, int64_t axis,
                                   int64_t batch_dims) {
    return {
        Gather(c, data, selector, axis, {batch_dims}),
        InferGatherShape(data.shape(), selector.shape(), axis, {batch_dims})};
  }
};

absl::StatusOr<Tensor> CallGather(const Context& c, const TensorView& data,
                                  const TensorView& selector) {
  return Gather(c, data, selector);
}

const Registration kGather({"Gather", DrawAndCheck<GatherCase>, CallGather});

}  // namespace
}  // namespace pluck::testing
