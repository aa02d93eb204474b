// CountAlong: its reference, its drawn case and its entry in the registry.

#include <vector>

#include "pluck/kernels/count_along.h"
#include "pluck/tests/support/case_base.h"
#include "pluck/tests/support/elements.h"

namespace pluck::testing::reference {
namespace {

// `summed` says for each dimension whether it is an axis.
Array CountAlong(const Array& x, const std::vector<bool>& summed,
                 bool keep_dims) {
  Dims dims;
  for (size_t k = 0; k < summed.size(); ++k) {
    if (!summed[k] || keep_dims) dims.push_back(summed[k] ? 1 : x.dims[k]);
  }
  Dims counts(Product(dims)), at(x.dims.size());
  VisitElements(x, [&](int64_t, bool hit) {
    int64_t to = 0;
    for (size_t k = 0; k < at.size(); ++k)
      to = summed[k] ? to : to * x.dims[k] + at[k];
    counts[to] += hit ? 1 : 0;
    for (size_t k = at.size(); k-- > 0 && ++at[k] == x.dims[k];) at[k] = 0;
  });
  return Array::Of(dims, counts);
}

}  // namespace
}  // namespace pluck::testing::reference

namespace pluck::testing {
namespace {

class CountAlongCase : public CaseBase {
 public:
  using CaseBase::CaseBase;

  void Run() {
    Array x = draw_.Mask(draw_.Type(false),
                         draw_.Shape(draw_.Below(6), draw_.Budget()));
    const Placed in = Place(x);
    const auto rank = static_cast<int64_t>(x.dims.size());
    std::vector<bool> summed(rank);
    Dims axes;
    for (int64_t axis = 0; axis < rank; ++axis) {
      summed[axis] = draw_.OneIn(2);
      if (summed[axis])
        axes.insert(draw_.OneIn(2) ? axes.begin() : axes.end(),
                    Spell(axis, rank));
    }
    const CountOptions options = {draw_.OneIn(2)};
    const bool by_scan = draw_.OneIn(2);
    takes_strided_outputs_ = false;
    Check(
        reference::CountAlong(x, summed, options.keep_dims),
        InferCountNonZeroAlongShape(x.dims, axes, options),
        [&](const Context& c) {
          return by_scan ? CountNonZeroAlong(c, *ScanNonZero(c, in.view()),
                                             axes, options)
                         : CountNonZeroAlong(c, in.view(), axes, options);
        },
        [&](const Context& c, const auto& out) {
          return by_scan
                     ? CountNonZeroAlongInto(c, *ScanNonZero(c, in.view()),
                                             axes, out, options)
                     : CountNonZeroAlongInto(c, in.view(), axes, out, options);
        });
  }
};

absl::StatusOr<Tensor> CallCountAlong(const Context& c,
                                      const TensorView& /*data*/,
                                      const TensorView& selector) {
  return CountNonZeroAlong(c, AsRows(selector, 2), {1});
}

const Registration kCountAlong({"CountAlong", DrawAndCheck<CountAlongCase>,
                                CallCountAlong});

}  // namespace
}  // namespace pluck::testing
