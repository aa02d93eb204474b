#include "pluck/kernels/internal/scatter/scatter_request.h"

#include "absl/container/inlined_vector.h"
#include "pluck/base/status.h"

namespace pluck::internal {

namespace {

// The source's row 0 of each slab, broadcast to the shape of what is picked.
[[gnu::noinline]] TensorView LinedUp(const TensorView& source,
                                     const ScatterRequest& request) {
  const Strides strides(source);
  const size_t index_rank = request.indices.shape().NumDimensions();
  absl::InlinedVector<int64_t, 8> lined_up;
  for (size_t i = 0; i < source.shape().NumDimensions(); ++i)
    lined_up.insert(
        lined_up.end(), i == request.axis ? index_rank : 1,
        i == request.axis || source.shape()[i] == 1 ? 0 : strides[i]);
  return {source.type(), source.data(), request.picked, lined_up};
}

[[gnu::noinline]] absl::Status ReducePicked(Call& call, const ScatterRequest& r,
                                            const Destination& to,
                                            const TensorView& source,
                                            const Arithmetic& arithmetic,
                                            const TensorView* weights) {
  return ScatterByIndices(
      call,
      {to.data,
       LinedUp(source, r),
       r.picked,
       arithmetic,
       to.out,
       to.out_is_new,
       {weights, &*r.options.update_indices, &source, r.axis}},
      r.by, r.indices, r.axis, r.rule);
}

[[gnu::noinline]] absl::Status AssignIdentity(Call& call,
                                              const ScatterRequest& r,
                                              const Destination& to,
                                              Reduction reduction) {
  const MLDataType type = to.data.type();
  const TensorView identity(type, IdentityOf(type, reduction), {});
  return ScatterByIndices(
      call,
      {to.data, identity, r.picked, *ArithmeticOf(type, Reduction::kNone),
       to.out, to.out_is_new},
      r.by, r.indices, r.axis, r.rule);
}

}  // namespace

absl::Status ReduceInto(Call& call, const ScatterRequest& r,
                        const Destination& given, const TensorView& updates,
                        Reduction reduction, const Arithmetic& arithmetic) {
  const bool resets = !r.options.include_self && reduction != Reduction::kNone;
  if (resets) PLUCK_RETURN_IF_ERROR(AssignIdentity(call, r, given, reduction));
  // That pass has checked the indices. Only if another thread changes one can
  // the next pass fail, and leave identities behind.
  const Destination to =
      resets ? Destination{given.out.view(), given.out, true} : given;
  const TensorView* const weights =
      r.options.weights ? &*r.options.weights : nullptr;
  if (r.options.update_indices && r.picked.Size() != 0)
    return ReducePicked(call, r, to, updates, arithmetic, weights);
  return ScatterByIndices(call,
                          {to.data,
                           updates,
                           r.picked,
                           arithmetic,
                           to.out,
                           to.out_is_new,
                           {weights}},
                          r.by, r.indices, r.axis, r.rule);
}

}  // namespace pluck::internal
