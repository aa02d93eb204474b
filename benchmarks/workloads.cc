#include "pluck/benchmarks/workloads.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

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

Array DrawMask(const Workload& workload, MLDataType type, const Dims& dims) {
  std::mt19937_64 random(1);
  std::bernoulli_distribution coin(workload.density);
  Array mask(type, dims);
  bool hit = false;
  for (int64_t i = 0, size = mask.size(); i < size; ++i) {
    if (workload.draw != "runs" || i % 100 == 0) hit = coin(random);
    mask.at(i)[mask.width - 1] = hit ? 1 : 0;
  }
  return mask;
}

// Index i is on an axis of size sizes[i % sizes.size()].
Dims DrawIndices(const std::string& draw, const Dims& dims, const Dims& sizes) {
  std::mt19937_64 random(1);
  const int64_t size = sizes[0];
  const int64_t line = dims.empty() ? 1 : dims.back();
  Dims ranks(draw == "zipf" || draw == "permutation" ? size : 0);
  std::iota(ranks.begin(), ranks.end(), 0);
  std::shuffle(ranks.begin(), ranks.end(), random);
  Dims indices(Product(dims));
  const auto count = static_cast<int64_t>(indices.size());
  for (int64_t i = 0; i < count; ++i) {
    int64_t& index = indices[i];
    index = static_cast<int64_t>(random() % sizes[i % sizes.size()]);
    if (draw == "zipf")
      index = ranks[static_cast<int64_t>(std::pow(
                        size, std::uniform_real_distribution<>()(random))) -
                    1];
    if (draw == "permutation") index = ranks[i % size];
    if (draw == "reversed") index = size - 1 - i % size;
    if (draw == "consecutive") index = i % size;
    if (draw == "windows")
      index = i / line * ((size - line) / (count / line)) + i % line;
    if (draw == "repeated") index = indices[i - i % line];
  }
  if (draw == "sorted") std::sort(indices.begin(), indices.end());
  return indices;
}

// The lines that Gather reads from one slab, times the slabs.
int64_t GatheredBytes(const Array& data, int64_t axis, const Dims& indices) {
  const int64_t row = Product(data.dims, axis + 1) * data.width;
  const int64_t slab = row * data.dims[axis];
  std::vector<bool> lines(slab / 64 + 1);
  for (const int64_t index : indices) {
    std::fill(lines.begin() + index * row / 64,
              lines.begin() + (index * row + row - 1) / 64 + 1, true);
  }
  return std::min<int64_t>(slab,
                           64 * std::count(lines.begin(), lines.end(), true)) *
         Product(data.dims, 0, axis);
}

}  // namespace

absl::StatusOr<std::vector<Workload>> ReadWorkloads(std::istream& in) {
  std::vector<Workload> workloads;
  for (std::string line; std::getline(in, line);) {
    const std::vector<std::string> f =
        absl::StrSplit(line, absl::ByAnyChar(" \t\r"), absl::SkipEmpty());
    if (f.empty() || f[0][0] == '#') continue;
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
  if (workload.op == "nonzero" || workload.op == "where") {
    return {DrawMask(workload, workload.type, dims),
            {},
            Product(dims) * workload.type->BitWidth() / 8};
  }
  Inputs inputs = {Array(workload.type, dims), {}, 0};
  for (size_t i = 0; i < inputs.data.bytes.size(); ++i)
    inputs.data.bytes[i] = i % 251;

  Dims indices;
  Dims shape = workload.indices;
  if (workload.op == "compress") {
    inputs.selector = DrawMask(workload, DataType::GetType<bool>(), {dims[0]});
    for (int64_t i = 0; i < dims[0]; ++i) {
      if (inputs.selector.bytes[i] != 0) indices.push_back(i);
    }
  } else {
    if (!shape.empty() && (workload.axis == 0 || workload.op != "gather"))
      shape[0] *= scale;
    const auto first = dims.begin() + workload.axis;
    indices = DrawIndices(
        workload.draw, shape,
        Dims(first, first + (workload.op == "gather_nd" ? shape.back() : 1)));
    inputs.selector =
        workload.index_type->BitWidth() == 64
            ? Array::Of(shape, indices)
            : Array::Of(shape,
                        std::vector<int32_t>(indices.begin(), indices.end()));
  }
  const bool by_rows = workload.op == "gather" || workload.op == "compress";
  const int64_t picks =
      workload.op == "gather_nd" || workload.draw == "repeated"
          ? Product(shape, 0, shape.size() - 1)
          : Product(shape);
  inputs.touched_bytes =
      static_cast<int64_t>(inputs.selector.bytes.size()) +
      (by_rows ? GatheredBytes(inputs.data, workload.axis, indices)
               : std::min<int64_t>(inputs.data.size() * inputs.data.width,
                                   picks * 64));
  return inputs;
}

}  // namespace pluck::benchmarks
