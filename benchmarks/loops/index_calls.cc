// Draws calls of the operators that take indices.

#include <algorithm>
#include <cstring>
#include <optional>

#include "absl/strings/str_cat.h"
#include "pluck/benchmarks/loops/drawn_call.h"
#include "pluck/benchmarks/loops/element_loops.h"
#include "pluck/benchmarks/loops/row_loops.h"
#include "pluck/kernels/gather.h"
#include "pluck/kernels/gather_dequantize.h"
#include "pluck/kernels/gather_elements.h"
#include "pluck/kernels/gather_nd.h"
#include "pluck/kernels/gather_reduce.h"
#include "pluck/kernels/scatter.h"
#include "pluck/kernels/scatter_elements.h"
#include "pluck/kernels/scatter_nd.h"

namespace pluck::benchmarks {
namespace {

const ScatterOptions kAdd = {Reduction::kAdd};

// A table of rows, and indices into it.
struct Rows {
  // `extra_bytes` follow the elements of each row. The picks are a multiple of
  // `group`.
  Rows(Inputs& inputs, int64_t element_bytes, int64_t group = 1,
       int64_t extra_bytes = 0) {
    const Ranges& ranges = inputs.ranges();
    const absl::Span<const LoopsOfWidth> all = EveryWidth();
    const int64_t wanted = inputs.Within(ranges.width);
    const LoopsOfWidth& nearest = *std::min_element(
        all.begin(), all.end(), [&](const auto& a, const auto& b) {
          return std::abs(a.width - wanted) < std::abs(b.width - wanted);
        });
    width = nearest.width;
    const int64_t row_bytes = width * element_bytes + extra_bytes;
    // A quantised table stands for one of four times its size.
    rows = std::max<int64_t>(1, inputs.Within(ranges.table_bytes) / row_bytes /
                                    (extra_bytes != 0 ? 4 : 1));
    const int64_t most =
        std::min(ranges.picks.most, Inputs::kMostValueBytes / 4 / width);
    picks = inputs.Within({std::min(ranges.picks.least, most), most});
    picks = std::max(group, picks - picks % group);
    indices = inputs.Indices(picks, rows, row_bytes);
    loops = is_int32() ? &nearest.by_int32 : &nearest.by_int64;
  }

  bool is_int32() const { return indices.type->Size() == 4; }

  DrawnCall Call(absl::string_view what) const {
    DrawnCall call;
    call.name = absl::StrCat(what, " [", rows, ",", width, "] by ", picks, " ",
                             indices.name);
    call.size = picks;
    call.variants = indices.variants;
    return call;
  }

  int64_t IndexAt(int64_t pick) const {
    return is_int32() ? static_cast<const int32_t*>(indices.Set(0))[pick]
                      : static_cast<const int64_t*>(indices.Set(0))[pick];
  }

  int64_t width;
  int64_t rows;
  int64_t picks;
  IndexSets indices = {};
  const RowLoops* loops;
};

DrawnCall DrawGather(Inputs& inputs) {
  const int64_t bytes = inputs.OneOf({4, 4, 4, 1});
  const Rows r(inputs, bytes);
  const MLDataType type =
      bytes == 4 ? DataType::GetType<float>() : DataType::GetType<uint8_t>();
  float* const table = inputs.Table();
  auto* const out = inputs.Array<uint8_t>(r.picks * r.width * bytes);
  const RowLoop loop = bytes == 4 ? r.loops->gather : r.loops->gather_bytes;
  DrawnCall call = r.Call(DataType::ToString(type));
  call.loop = [=](int64_t v) {
    loop({table, r.rows, r.indices.Set(v), r.picks, out});
  };
  call.pluck = [=](const Context& context, int64_t v) {
    return GatherInto(context, {type, table, {r.rows, r.width}},
                      {r.indices.type, r.indices.Set(v), {r.picks}}, 0,
                      {type, out, {r.picks, r.width}});
  };
  call.written = {BytesOf(out, r.picks * r.width * bytes)};
  return call;
}

DrawnCall DrawScatter(Inputs& inputs) {
  const bool adds = inputs.Below(3) != 0;
  const Rows r(inputs, sizeof(float));
  float* const table = inputs.Table();
  float* const updates = inputs.Floats(r.picks * r.width);
  const RowLoop loop = adds ? r.loops->add : r.loops->assign;
  const ScatterOptions options = adds ? kAdd : ScatterOptions();
  DrawnCall call = r.Call(adds ? "add" : "assign");
  call.loop = [=](int64_t v) {
    loop({table, r.rows, r.indices.Set(v), r.picks, updates});
  };
  call.pluck = [=](const Context& context, int64_t v) {
    return ScatterInPlace(context, {table, {r.rows, r.width}},
                          {r.indices.type, r.indices.Set(v), {r.picks}},
                          {updates, {r.picks, r.width}}, 0, options);
  };
  for (int64_t i = 0; i < r.picks; ++i)
    call.written.push_back(BytesOf(table + r.IndexAt(i) * r.width, r.width));
  return call;
}

// Offsets for bags whose lengths vary about `length`, for each set of indices.
IndexSets DrawOffsets(Inputs& inputs, const Rows& r, int64_t length) {
  const int64_t bags = r.picks / length;
  const auto bytes = static_cast<int64_t>(r.indices.type->Size());
  auto* const data = inputs.Array<uint8_t>((bags + 1) * bytes *  //
                                           r.indices.variants);
  for (int64_t i = 0; i < (bags + 1) * r.indices.variants; ++i) {
    const int64_t bag = i % (bags + 1);
    const int64_t offset =
        bag * length - (bag == 0 || bag == bags ? 0 : inputs.Below(length));
    std::memcpy(data + i * bytes, &offset, bytes);
  }
  return {r.indices.type, data, (bags + 1) * bytes, r.indices.variants, ""};
}

DrawnCall DrawBags(Inputs& inputs) {
  const int64_t length =
      std::min(inputs.Within(inputs.ranges().bag), inputs.ranges().picks.most);
  const Rows r(inputs, sizeof(float), length);
  const int64_t bags = r.picks / length;
  float* const table = inputs.Table();
  auto* const out = inputs.Array<float>(bags * r.width);
  const int64_t kind = inputs.Below(4);
  DrawnCall call = r.Call(absl::StrCat(kind < 2    ? "equal"
                                       : kind == 2 ? "uneven"
                                                   : "weighted",
                                       " bags of ", length));
  call.written = {BytesOf(out, bags * r.width)};
  if (kind < 2) {
    call.loop = [=](int64_t v) {
      r.loops->sum_equal_bags(
          {table, r.rows, r.indices.Set(v), r.picks, out, bags});
    };
    call.pluck = [=](const Context& context, int64_t v) {
      return GatherReduceInto(
          context, {table, {r.rows, r.width}},
          TensorView(r.indices.type, r.indices.Set(v), {bags, length}),
          std::nullopt, {out, {bags, r.width}});
    };
    return call;
  }
  const IndexSets offsets = DrawOffsets(inputs, r, length);
  // Powers of two, so that the loop's FMA rounds as pluck's product and sum do.
  float* const weights = kind == 3 ? inputs.Array<float>(r.picks) : nullptr;
  for (int64_t i = 0; weights != nullptr && i < r.picks; ++i)
    weights[i] = static_cast<float>(1 << i % 3);
  const RowLoop loop =
      weights != nullptr ? r.loops->sum_weighted_bags : r.loops->sum_bags;
  call.loop = [=](int64_t v) {
    loop({table, r.rows, r.indices.Set(v), r.picks, out, bags, offsets.Set(v),
          weights});
  };
  call.pluck = [=](const Context& context, int64_t v) {
    GatherReduceOptions options;
    if (weights != nullptr) options.weights = TensorView(weights, {r.picks});
    return GatherReduceInto(
        context, {table, {r.rows, r.width}},
        TensorView(r.indices.type, r.indices.Set(v), {r.picks}),
        TensorView(offsets.type, offsets.Set(v), {bags + 1}),
        {out, {bags, r.width}}, options);
  };
  return call;
}

DrawnCall DrawDequantize(Inputs& inputs) {
  constexpr float kScaleAndBias[] = {0.5, 3};
  const Rows r(inputs, 1, 1, sizeof(kScaleAndBias));
  const int64_t row_bytes = r.width + int64_t{sizeof(kScaleAndBias)};
  auto* const codes = inputs.Array<uint8_t>(r.rows * row_bytes);
  std::memcpy(codes, inputs.Table(), r.rows * row_bytes);
  for (int64_t row = 0; row < r.rows; ++row) {
    std::memcpy(codes + row * row_bytes + r.width, kScaleAndBias,
                sizeof(kScaleAndBias));
  }
  const absl::StatusOr<QuantizedTable> table =
      QuantizedTable::FromFusedRows({codes, {r.rows, row_bytes}}, 8);
  auto* const out = inputs.Array<float>(r.picks * r.width);
  DrawnCall call = r.Call("8-bit");
  call.loop = [=](int64_t v) {
    r.loops->dequantize({codes, r.rows, r.indices.Set(v), r.picks, out});
  };
  call.pluck = [=](const Context& context, int64_t v) {
    if (!table.ok()) return table.status();
    return GatherDequantizeInto(context, *table,
                                {r.indices.type, r.indices.Set(v), {r.picks}},
                                {out, {r.picks, r.width}});
  };
  call.written = {BytesOf(out, r.picks * r.width)};
  return call;
}

// GatherElements or ScatterElements, along the last axis of a matrix.
template <bool kAdds>
DrawnCall DrawElements(Inputs& inputs) {
  const Ranges& ranges = inputs.ranges();
  const int64_t elements = (inputs.Within(ranges.table_bytes) + 3) / 4;
  const int64_t picks = inputs.Within(ranges.picks);
  const int64_t rows = inputs.Within({1, std::min(picks, elements / 8 + 1)});
  const int64_t each = picks / rows;
  const Matrix x = {inputs.Table(), rows, elements / rows};
  const IndexSets sets = inputs.Indices(rows * each, x.columns, 4, false);
  float* const values = inputs.Floats(rows * each);
  const auto ids = [=](int64_t v) {
    return static_cast<const int64_t*>(sets.Set(v));
  };
  DrawnCall call;
  call.name = absl::StrCat("[", rows, ",", x.columns, "] by ", each, " each ",
                           sets.name);
  call.size = rows * each;
  call.variants = sets.variants;
  if constexpr (kAdds) {
    call.loop = [=](int64_t v) { AddElementsLoop(x, ids(v), each, values); };
    call.pluck = [=](const Context& context, int64_t v) {
      return ScatterElementsInPlace(context, {x.data, {rows, x.columns}},
                                    {ids(v), {rows, each}},
                                    {values, {rows, each}}, 1, kAdd);
    };
    for (int64_t i = 0; i < call.size; ++i)
      call.written.push_back(
          BytesOf(x.data + i / each * x.columns + ids(0)[i], 1));
  } else {
    call.loop = [=](int64_t v) { GatherElementsLoop(x, ids(v), each, values); };
    call.pluck = [=](const Context& context, int64_t v) {
      return GatherElementsInto(context, {x.data, {rows, x.columns}},
                                {ids(v), {rows, each}}, 1,
                                {values, {rows, each}});
    };
    call.written = {BytesOf(values, call.size)};
  }
  return call;
}

// GatherND or ScatterND, of single elements of a matrix.
template <bool kAdds>
DrawnCall DrawPairs(Inputs& inputs) {
  const Ranges& ranges = inputs.ranges();
  const int64_t elements = (inputs.Within(ranges.table_bytes) + 3) / 4;
  const int64_t columns = std::min(elements, inputs.Within({8, 4096}));
  const Matrix x = {inputs.Table(), elements / columns, columns};
  const int64_t picks = inputs.Within(ranges.picks);
  const IndexSets flat = inputs.Indices(picks, x.rows * columns, 4, false);
  auto* const pairs = inputs.Array<int64_t>(2 * picks * flat.variants);
  for (int64_t i = 0; i < picks * flat.variants; ++i) {
    const int64_t position = static_cast<const int64_t*>(flat.Set(0))[i];
    pairs[2 * i] = position / columns;
    pairs[2 * i + 1] = position % columns;
  }
  float* const values = inputs.Floats(picks);
  const auto ids = [=](int64_t v) { return pairs + 2 * picks * v; };
  DrawnCall call;
  call.name = absl::StrCat("[", x.rows, ",", columns, "] by ", picks, " pairs ",
                           flat.name);
  call.size = picks;
  call.variants = flat.variants;
  if constexpr (kAdds) {
    call.loop = [=](int64_t v) { AddPairsLoop(x, ids(v), picks, values); };
    call.pluck = [=](const Context& context, int64_t v) {
      return ScatterNDInPlace(context, {x.data, {x.rows, columns}},
                              {ids(v), {picks, 2}}, {values, {picks}}, kAdd);
    };
    for (int64_t i = 0; i < picks; ++i)
      call.written.push_back(
          BytesOf(x.data + pairs[2 * i] * columns + pairs[2 * i + 1], 1));
  } else {
    call.loop = [=](int64_t v) { GatherPairsLoop(x, ids(v), picks, values); };
    call.pluck = [=](const Context& context, int64_t v) {
      return GatherNDInto(context, {x.data, {x.rows, columns}},
                          {ids(v), {picks, 2}}, 0, {values, {picks}});
    };
    call.written = {BytesOf(values, picks)};
  }
  return call;
}

}  // namespace

absl::Span<const Operator> IndexOperators() {
  static constexpr Operator kAll[] = {
      {"Gather", DrawGather},
      {"Scatter", DrawScatter},
      {"GatherReduce", DrawBags},
      {"GatherDequantize", DrawDequantize},
      {"GatherElements", DrawElements<false>},
      {"ScatterElements", DrawElements<true>},
      {"GatherND", DrawPairs<false>},
      {"ScatterND", DrawPairs<true>},
  };
  return kAll;
}

}  // namespace pluck::benchmarks
