#include "pluck/benchmarks/workloads.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"

namespace pluck::benchmarks {
namespace {

using testing::Array;
using testing::Dims;
using testing::Product;

MLDataType TypeNamed(const std::string& name) {
  return DataType::GetDataType(name == "float32" ? "float" : name)
      .value_or(nullptr);
}

bool ParseDims(const std::string& text, Dims& dims) {
  if (text == "-" || text == "()") return true;
  for (const absl::string_view part : absl::StrSplit(text, 'x')) {
    if (!absl::SimpleAtoi(part, &dims.emplace_back())) return false;
  }
  return true;
}

uint64_t Bits(uint64_t stream, uint64_t i) {
  uint64_t z = ((stream << 40) + i + 1) * 0x9e3779b97f4a7c15;
  z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
  z = (z ^ z >> 27) * 0x94d049bb133111eb;
  return z ^ z >> 31;
}

double Unit(int64_t i) {
  return static_cast<double>(Bits(0, i) >> 40) / (1 << 24);
}

Dims Shuffled(int64_t size) {
  Dims order(size);
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(),
            [](int64_t a, int64_t b) { return Bits(1, a) < Bits(1, b); });
  return order;
}

// Writes the low bytes of `value`, which come first in memory.
void Set(Array& array, int64_t i, uint64_t value) {
  std::memcpy(array.at(i), &value, std::min<size_t>(array.width, 8));
}

uint64_t BitsOfOne(MLDataType type) {
  if (type == TypeNamed("float16")) return 0x3c00;
  if (type == TypeNamed("float32")) return 0x3f800000;
  if (type == TypeNamed("double") || type == TypeNamed("complex128"))
    return 0x3ff0000000000000;
  return 1;
}

Array DrawMask(const Workload& workload, MLDataType type, const Dims& dims) {
  const int64_t run = workload.draw == "runs" ? 100 : 1;
  const uint64_t one = BitsOfOne(type);
  Array mask(type, dims);
  for (int64_t i = 0, size = mask.size(); i < size; ++i)
    Set(mask, i, Unit(i / run) < workload.density ? one : 0);
  return mask;
}

// Index i is on an axis of size sizes[i % sizes.size()].
Dims DrawIndices(const std::string& draw, const Dims& dims, const Dims& sizes) {
  const int64_t size = sizes[0];
  const int64_t line = dims.empty() ? 1 : dims.back();
  const Dims shuffled =
      Shuffled(draw == "zipf" || draw == "permutation" ? size : 0);
  Dims indices(Product(dims));
  const auto count = static_cast<int64_t>(indices.size());
  for (int64_t i = 0; i < count; ++i) {
    int64_t& index = indices[i];
    index = static_cast<int64_t>(Bits(0, i) % sizes[i % sizes.size()]);
    if (draw == "zipf")
      index = shuffled[static_cast<int64_t>(std::pow(size, Unit(i))) - 1];
    if (draw == "permutation") index = shuffled[i % size];
    if (draw == "reversed") index = size - 1 - i % size;
    if (draw == "consecutive") index = i % size;
    if (draw == "windows")
      index = i / line * ((size - line) / (count / line)) + i % line;
  }
  if (draw == "sorted") std::sort(indices.begin(), indices.end());
  return indices;
}

}  // namespace

absl::StatusOr<std::vector<Workload>> ReadWorkloads(std::istream& in) {
  std::vector<Workload> workloads;
  bool in_main_suite = true;
  for (std::string line; std::getline(in, line);) {
    const std::vector<std::string> f =
        absl::StrSplit(line, absl::ByAnyChar(" \t\r"), absl::SkipEmpty());
    if (f.empty() || f[0][0] == '#') continue;
    if (f[0][0] == '[') in_main_suite = f[0] == "[main]";
    if (f[0][0] == '[' || !in_main_suite) continue;
    Workload& w = workloads.emplace_back();
    if (f.size() != 11 || TypeNamed(f[3]) == nullptr ||
        !ParseDims(f[4], w.data) || !ParseDims(f[6], w.indices) ||
        (f[5] != "-" && !absl::SimpleAtoi(f[5], &w.axis)) ||
        (f[9] != "-" && !absl::SimpleAtod(f[9], &w.density))) {
      return absl::InvalidArgumentError(
          absl::StrCat("cannot read the workload \"", line, "\""));
    }
    w.group = f[0];
    w.name = f[1];
    w.op = f[2];
    w.type = TypeNamed(f[3]);
    w.index_type = TypeNamed(f[7]);
    w.draw = f[8];
    w.count_by_rank = f[10] == "torch";
  }
  if (workloads.empty())
    return absl::InvalidArgumentError("there are no workloads");
  return workloads;
}

Inputs MakeInputs(const Workload& workload, int64_t scale) {
  Dims dims = workload.data;
  dims[0] *= scale;
  Inputs inputs;
  if (workload.op == "nonzero") {
    inputs.data = DrawMask(workload, workload.type, dims);
    return inputs;
  }
  if (workload.op == "where") {
    std::vector<float> values(Product(dims));
    for (int64_t i = 0, size = Product(dims); i < size; ++i)
      values[i] = static_cast<float>(Unit(i));
    inputs.data = Array::Of(dims, values);
    inputs.threshold = static_cast<float>(1 - workload.density);
    return inputs;
  }
  inputs.data = Array(workload.type, dims);
  for (size_t i = 0; i < inputs.data.bytes.size(); ++i)
    inputs.data.bytes[i] = i % 113;
  if (workload.op == "compress") {
    inputs.selector_dims.assign(1, dims[workload.axis]);
    inputs.selector =
        DrawMask(workload, DataType::GetType<bool>(), inputs.selector_dims);
    return inputs;
  }

  Dims shape = workload.indices;
  if (!shape.empty() && (workload.axis == 0 || workload.op != "gather"))
    shape[0] *= scale;
  inputs.selector_dims = shape;
  if (workload.draw == "repeated") shape.back() = 1;
  const auto first = dims.begin() + workload.axis;
  const Dims indices = DrawIndices(
      workload.draw, shape,
      Dims(first, first + (workload.op == "gather_nd" ? shape.back() : 1)));
  inputs.selector = Array(workload.index_type, shape);
  for (int64_t i = 0, size = Product(shape); i < size; ++i)
    Set(inputs.selector, i, indices[i]);
  return inputs;
}

}  // namespace pluck::benchmarks
