// group_indices, bincount and unique.

#include "pluck/kernels/internal/operators.h"
#include "pluck/python/native/arrays.h"
#include "pluck/python/native/function.h"
#include "pluck/python/native/operators.h"
#include "pluck/python/native/results.h"

namespace pluck::python {
namespace {

// `mode`, `padding_index` and `index_dtype` are the arguments 2 to 4.
GroupOptions OptionsOf(const Arguments& a) {
  return {ScatterModeNamed(a.String(2)), a.IntegerOrNone(3),
          IndexTypeNamed(a[4], "indices")};
}

nb::object PyGroupIndices(const Arguments& a) {
  const int64_t groups = a.Integer(1);
  const GroupOptions options = OptionsOf(a);
  const Input keys = Input::Indices(a[0], "keys");
  const nb::object dtype = IndexDtype(options.index_type);
  const auto outs = PairOfOuts(a, 5, "order and offsets");
  OperatorCall call(0);
  Result order(call, AsDtype(dtype), outs.first, Result::kBuffer);
  Result offsets(call, AsDtype(dtype), outs.second, Result::kExact);
  Check(call.Run([&] {
    return internal::GroupIndicesTo(call.context(), keys.view, groups, options,
                                    order, offsets)
        .status();
  }));
  return nb::make_tuple(order.Take(), offsets.Take());
}

nb::object PyBinCount(const Arguments& a) {
  const std::optional<int64_t> length = a.IntegerOrNone(1);
  const GroupOptions options = OptionsOf(a);
  const Input keys = Input::Indices(a[0], "keys");
  const nb::object dtype = IndexDtype(options.index_type);
  OperatorCall call(keys.bytes());
  Result counts(call, AsDtype(dtype), Out(a, 5), Result::kExact);
  Check(call.RunScan([&] {
    return internal::BinCountTo(call.context(), keys.view, length, options,
                                counts);
  }));
  return counts.Take();
}

nb::object PyUnique(const Arguments& a) {
  const UniqueOptions options = {a.Flag(4), a.Flag(1), a.Flag(2), a.Flag(3),
                                 IndexTypeNamed(a[5], "indices")};
  const Input x = Input::Ordered(a[0]);
  const nb::object dtype = IndexDtype(options.index_type);
  OperatorCall call(x.bytes());
  Result values(call, x.dtype(), {}, Result::kExact);
  Result first_indices(call, AsDtype(dtype), {}, Result::kExact);
  Result inverse(call, AsDtype(dtype), {}, Result::kExact);
  Result counts(call, AsDtype(dtype), {}, Result::kExact);
  Result* const wanted[] = {options.first_indices ? &first_indices : nullptr,
                            options.inverse ? &inverse : nullptr,
                            options.counts ? &counts : nullptr};
  Check(call.RunScan([&] {
    return internal::UniqueTo(call.context(), x.view, options, values,
                              wanted[0], wanted[1], wanted[2])
        .status();
  }));
  nb::list results;
  results.append(values.Take());
  for (Result* const result : wanted) {
    if (result != nullptr) results.append(result->Take());
  }
  if (results.size() == 1) return results[0];
  return nb::tuple(results);
}

}  // namespace

void BindGroups(nb::module_& m) {
  Define<PyGroupIndices>(
      m,
      "group_indices(keys: _Input, groups: int, *, mode: _ScatterMode = "
      "'error', padding_index: int | None = None, index_dtype: _Dtype = None, "
      "out: tuple[_Out, _Out] | None = None) -> tuple[_Array, _Array]",
      R"(The flat positions of the keys, sorted stably by key, and where each group starts.

Group g has the positions order[offsets[g]:offsets[g + 1]], so the two results are
the indices and the offsets that gather_reduce takes. A key is treated as an index
of scatter is, and one that is dropped is left out of the order.)");
  Define<PyBinCount>(
      m,
      "bincount(keys: _Input, *, length: int | None = None, mode: _ScatterMode "
      "= 'error', padding_index: int | None = None, index_dtype: _Dtype = "
      "None, out: _Out = None) -> _Array",
      R"(How many keys have each value below `length`, as numpy.bincount.

With a length, a key is treated as an index of scatter is, so -1 is the last bin
unless it is the `padding_index`. With none, the length is the largest key plus 1,
and only `padding_index` may be negative. A bin takes 12 bytes, scratch included.)");
  Define<PyUnique>(m,
                   "unique(x: _Input, *, return_index: bool = False, "
                   "return_inverse: bool = False, return_counts: bool = False, "
                   "sorted: bool = True, index_dtype: _Dtype = None) -> Any",
                   R"(The distinct values of `x`, as numpy.unique gives them.

If more is asked for, the result is a tuple that goes on with each value's first
flat index, the inverse in the shape of `x`, and the counts. Without `sorted`,
the values are in the order in which they first come. All NaNs are one value.)");
}

}  // namespace pluck::python
