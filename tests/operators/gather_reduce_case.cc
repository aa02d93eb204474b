// GatherReduce: its drawn case and its entry in the registry.

#include <algorithm>
#include <deque>
#include <optional>
#include <random>

#include "pluck/kernels/gather_reduce.h"
#include "pluck/tests/operators/gather_reduce_reference.h"
#include "pluck/tests/support/arithmetic.h"
#include "pluck/tests/support/drawn_table.h"
#include "pluck/tests/support/table_case_base.h"

namespace pluck::testing {
namespace {

using E = ElementType;

class GatherReduceCase : public TableCaseBase {
 public:
  using TableCaseBase::TableCaseBase;

  void Run() {
    if (draw_.OneIn(3)) {
      const DrawnTable drawn(draw_, rows_, width_, story_);
      ExpectStatus(drawn.table().status(), absl::OkStatus());
      prunes_ = drawn.prunes();
      if (!failed_) Reduce(*drawn.table(), drawn.floats());
      return;
    }
    Dims dims = {rows_, width_};
    if (draw_.OneIn(4)) {
      dims = draw_.Shape(draw_.Below(4), width_ + 1);
      dims.insert(dims.begin(), rows_);
    }
    Array data = draw_.Numbers(
        TypeOf(draw_.OneOf({E::kFloat, E::kFloat, E::kFloat16, E::kBFloat16,
                            E::kDouble, E::kInt32, E::kInt64})),
        dims);
    Shrink(data);
    const Placed placed = Place(data);
    Reduce(placed.view(), data);
  }

 private:
  // Most sums of arbitrary int32 overflow, so most cases get smaller numbers.
  void Shrink(Array& numbers) {
    if (numbers.type != TypeOf(E::kInt32)) return;
    const int shift = draw_.OneOf({22, 22, 22, 8, 0});
    for (int64_t i = 0; i < numbers.size(); ++i)
      reference::Store(reference::Load<int32_t>(numbers.at(i)) >> shift,
                       numbers.at(i));
  }

  // Some bags are empty, and sometimes most.
  Array Offsets(int64_t picks) {
    Dims offsets(picks == 0 && draw_.OneIn(2)
                     ? 1
                     : 2 + draw_.Below(draw_.OneOf<int64_t>(
                               {1, 5, 1 + budget_ / 8, 1 + budget_})));
    std::minstd_rand random(1 + draw_.Below(256));
    for (int64_t& offset : offsets)
      offset = static_cast<int64_t>(random()) % (picks + 1);
    std::sort(offsets.begin(), offsets.end());
    offsets.front() = 0;
    offsets.back() = picks;
    Array array(TypeOf(draw_.OneOf({E::kInt64, E::kInt32,
                                    picks < 256 ? E::kUInt8 : E::kUInt64})),
                {static_cast<int64_t>(offsets.size())});
    for (int64_t i = 0; i < array.size(); ++i)
      std::memcpy(array.at(i), &offsets[i], array.width);
    return array;
  }

  reference::Bags DrawBags(const Array& data, bool totals_float32) {
    reference::Bags bags;
    bags.reduction =
        static_cast<BagReduction>(draw_.OneIn(2) ? draw_.Below(4) : 0);
    const E type = data.type->element_type();
    if (bags.reduction == BagReduction::kMean &&
        (type == E::kInt32 || type == E::kInt64))
      bags.reduction = BagReduction::kSum;
    const int64_t form = draw_.Below(5);
    Dims picks = {rows_};
    if (form != 4) {
      picks = draw_.Shape(form < 2 ? 1 : draw_.Between(1, 3), 3 + budget_);
      bags.indices = draw_.Indices(picks, {rows_});
      if (draw_.OneIn(3))
        bags.padding_index = prunes_ ? -1 : Padding(*bags.indices);
    }
    if (form < 2 || form == 4) bags.offsets = Offsets(picks[0]);
    if (bags.reduction == BagReduction::kSum && draw_.OneIn(3))
      bags.weights =
          draw_.Numbers(totals_float32 ? AFloat() : data.type, picks);
    if (bags.weights) Shrink(*bags.weights);
    story_ << "reduction " << static_cast<int>(bags.reduction);
    if (bags.padding_index) story_ << " padding " << *bags.padding_index;
    return bags;
  }

  // `data` has the elements of `source`, a TensorView or a QuantizedTable.
  template <typename Source>
  void Reduce(const Source& source, const Array& data) {
    const E type = data.type->element_type();
    const bool totals_float32 = type == E::kFloat || data.width == 2;
    reference::Bags bags = DrawBags(data, totals_float32);
    std::optional<TensorView> indices, offsets;
    GatherReduceOptions options = {bags.reduction, std::nullopt,
                                   bags.padding_index};
    if (prunes_ && !bags.padding_index) {
      bags.padding_index = -1;
      bags.counts_padding = true;
    }
    if (totals_float32 && draw_.OneIn(3)) options.result_type = AFloat();
    if (type == E::kInt32 && draw_.OneIn(2))
      options.result_type = TypeOf(E::kInt64);
    if (bags.indices) indices = Keep(*bags.indices, draw_.Any(*bags.indices));
    if (bags.weights)
      options.weights = Keep(*bags.weights, draw_.Any(*bags.weights));
    if (bags.offsets) {
      Placement placement = draw_.Contiguous();
      if (draw_.OneIn(4)) placement.strides = {draw_.OneOf({2, -1})};
      offsets = Keep(*bags.offsets, placement);
    }
    const auto shape_of = [](const std::optional<TensorView>& view) {
      return view ? std::optional(view->shape()) : std::nullopt;
    };
    Check(
        reference::GatherReduce(
            data, bags,
            options.result_type != nullptr ? options.result_type : data.type),
        InferGatherReduceShape(source.shape(), shape_of(indices),
                               shape_of(offsets)),
        [&](const Context& c) {
          return GatherReduce(c, source, indices, offsets, options);
        },
        [&](const Context& c, const auto& out) {
          return GatherReduceInto(c, source, indices, offsets, out, options);
        });
  }

  TensorView Keep(const Array& array, const Placement& placement) {
    story_ << "\n"
           << array << " strides " << TensorShape(placement.strides) << "\n";
    return kept_.emplace_back(array, placement).view();
  }

  bool prunes_ = false;
  std::deque<Placed> kept_;
};

absl::StatusOr<Tensor> CallGatherReduce(const Context& c,
                                        const TensorView& data,
                                        const TensorView& selector) {
  return GatherReduce(c, data, AsRows(selector, 2));
}

const Registration kGatherReduce({"GatherReduce",
                                  DrawAndCheck<GatherReduceCase>,
                                  CallGatherReduce,
                                  /*tiny_stack_bytes=*/40 << 10});

}  // namespace
}  // namespace pluck::testing
