#include "pluck/kernels/internal/layout/conversion.h"

#include "pluck/kernels/internal/layout/strided_layout.h"

namespace pluck::internal {

bool SurelyStaysFinite(int64_t target, const TensorView& view, MLDataType to) {
  const auto loop = ConversionOf(target, view.type(), to)->stays_finite;
  if (loop == nullptr || view.size() == 0) return true;
  const auto* const data = static_cast<const uint8_t*>(view.data());
  if (view.is_contiguous()) return loop(data, view.size());
  StridedLayout elements = StridedLayout::InMemoryOrder(view);
  const int64_t origin = elements.MakeAscending();
  bool stays = elements.line().stride == sizeof(float);
  elements.ForEachLine(
      0, elements.size(), [&](int64_t start, int64_t /*done*/, int64_t length) {
        return stays = stays && loop(data + (origin + start), length);
      });
  return stays;
}

}  // namespace pluck::internal
