#include "pluck/benchmarks/job.h"

#include <algorithm>
#include <cstring>
#include <vector>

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

// Sees `stored` as having `dims`: if they differ, its last one is broadcast.
TensorView Broadcast(const Tensor& stored, const Array& array,
                     const testing::Dims& dims) {
  if (dims == array.dims) return stored.view();
  testing::Dims strides(dims.size(), 0);
  for (size_t k = 0; k + 1 < dims.size(); ++k)
    strides[k] = testing::Product(array.dims, k + 1) * array.width;
  return {array.type, stored.data(), dims, strides};
}

Array WholeSelector(const Inputs& inputs) {
  if (inputs.selector_dims == inputs.selector.dims) return inputs.selector;
  Array whole(inputs.selector.type, inputs.selector_dims);
  for (int64_t i = 0, size = whole.size(); i < size; ++i) {
    std::memcpy(whole.at(i), inputs.selector.at(i / whole.dims.back()),
                whole.width);
  }
  return whole;
}

}  // namespace

Job::Job(const Workload& workload, int64_t scale)
    : workload_(workload),
      inputs_(MakeInputs(workload, scale)),
      options_{workload.count_by_rank ? Layout::kCountByRank
                                      : Layout::kRankByCount},
      whole_selector_(WholeSelector(inputs_)),
      expected_(RunReference()),
      data_(Copy(inputs_.data)),
      stored_selector_(Copy(inputs_.selector)),
      selector_(
          Broadcast(stored_selector_, inputs_.selector, inputs_.selector_dims)),
      out_(Copy(expected_)),
      touched_(
          Copy(Array(DataType::GetType<uint8_t>(), {CountTouchedBytes()}))) {}

bool Job::Agrees(const Context& context) const {
  const absl::StatusOr<Tensor> result = RunAllocating(context);
  return result.ok() && Array::Read(*result) == expected_;
}

uint32_t Job::Checksum() const {
  uint32_t low = 1;
  uint32_t high = 0;
  for (const Array* array : {&inputs_.data, &inputs_.selector}) {
    for (const uint8_t byte : array->bytes) {
      low = (low + byte) % 65521;
      high = (high + low) % 65521;
    }
  }
  return high << 16 | low;
}

int64_t Job::CountTouchedBytes() const {
  const Array& data = inputs_.data;
  const auto data_bytes = static_cast<int64_t>(data.bytes.size());
  if (inputs_.selector.type == nullptr) return data_bytes;
  // Selects from a tensor in which each element is the number of its line.
  Array lines(DataType::GetType<uint32_t>(), data.dims);
  for (int64_t i = 0, size = data.size(); i < size; ++i) {
    const auto line = static_cast<uint32_t>(i * data.width / 64);
    std::memcpy(lines.at(i), &line, sizeof(line));
  }
  const Array picked = Select(lines);
  std::vector<bool> touched(data_bytes / 64 + 1);
  for (int64_t i = 0, size = picked.size(); i < size; ++i) {
    uint32_t line = 0;
    std::memcpy(&line, picked.at(i), sizeof(line));
    touched[line] = true;
  }
  const int64_t count = std::count(touched.begin(), touched.end(), true);
  return std::min(data_bytes, 64 * count) +
         static_cast<int64_t>(inputs_.selector.bytes.size());
}

Array Job::RunReference() const { return Select(inputs_.data); }

Array Job::Select(const Array& data) const {
  namespace reference = testing::reference;
  const std::string& op = workload_.op;
  const auto axis = static_cast<size_t>(workload_.axis);
  if (op == "gather") return *reference::Gather(data, whole_selector_, axis);
  if (op == "nonzero") return reference::NonZero(data, options_);
  if (op == "compress")
    return *reference::Compress(data, whole_selector_, axis);
  if (op == "gather_nd")
    return *reference::GatherND(data, whole_selector_, axis);
  if (op == "gather_elements")
    return *reference::GatherElements(data, whole_selector_, axis);
  return reference::NonZero(
      reference::Compare(data, CompareOp::kGreater,
                         Array::Of<float>({}, {inputs_.threshold})),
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
  return FindWhere(context, data_, {CompareOp::kGreater, inputs_.threshold},
                   options_);
}

absl::Status Job::RunInto(const Context& context) {
  const absl::string_view op = workload_.op;
  const int64_t axis = workload_.axis;
  const MutableTensorView& out = out_.mutable_view();
  if (op == "gather") return GatherInto(context, data_, selector_, axis, out);
  if (op == "nonzero")
    return NonZeroInto(context, data_, out, options_).status();
  if (op == "compress")
    return CompressInto(context, data_, selector_, axis, out);
  if (op == "gather_nd")
    return GatherNDInto(context, data_, selector_, axis, out);
  if (op == "gather_elements")
    return GatherElementsInto(context, data_, selector_, axis, out);
  return FindWhereInto(context, data_, {CompareOp::kGreater, inputs_.threshold},
                       out, options_)
      .status();
}

void Job::RunMemoryLimit(int way, int threads) {
  MoveMemory(static_cast<const uint8_t*>(touched_.data()), touched_.size(),
             static_cast<uint8_t*>(out_.data()), expected_.bytes.size(), way,
             threads);
}

}  // namespace pluck::benchmarks
