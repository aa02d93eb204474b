// One workload, ready to run in each of its forms.

#ifndef PLUCK_BENCHMARKS_JOB_H_
#define PLUCK_BENCHMARKS_JOB_H_

#include <cstdint>

#include "pluck/benchmarks/workloads.h"
#include "pluck/dispatch/context.h"
#include "pluck/kernels/options.h"
#include "pluck/types/tensor.h"

namespace pluck::benchmarks {

class Job {
 public:
  Job(const Workload& workload, int64_t scale);

  // Whether pluck, on this context, gives the reference's answer.
  bool Agrees(const Context& context) const;

  testing::Array RunReference() const;
  absl::StatusOr<Tensor> RunAllocating(const Context& context) const;
  absl::Status RunInto(const Context& context);
  void RunMemoryLimit(int way, int threads);

  // Read and written.
  int64_t bytes() const {
    return inputs_.touched_bytes + static_cast<int64_t>(expected_.bytes.size());
  }

 private:
  const Workload workload_;
  const Inputs inputs_;
  const NonZeroOptions options_;
  const testing::Array expected_;
  // From pluck's allocator, as a host's tensors would be: aligned, in huge
  // pages.
  const Tensor data_;
  const Tensor selector_;
  Tensor out_;
  Tensor touched_;
};

}  // namespace pluck::benchmarks

#endif  // PLUCK_BENCHMARKS_JOB_H_
