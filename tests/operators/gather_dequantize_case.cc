// GatherDequantize: its drawn case and its entry in the registry.

#include "pluck/kernels/gather_dequantize.h"
#include "pluck/tests/operators/gather_reference.h"
#include "pluck/tests/support/dequantized.h"
#include "pluck/tests/support/drawn_table.h"
#include "pluck/tests/support/elements.h"
#include "pluck/tests/support/table_case_base.h"

namespace pluck::testing {
namespace {

class GatherDequantizeCase : public TableCaseBase {
 public:
  using TableCaseBase::TableCaseBase;

  void Run() {
    const DrawnTable drawn(draw_, rows_, width_, story_);
    ExpectStatus(drawn.table().status(), absl::OkStatus());
    if (failed_) return;
    const QuantizedTable& table = *drawn.table();
    GatherDequantizeOptions options = {
        AFloat(), draw_.OneIn(2) ? static_cast<IndexMode>(draw_.Below(4))
                                 : IndexMode::kError};
    story_ << "mode " << static_cast<int>(options.mode);
    Array indices = draw_.Indices(draw_.Shape(draw_.Below(4), 3 + budget_),
                                  {rows_}, options.mode != IndexMode::kError);
    if (!drawn.prunes() && draw_.OneIn(4))
      options.padding_index = Padding(indices);
    const Placed i = Place(indices);
    Check(
        reference::Gather(
            reference::Converted(drawn.floats(), options.result_type), indices,
            0, 0, options.mode, nullptr,
            drawn.prunes() ? -1 : options.padding_index),
        InferGatherDequantizeShape(table.shape(), indices.dims),
        [&](const Context& c) {
          return GatherDequantize(c, table, i.view(), options);
        },
        [&](const Context& c, const auto& out) {
          return GatherDequantizeInto(c, table, i.view(), out, options);
        });
  }
};

absl::StatusOr<Tensor> CallGatherDequantize(const Context& c,
                                            const TensorView& data,
                                            const TensorView& selector) {
  // Each int64 is a row of eight 4-bit codes, a scale and a bias.
  const auto table = QuantizedTable::FromFusedRows(
      {static_cast<const uint8_t*>(data.data()), {data.size(), 8}}, 4);
  if (!table.ok()) return table.status();
  return GatherDequantize(c, *table, selector);
}

const Registration kGatherDequantize({"GatherDequantize",
                                      DrawAndCheck<GatherDequantizeCase>,
                                      CallGatherDequantize,
                                      /*tiny_stack_bytes=*/40 << 10});

}  // namespace
}  // namespace pluck::testing
