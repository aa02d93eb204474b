// The examples of docs/operators.md, with their answers checked.

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <vector>

#include "pluck/kernels/arg_max.h"
#include "pluck/kernels/bin_count.h"
#include "pluck/kernels/boolean_mask.h"
#include "pluck/kernels/compress.h"
#include "pluck/kernels/count_along.h"
#include "pluck/kernels/gather.h"
#include "pluck/kernels/gather_dequantize.h"
#include "pluck/kernels/gather_elements.h"
#include "pluck/kernels/gather_nd.h"
#include "pluck/kernels/gather_reduce.h"
#include "pluck/kernels/group_indices.h"
#include "pluck/kernels/masked_scatter.h"
#include "pluck/kernels/nonzero.h"
#include "pluck/kernels/scatter.h"
#include "pluck/kernels/scatter_elements.h"
#include "pluck/kernels/scatter_nd.h"
#include "pluck/kernels/top_k.h"
#include "pluck/kernels/unique.h"
#include "pluck/kernels/where.h"

namespace {

using namespace pluck;  // NOLINT(google-build-using-namespace)

// Ends the program unless the tensor has these elements, in row-major order.
void Expect(const Tensor& tensor, const std::vector<double>& answer) {
  const auto matches = [&](const auto& values) {
    return values.ok() && std::equal(values->begin(), values->end(),
                                     answer.begin(), answer.end());
  };
  if (matches(tensor.As<float>()) || matches(tensor.As<int64_t>())) return;
  std::cerr << "The result of shape " << tensor.shape()
            << " is not the answer.\n";
  std::exit(1);
}

void Expect(const absl::StatusOr<Tensor>& result,
            const std::vector<double>& answer) {
  Expect(result.value(), answer);
}

}  // namespace

int main() {
  const Context context;
  const float values[] = {0, 1, 10, 11, 20, 21};
  const TensorView table(values, {3, 2});
  {
    const int64_t ids[] = {2, 0};
    Expect(Gather(context, table, {ids, {2}}), {20, 21, 0, 1});
  }
  {
    const int64_t columns[] = {1, 0, 1};
    Expect(GatherElements(context, table, {columns, {3, 1}}, /*axis=*/1),
           {1, 10, 21});
  }
  {
    const int64_t points[] = {2, 1, 1, 0};
    Expect(GatherND(context, table, {points, {2, 2}}), {21, 10});
  }
  {
    const int64_t ids[] = {0, 2, 1}, offsets[] = {0, 2, 3};
    Expect(GatherReduce(context, table, TensorView(ids, {3}),
                        TensorView(offsets, {3})),
           {20, 22, 10, 11});
  }
  {
    const uint8_t codes[] = {8, 10, 9, 12};
    const float scales[] = {1, 0.5};
    BlockFormat format;
    format.bits = 8;
    format.block_size = 16;
    const auto quantized = QuantizedTable::FromBlocks(
        {codes, {2, 2}}, {scales, {2, 1}}, /*zero_point=*/8, format);
    const int64_t ids[] = {1};
    Expect(GatherDequantize(context, *quantized, {ids, {1}}), {0.5, 2});
  }
  {
    const bool mask[] = {false, true, true, false};
    Expect(NonZero(context, {mask, {2, 2}}), {0, 1, 1, 0});
  }
  { Expect(CountNonZeroAlong(context, table, /*axes=*/{0}), {2, 3}); }
  {
    const bool keep[] = {false, true};
    Expect(Compress(context, table, {keep, {2}}, /*axis=*/1), {1, 11, 21});
  }
  {
    const bool keep[] = {true, false, true};
    Expect(BooleanMask(context, table, {keep, {3}}), {0, 1, 20, 21});
  }
  {
    const Comparison above_10 = {CompareOp::kGreater, 10};
    Expect(CompressWhere(context, table, above_10), {11, 20, 21});
    Expect(FindWhere(context, table, above_10, {Layout::kFlat}), {3, 4, 5});
  }
  {
    const int64_t ids[] = {2, 2};
    const float updates[] = {1, 2, 3, 4};
    ScatterOptions add;
    add.reduction = Reduction::kAdd;
    Expect(Scatter(context, table, {ids, {2}}, {updates, {2, 2}}, 0, add),
           {0, 1, 10, 11, 24, 27});
  }
  {
    const int64_t columns[] = {1, 0, 1};
    const float updates[] = {7, 8, 9};
    Expect(ScatterElements(context, table, {columns, {3, 1}}, {updates, {3, 1}},
                           /*axis=*/1),
           {0, 7, 8, 11, 20, 9});
  }
  {
    const int64_t points[] = {2, 1, 1, 0};
    const float updates[] = {7, 8};
    Expect(ScatterND(context, table, {points, {2, 2}}, {updates, {2}}),
           {0, 1, 8, 11, 20, 7});
  }
  {
    const bool mask[] = {false, true, false};
    const float fill = -1;
    Expect(MaskedScatter(context, table, {mask, {3}}, {&fill, {}}),
           {0, 1, -1, -1, 20, 21});
  }
  {
    const float logits[] = {1, 9, 3, 9};
    const auto top = TopK(context, {logits, {4}}, /*k=*/3);
    Expect(top->values, {9, 9, 3});
    Expect(top->indices, {1, 3, 2});
  }
  {
    const float scores[] = {1, 9, 3, 7, 2, 7};
    Expect(ArgMax(context, {scores, {2, 3}}, /*axis=*/1), {1, 0});
  }
  {
    const int64_t experts[] = {2, 0, 2, 1, 0};
    const auto groups = GroupIndices(context, {experts, {5}}, /*groups=*/4);
    Expect(groups->order, {1, 4, 3, 0, 2});
    Expect(groups->offsets, {0, 2, 3, 5, 5});
  }
  {
    const int64_t experts[] = {2, 0, 2, 1, 0};
    Expect(BinCount(context, {experts, {5}}, /*length=*/4), {2, 1, 2, 0});
  }
  {
    const int64_t ids[] = {5, 3, 5, 9};
    UniqueOptions options;
    options.inverse = options.counts = true;
    const auto found = Unique(context, {ids, {4}}, options);
    Expect(found->values, {3, 5, 9});
    Expect(found->inverse, {1, 0, 1, 2});
    Expect(found->counts, {1, 2, 1});
  }
}
