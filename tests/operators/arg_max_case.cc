// ArgMax and ArgMin: their reference, their drawn case and their entry in the
// registry.

#include <cmath>
#include <optional>

#include "pluck/kernels/arg_max.h"
#include "pluck/tests/support/elements.h"
#include "pluck/tests/support/rank_case_base.h"

namespace pluck::testing {
namespace {

class ArgMaxCase : public RankCaseBase {
 public:
  using RankCaseBase::RankCaseBase;

  void Run() {
    Array x = Ranked();
    const Placed in = Place(x);
    const auto rank = static_cast<int64_t>(x.dims.size());
    std::optional<int64_t> axis;
    std::optional<int64_t> spelled;
    if (!draw_.OneIn(4)) {
      axis = draw_.Below(rank);
      spelled = Spell(*axis, rank);
    }
    if ((axis ? x.dims[*axis] : x.size()) == 0)
      return Expect(!ArgMax(contexts_[0], in.view(), spelled).ok(),
                    "an empty axis");
    const bool largest = draw_.OneIn(2);
    const ArgMaxOptions options = {draw_.OneIn(2), draw_.OneIn(3), IndexType()};
    story_ << " largest " << largest << " last " << options.select_last;
    takes_strided_outputs_ = false;
    Check(
        Reference(x, axis, largest, options),
        (largest ? InferArgMaxShape : InferArgMinShape)(x.dims, spelled,
                                                        options),
        [&](const Context& c) {
          return (largest ? ArgMax : ArgMin)(c, in.view(), spelled, options);
        },
        [&](const Context& c, const auto& out) {
          return (largest ? ArgMaxInto : ArgMinInto)(c, in.view(), spelled, out,
                                                     options);
        });
  }

 private:
  static Array Reference(const Array& x, std::optional<int64_t> axis,
                         bool largest, const ArgMaxOptions& options) {
    Dims dims;
    for (int64_t i = 0; i < static_cast<int64_t>(x.dims.size()); ++i) {
      const bool is_reduced = !axis || i == *axis;
      if (!is_reduced || options.keep_dims)
        dims.push_back(is_reduced ? 1 : x.dims[i]);
    }
    Dims scores = Scores(x, false);
    for (int64_t i = 0, size = x.size(); !largest && i < size; ++i) {
      if (!std::isnan(reference::ToDouble(x, i))) scores[i] = ~scores[i];
    }
    Dims best;
    for (const Dims& row :
         axis ? RowsAlong(x.dims, *axis) : RowsAlong({x.size()}, 0)) {
      size_t at = 0;
      for (size_t i = 1; i < row.size(); ++i) {
        const int64_t held = scores[row[at]];
        if (scores[row[i]] > held ||
            (options.select_last && scores[row[i]] == held))
          at = i;
      }
      best.push_back(static_cast<int64_t>(at));
    }
    return AsIndices(dims, best, options.index_type);
  }
};

absl::StatusOr<Tensor> CallArgMax(const Context& c, const TensorView& /*data*/,
                                  const TensorView& selector) {
  return ArgMax(c, AsRows(selector, 2), 1);
}

const Registration kArgMax({"ArgMax", DrawAndCheck<ArgMaxCase>, CallArgMax});

}  // namespace
}  // namespace pluck::testing
