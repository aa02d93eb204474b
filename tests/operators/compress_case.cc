// Compress: its drawn case and its entry in the registry.

#include <optional>

#include "pluck/kernels/compress.h"
#include "pluck/tests/operators/compress_reference.h"
#include "pluck/tests/support/case_base.h"

namespace pluck::testing {
namespace {

class CompressCase : public CaseBase {
 public:
  using CaseBase::CaseBase;

  void Run() {
    if (draw_.OneIn(8)) return CheckArbitraryArguments(CallAndInfer);
    const MLDataType type = draw_.Type(true);
    Array data = draw_.Data(type, draw_.Shape(draw_.Below(4), Budget(type)));
    const auto rank = static_cast<int64_t>(data.dims.size());
    std::optional<int64_t> axis, given;
    if (rank != 0 && draw_.OneIn(2)) axis = draw_.Below(rank);
    if (axis) given = Spell(*axis, rank);
    Dims dims = {axis ? data.dims[*axis] : data.size()};
    if (draw_.OneIn(4)) dims[0] = draw_.Below(dims[0] + 70);
    if (!axis && draw_.OneIn(4)) dims = data.dims;
    Array mask = draw_.Mask(draw_.Type(false), dims);
    const Placed d = Place(data), m = Place(mask);
    const bool by_scan = draw_.OneIn(2);
    Check(
        reference::Compress(data, mask, axis),
        InferCompressShape(data.dims, dims, given),
        [&](const Context& c) {
          return Compress(c, d.view(), m.view(), given);
        },
        [&](const Context& c, const auto& out) {
          return by_scan ? CompressInto(c, d.view(), *ScanNonZero(c, m.view()),
                                        given, out)
                         : CompressInto(c, d.view(), m.view(), given, out);
        });
  }

 private:
  static CallAndShape CallAndInfer(const Context& c, const TensorView& data,
                                   const TensorView& selector, int64_t axis,
                                   int64_t /*batch_dims*/) {
    return {Compress(c, data, selector, axis),
            InferCompressShape(data.shape(), selector.shape(), axis)};
  }
};

absl::StatusOr<Tensor> CallCompress(const Context& c, const TensorView& data,
                                    const TensorView& selector) {
  return Compress(c, data, selector);
}

const Registration kCompress({"Compress", DrawAndCheck<CompressCase>,
                              CallCompress});

}  // namespace
}  // namespace pluck::testing
