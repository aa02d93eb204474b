// Draws calls of GroupIndices and BinCount.

#include "absl/strings/str_cat.h"
#include "pluck/benchmarks/loops/drawn_call.h"
#include "pluck/benchmarks/loops/group_loops.h"
#include "pluck/kernels/bin_count.h"
#include "pluck/kernels/group_indices.h"

namespace pluck::benchmarks {
namespace {

// Sets of keys, with from 2 groups up to one for each key.
struct KeySets {
  explicit KeySets(Inputs& inputs)
      : count(inputs.Within(inputs.ranges().picks)),
        groups(inputs.Within({2, count + 1})),
        sets(inputs.Indices(count, groups, 8, /*may_be_int32=*/false)),
        offsets(inputs.Array<int64_t>(groups + 2)) {}

  Keys keys(int64_t v) const {
    return {static_cast<const int64_t*>(sets.Set(v)), count, groups};
  }
  TensorView view(int64_t v) const { return {keys(v).data, {count}}; }

  DrawnCall Call() const {
    return {absl::StrCat(count, " into ", groups, " ", sets.name),
            count,
            sets.variants,
            {},
            {},
            {}};
  }

  int64_t count;
  int64_t groups;
  IndexSets sets;
  int64_t* offsets;
};

DrawnCall DrawGroupIndices(Inputs& inputs) {
  const KeySets k(inputs);
  auto* const order = inputs.Array<int64_t>(k.count);
  DrawnCall call = k.Call();
  call.loop = [=](int64_t v) { CountingSortLoop(k.keys(v), order, k.offsets); };
  call.pluck = [=](const Context& context, int64_t v) {
    return GroupIndicesInto(context, k.view(v), k.groups, {order, {k.count}},
                            {k.offsets, {k.groups + 1}})
        .status();
  };
  call.written = {BytesOf(order, k.count), BytesOf(k.offsets, k.groups + 1)};
  return call;
}

DrawnCall DrawBinCount(Inputs& inputs) {
  const KeySets k(inputs);
  DrawnCall call = k.Call();
  call.loop = [=](int64_t v) { BinCountLoop(k.keys(v), k.offsets); };
  call.pluck = [=](const Context& context, int64_t v) {
    return BinCountInto(context, k.view(v), k.groups, {k.offsets, {k.groups}});
  };
  call.written = {BytesOf(k.offsets, k.groups)};
  return call;
}

}  // namespace

absl::Span<const Operator> GroupOperators() {
  static constexpr Operator kAll[] = {{"GroupIndices", DrawGroupIndices},
                                      {"BinCount", DrawBinCount}};
  return kAll;
}

}  // namespace pluck::benchmarks
