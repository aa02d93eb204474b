// Draws calls of the operators that take masks or comparisons.

#include <algorithm>
#include <vector>

#include "absl/strings/str_cat.h"
#include "pluck/benchmarks/loops/drawn_call.h"
#include "pluck/benchmarks/loops/element_loops.h"
#include "pluck/kernels/boolean_mask.h"
#include "pluck/kernels/compress.h"
#include "pluck/kernels/count_along.h"
#include "pluck/kernels/masked_scatter.h"
#include "pluck/kernels/nonzero.h"
#include "pluck/kernels/where.h"

namespace pluck::benchmarks {
namespace {

// Several vectors of floats, and for each the mask of those above a bar.
struct Masks {
  explicit Masks(Inputs& inputs, int64_t group = 1)
      : size(
            std::max<int64_t>(1, inputs.Within(inputs.ranges().picks) / group) *
            group),
        variants(std::clamp<int64_t>(256 * kKiB / size, 1, 256)),
        percent(inputs.OneOf({1, 10, 50, 90})),
        bar(static_cast<float>(99 - percent)),
        floats(inputs.Array<float>(size * variants)),
        masks(inputs.Array<bool>(size * variants)),
        hits(inputs.Array<int64_t>(variants)),
        values(inputs.Floats(size + 1)),
        numbers(inputs.Array<int64_t>(size + 1)) {
    for (int64_t i = 0; i < size * variants; ++i) {
      floats[i] = static_cast<float>(inputs.Below(100));
      masks[i] = floats[i] > bar;
    }
    for (int64_t v = 0; v < variants; ++v) hits[v] = CountLoop(mask(v), size);
  }

  float* x(int64_t v) const { return floats + v * size; }
  const bool* mask(int64_t v) const { return masks + v * size; }
  Comparison above() const { return {CompareOp::kGreater, bar}; }

  template <typename Loop, typename Pluck>
  DrawnCall Call(Loop loop, Pluck pluck, absl::Span<uint8_t> written) const {
    return {absl::StrCat("[", size, "] at ", percent, "%"),
            size,
            variants,
            loop,
            pluck,
            {written}};
  }

  // Keeps a count as the call's result.
  absl::Status Keep(const absl::StatusOr<int64_t>& count) const {
    if (count.ok()) *numbers = *count;
    return count.status();
  }

  int64_t size;
  int64_t variants;
  int64_t percent;
  float bar;
  float* floats;
  bool* masks;
  int64_t* hits;
  // Outputs, or the values to scatter.
  float* values;
  int64_t* numbers;
};

constexpr NonZeroOptions kFlat = {Layout::kFlat};

DrawnCall DrawNonZero(Inputs& inputs) {
  const Masks m(inputs);
  return m.Call([=](int64_t v) { NonZeroLoop(m.mask(v), m.size, m.numbers); },
                [=](const Context& context, int64_t v) {
                  return NonZeroInto(context, {m.mask(v), {m.size}},
                                     {m.numbers, {m.hits[v]}}, kFlat)
                      .status();
                },
                BytesOf(m.numbers, m.hits[0]));
}

DrawnCall DrawCountNonZero(Inputs& inputs) {
  const Masks m(inputs);
  return m.Call([=](int64_t v) { *m.numbers = CountLoop(m.mask(v), m.size); },
                [=](const Context& context, int64_t v) {
                  return m.Keep(CountNonZero(context, {m.mask(v), {m.size}}));
                },
                BytesOf(m.numbers, 1));
}

DrawnCall DrawCountAlong(Inputs& inputs) {
  const int64_t columns =
      inputs.Within({4, std::max<int64_t>(4, inputs.ranges().picks.most / 16)});
  const Masks m(inputs, columns);
  const int64_t rows = m.size / columns;
  DrawnCall call = m.Call(
      [=](int64_t v) { CountRowsLoop(m.mask(v), rows, columns, m.numbers); },
      [=](const Context& context, int64_t v) {
        return CountNonZeroAlongInto(context, {m.mask(v), {rows, columns}}, {1},
                                     {m.numbers, {rows}});
      },
      BytesOf(m.numbers, rows));
  absl::StrAppend(&call.name, " in rows of ", columns);
  return call;
}

template <bool kByAxis>
DrawnCall DrawCompress(Inputs& inputs) {
  const Masks m(inputs);
  return m.Call(
      [=](int64_t v) { CompressLoop(m.x(0), m.mask(v), m.size, m.values); },
      [=](const Context& context, int64_t v) {
        const TensorView x(m.x(0), {m.size}), mask(m.mask(v), {m.size});
        const MutableTensorView out(m.values, {m.hits[v]});
        return kByAxis ? CompressInto(context, x, mask, 0, out)
                       : BooleanMaskInto(context, x, mask, out);
      },
      BytesOf(m.values, m.hits[0]));
}

DrawnCall DrawMaskedScatter(Inputs& inputs) {
  const Masks m(inputs);
  return m.Call(
      [=](int64_t v) {
        MaskedScatterLoop(m.x(0), m.mask(v), m.size, m.values);
      },
      [=](const Context& context, int64_t v) {
        return MaskedScatterInPlace(context, {m.x(0), {m.size}},
                                    {m.mask(v), {m.size}},
                                    {m.values, {m.hits[v]}});
      },
      BytesOf(m.x(0), m.size));
}

DrawnCall DrawFindWhere(Inputs& inputs) {
  const Masks m(inputs);
  return m.Call(
      [=](int64_t v) { FindAboveLoop(m.x(v), m.size, m.bar, m.numbers); },
      [=](const Context& context, int64_t v) {
        return FindWhereInto(context, {m.x(v), {m.size}}, m.above(),
                             {m.numbers, {m.hits[v]}}, kFlat)
            .status();
      },
      BytesOf(m.numbers, m.hits[0]));
}

DrawnCall DrawCountWhere(Inputs& inputs) {
  const Masks m(inputs);
  return m.Call(
      [=](int64_t v) { *m.numbers = CountAboveLoop(m.x(v), m.size, m.bar); },
      [=](const Context& context, int64_t v) {
        return m.Keep(CountWhere(context, {m.x(v), {m.size}}, m.above()));
      },
      BytesOf(m.numbers, 1));
}

DrawnCall DrawCompressWhere(Inputs& inputs) {
  const Masks m(inputs);
  return m.Call(
      [=](int64_t v) { CompressAboveLoop(m.x(v), m.size, m.bar, m.values); },
      [=](const Context& context, int64_t v) {
        return CompressWhereInto(context, {m.x(v), {m.size}}, m.above(),
                                 {m.values, {m.hits[v]}});
      },
      BytesOf(m.values, m.hits[0]));
}

}  // namespace

absl::Span<const Operator> MaskOperators() {
  static constexpr Operator kAll[] = {
      {"NonZero", DrawNonZero},
      {"CountNonZero", DrawCountNonZero},
      {"CountNonZeroAlong", DrawCountAlong},
      {"Compress", DrawCompress<true>},
      {"BooleanMask", DrawCompress<false>},
      {"MaskedScatter", DrawMaskedScatter},
      {"FindWhere", DrawFindWhere},
      {"CountWhere", DrawCountWhere},
      {"CompressWhere", DrawCompressWhere},
  };
  return kAll;
}

}  // namespace pluck::benchmarks
