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
    return touched_bytes() + static_cast<int64_t>(expected_.bytes.size());
  }
  // What any method must read: the selector, and whole lines of the data.
  int64_t touched_bytes() const { return touched_.size(); }
  // The Adler-32 of the data and then the stored selector, by which to tell
  // that another program has the same inputs.
  uint32_t Checksum() const;

 private:
  // The reference's answer, were `data` the data.
  testing::Array Select(const testing::Array& data) const;
  int64_t CountTouchedBytes() const;

  const Workload workload_;
  const Inputs inputs_;
  const NonZeroOptions options_;
  const testing::Array whole_selector_;  // With any broadcast written out.
  const testing::Array expected_;
  // From pluck's allocator, as a host's tensors would be: aligned, in huge
  // pages.
  const Tensor data_;
  const Tensor stored_selector_;
  const TensorView selector_;
  Tensor out_;
  Tensor touched_;
};

}  // namespace pluck::benchmarks

#endif  // PLUCK_BENCHMARKS_JOB_H_
