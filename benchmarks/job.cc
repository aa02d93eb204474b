#include "pluck/benchmarks/job.h"

#include <algorithm>

#include "pluck/benchmarks/memory_limit.h"
#include "pluck/kernels/compress.h"
#include "pluck/kernels/gather.h"
#include "pluck/kernels/gather_elements.h"
#include "pluck/kernels/gather_nd.h"
#include "pluck/kernels/nonzero.h"
#include "pluck/kernels/where.h"
#include "pluck/tests/support/reference.h"

namespace pluck::benchmarks {
namespace {

using testing::Array;

Tensor Copy(const Array& array) {
  if (array.type == nullptr) return {};
  Tensor tensor = AllocateTensor(Context(), array.type, array.dims).value();
  std::copy(array.bytes.begin(), array.bytes.end(),
            static_cast<uint8_t*>(tensor.data()));
  return tensor;
}

}  // namespace

Job::Job(const Workload& workload, int64_t scale)
    : workload_(workload),
      inputs_(MakeInputs(workload, scale)),
      options_{workload.count_by_rank ? Layout::kCountByRank
                                      : Layout::kRankByCount},
      expected_(RunReference()),
      data_(Copy(inputs_.data)),
      selector_(Copy(inputs_.selector)),
      out_(Copy(expected_)),
      touched_(
          Copy(Array(DataType::GetType<uint8_t>(), {inputs_.touched_bytes}))) {}

bool Job::Agrees(const Context& context) const {
  const absl::StatusOr<Tensor> result = RunAllocating(context);
  return result.ok() && Array::Read(*result) == expected_;
}

Array Job::RunReference() const {
  namespace reference = testing::reference;
  const std::string& op = workload_.op;
  const Array& data = inputs_.data;
  const auto axis = static_cast<size_t>(workload_.axis);
  if (op == "gather") return *reference::Gather(data, inputs_.selector, axis);
  if (op == "nonzero") return reference::NonZero(data, options_);
  if (op == "compress")
    return *reference::Compress(data, inputs_.selector, axis);
  if (op == "gather_nd")
    return *reference::GatherND(data, inputs_.selector, axis);
  if (op == "gather_elements")
    return *reference::GatherElements(data, inputs_.selector, axis);
  return reference::NonZero(
      reference::Compare(data, CompareOp::kGreater, Array::Of<float>({}, {0})),
      options_);
}

absl::StatusOr<Tensor> Job::RunAllocating(const Context& context) const {
  const std::string& op = workload_.op;
  const int64_t axis = workload_.axis;
  if (op == "gather") return Gather(context, data_, selector_, axis);
  if (op == "nonzero") return NonZero(context, data_, options_);
  if (op == "compress") return Compress(context, data_, selector_, axis);
  if (op == "gather_nd") return GatherND(context, data_, selector_, axis);
  if (op == "gather_elements")
    return GatherElements(context, data_, selector_, axis);
  return FindWhere(context, data_, {CompareOp::kGreater, 0.0F}, options_);
}

absl::Status Job::RunInto(const Context& context) {
  const absl::string_view op = workload_.op;
  const int64_t axis = workload_.axis;
  const MutableTensorView& out = out_.mutable_view();
  if (op == "gather") return GatherInto(context, data_, selector_, axis, out);
  if (op == "nonzero")
    return NonZeroInto(context, data_, out, options_).status();
  if (op == "compress")
    return CompressInto(context, data_, selector_.view(), axis, out);
  if (op == "gather_nd")
    return GatherNDInto(context, data_, selector_, axis, out);
  if (op == "gather_elements")
    return GatherElementsInto(context, data_, selector_, axis, out);
  return FindWhereInto(context, data_, {CompareOp::kGreater, 0.0F}, out,
                       options_)
      .status();
}

void Job::RunMemoryLimit(int way, int threads) {
  MoveMemory(static_cast<const uint8_t*>(touched_.data()), touched_.size(),
             static_cast<uint8_t*>(out_.data()), expected_.bytes.size(), way,
             threads);
}

}  // namespace pluck::benchmarks
