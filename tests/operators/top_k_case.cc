// TopK: its reference, its drawn case and its entry in the registry.

#include <algorithm>
#include <cstring>
#include <numeric>
#include <utility>

#include "pluck/kernels/top_k.h"
#include "pluck/tests/support/rank_case_base.h"

namespace pluck::testing {
namespace {

class TopKCase : public RankCaseBase {
 public:
  using RankCaseBase::RankCaseBase;

  void Run() {
    Array x = Ranked();
    const Placed in = Place(x);
    const auto rank = static_cast<int64_t>(x.dims.size());
    const int64_t axis =
        draw_.OneIn(2)
            ? draw_.Below(rank)
            : std::max_element(x.dims.begin(), x.dims.end()) - x.dims.begin();
    const int64_t length = x.dims[axis];
    const int64_t most =
        draw_.OneOf<int64_t>({1, 8, 8, 100, length / 16 + 1, length});
    const int64_t k =
        std::min(length, draw_.OneIn(30) ? 0 : 1 + draw_.Below(most + 1));
    const TopKOptions options = {!draw_.OneIn(3), !draw_.OneIn(3),
                                 draw_.OneIn(4), IndexType()};
    story_ << " k " << k << " largest " << options.largest << " sorted "
           << options.sorted << " by magnitude " << options.by_magnitude;
    const int64_t spelled = Spell(axis, rank);
    const std::pair<Array, Array> expected = Reference(x, k, axis, options);
    takes_strided_outputs_ = false;
    Check(
        expected.second, InferTopKShape(x.dims, k, spelled),
        [&](const Context& c) -> absl::StatusOr<Tensor> {
          auto top = TopK(c, in.view(), k, spelled, options);
          if (!top.ok()) return top.status();
          ExpectSame(top->values, expected.first);
          return std::move(top->indices);
        },
        [&](const Context& c, const auto& indices) {
          const Placed values(Array(x.type, expected.first.dims), {});
          absl::Status status =
              TopKInto(c, in.view(), k, spelled, values.mutable_view(), indices,
                       options);
          Expect(values.SurroundingsIntact(), "the bytes around the values");
          ExpectSame(values.view(), expected.first);
          return status;
        });
  }

 private:
  // The values and the indices.
  static std::pair<Array, Array> Reference(const Array& x, int64_t k,
                                           int64_t axis,
                                           const TopKOptions& options) {
    Dims dims = x.dims;
    dims[axis] = k;
    Array values(x.type, dims);
    Dims indices(values.size());
    const Dims scores = Scores(x, options.by_magnitude);
    const std::vector<Dims> rows = RowsAlong(x.dims, axis);
    const std::vector<Dims> outputs = RowsAlong(dims, axis);
    for (size_t r = 0; r < rows.size(); ++r) {
      const Dims& row = rows[r];
      Dims order(row.size());
      std::iota(order.begin(), order.end(), 0);
      std::sort(order.begin(), order.end(), [&](int64_t a, int64_t b) {
        if (scores[row[a]] == scores[row[b]]) return a < b;
        return options.largest ? scores[row[a]] > scores[row[b]]
                               : scores[row[a]] < scores[row[b]];
      });
      if (!options.sorted) std::sort(order.begin(), order.begin() + k);
      for (int64_t i = 0; i < k; ++i) {
        indices[outputs[r][i]] = order[i];
        std::memcpy(values.at(outputs[r][i]), x.at(row[order[i]]), x.width);
      }
    }
    return {values, AsIndices(dims, indices, options.index_type)};
  }
};

absl::StatusOr<Tensor> CallTopK(const Context& c, const TensorView& /*data*/,
                                const TensorView& selector) {
  auto top = TopK(c, selector, selector.size() / 64 + 2);
  if (!top.ok()) return top.status();
  return std::move(top->indices);
}

const Registration kTopK({"TopK", DrawAndCheck<TopKCase>, CallTopK});

}  // namespace
}  // namespace pluck::testing
