// Runs and finishes a call that is a tiny Gather, whichever operator was asked
// for. It has no Call unless it is traced or fails. Internal.

#ifndef PLUCK_KERNELS_INTERNAL_GATHER_TINY_CALL_H_
#define PLUCK_KERNELS_INTERNAL_GATHER_TINY_CALL_H_

#include <cstdint>
#include <optional>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "pluck/kernels/internal/call/call.h"
#include "pluck/kernels/internal/call/output.h"
#include "pluck/kernels/internal/gather/tiny_gather.h"
#include "pluck/kernels/internal/picks/index_picks.h"

namespace pluck::internal {

struct TinyCall {
  [[gnu::always_inline]] absl::Status Run(void* out) const {
    const std::optional<BadIndex> bad =
        RunTinyGather(TargetOf(context), plan, data, indices, out);
    if (!bad && Access::TraceOf(context) == nullptr) return absl::OkStatus();
    return Finish(bad ? IndexError(data, indices, plan.axis, *bad)
                      : absl::OkStatus());
  }

  [[gnu::always_inline]] absl::Status Run(const TensorShape& shape,
                                          Output& output) const {
    Operands operands({&data, &indices});
    const absl::StatusOr<void*> out =
        output.Provide(data.type(), shape, operands);
    return out.ok() ? Run(*out) : Finish(out.status());
  }

  // Not inlined, so that a successful, untraced call does not set up this stack
  // frame.
  [[gnu::noinline]] absl::Status Finish(absl::Status status) const {
    Call call(context, name, {&data, &indices},
              static_cast<int64_t>(plan.axis));
    call.Note(plan);
    return call.Finish(std::move(status));
  }

  const Context& context;
  const char* name;
  const TinyGather& plan;
  const TensorView& data;
  const TensorView& indices;
};

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_GATHER_TINY_CALL_H_
