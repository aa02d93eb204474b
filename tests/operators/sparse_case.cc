// Sparse: its drawn case and its entry in the registry.

#include <algorithm>

#include "pluck/kernels/sparse.h"
#include "pluck/tests/operators/nonzero_reference.h"
#include "pluck/tests/support/case_base.h"
#include "pluck/tests/support/elements.h"

namespace pluck::testing {
namespace {

class SparseCase : public CaseBase {
 public:
  using CaseBase::CaseBase;

  // A round trip through a sparse tensor changes only -0, which becomes 0.
  void Run() {
    Array x = draw_.Mask(draw_.Type(false),
                         draw_.Shape(draw_.Below(4), draw_.Budget()));
    const Placed in = Place(x);
    Array expected(x.type, x.dims);
    const Array hits = reference::NonZero(x, {Layout::kFlat});
    for (int64_t n = 0; n < hits.size(); ++n) {
      const auto i = static_cast<int64_t>(reference::ToDouble(hits, n));
      std::copy_n(x.at(i), x.width, expected.at(i));
    }
    Check(
        expected, TensorShape(x.dims),
        [&](const Context& c) {
          return SparseToDense(c, *DenseToSparse(c, in.view()));
        },
        nullptr);
  }
};

absl::StatusOr<Tensor> CallSparse(const Context& c, const TensorView& /*data*/,
                                  const TensorView& selector) {
  const auto sparse = DenseToSparse(c, selector);
  if (!sparse.ok()) return sparse.status();
  return SparseToDense(c, *sparse);
}

const Registration kSparse({"Sparse", DrawAndCheck<SparseCase>, CallSparse});

}  // namespace
}  // namespace pluck::testing
