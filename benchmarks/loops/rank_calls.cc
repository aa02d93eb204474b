// Draws calls of TopK and ArgMax.

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "pluck/benchmarks/loops/drawn_call.h"
#include "pluck/benchmarks/loops/duel.h"
#include "pluck/benchmarks/loops/rank_loops.h"
#include "pluck/kernels/arg_max.h"
#include "pluck/kernels/top_k.h"

namespace pluck::benchmarks {
namespace {

// Several matrices of random floats, which have about as many elements as a
// call has picks.
struct Scores {
  Scores(Inputs& inputs, int64_t shortest_row)
      : size(std::max(shortest_row, inputs.Within(inputs.ranges().picks))),
        length(inputs.Within({shortest_row, size})),
        rows(size / length),
        variants(std::clamp<int64_t>(256 * kKiB / size, 1, 256)),
        floats(inputs.Array<float>(size * variants)) {
    for (int64_t i = 0; i < size * variants; ++i)
      floats[i] = static_cast<float>(inputs.Below(1 << 24) - (1 << 23));
  }

  Matrix matrix(int64_t v) const { return {floats + v * size, rows, length}; }
  TensorView view(int64_t v) const {
    return {floats + v * size, {rows, length}};
  }

  DrawnCall Call() const {
    return {
        absl::StrCat("[", rows, ",", length, "]"), size, variants, {}, {}, {}};
  }

  int64_t size;
  int64_t length;
  int64_t rows;
  int64_t variants;
  float* floats;
};

TopOfRows RoomForTop(Inputs& inputs, const Scores& x, int64_t most) {
  const int64_t k = inputs.Within({1, std::max<int64_t>(most, 1)});
  return {k, inputs.Array<float>(x.rows * k), inputs.Array<int64_t>(x.rows * k),
          inputs.Array<Scored>(x.length)};
}

DrawnCall TopKCall(const Scores& x, const TopOfRows& top) {
  DrawnCall call = x.Call();
  absl::StrAppend(&call.name, " k ", top.k);
  call.pluck = [=](const Context& context, int64_t v) {
    return TopKInto(context, x.view(v), top.k, 1, {top.values, {x.rows, top.k}},
                    {top.indices, {x.rows, top.k}});
  };
  return call;
}

// The peer is whichever loop is the fastest on this call.
template <int kRowToK>
DrawnCall DrawTopK(Inputs& inputs) {
  const Scores x(inputs, 8);
  const TopOfRows top = RoomForTop(inputs, x, x.length / kRowToK);
  const auto timed = [&](auto loop) -> Contender {
    return [&x, &top, loop](int64_t first, int64_t count) {
      for (int64_t i = first; i < first + count; ++i)
        loop(x.matrix(i % x.variants), top);
    };
  };
  auto fastest = HeapLoop;
  for (const auto loop : {PartialSortLoop, NthElementLoop}) {
    if (Duel(timed(fastest), timed(loop), 0, false).ratio > 1) fastest = loop;
  }
  DrawnCall call = TopKCall(x, top);
  call.loop = [=](int64_t v) { fastest(x.matrix(v), top); };
  call.written = {BytesOf(top.values, x.rows * top.k),
                  BytesOf(top.indices, x.rows * top.k)};
  return call;
}

// The peer only reads the input.
DrawnCall DrawTopKOfLongRows(Inputs& inputs) {
  const Scores x(inputs, 100'000);
  const TopOfRows top = RoomForTop(inputs, x, 100);
  DrawnCall call = TopKCall(x, top);
  call.loop = [=](int64_t v) { *top.indices = ReadLoop(x.matrix(v)); };
  return call;
}

DrawnCall DrawArgMax(Inputs& inputs) {
  const Scores x(inputs, 8);
  auto* const indices = inputs.Array<int64_t>(x.rows);
  DrawnCall call = x.Call();
  call.loop = [=](int64_t v) { MaxElementLoop(x.matrix(v), indices); };
  call.pluck = [=](const Context& context, int64_t v) {
    return ArgMaxInto(context, x.view(v), 1, {indices, {x.rows}});
  };
  call.written = {BytesOf(indices, x.rows)};
  return call;
}

}  // namespace

absl::Span<const Operator> RankOperators() {
  static constexpr Operator kAll[] = {
      {"TopK", DrawTopK<16>},
      {"TopKOfAnyK", DrawTopK<1>},
      {"TopKAgainstReading", DrawTopKOfLongRows},
      {"ArgMax", DrawArgMax},
  };
  return kAll;
}

}  // namespace pluck::benchmarks
