#include "pluck/kernels/internal/scatter/update_extras.h"

#include <algorithm>
#include <cstring>

#include "pluck/kernels/internal/picks/plain_picks.h"
#include "pluck/kernels/internal/scatter/arithmetic.h"

namespace pluck::internal {

UpdateExtras::UpdateExtras(const Context& context, const ExtraInputs& inputs,
                           const TensorShape& picks)
    : inputs_(inputs) {
  if (inputs.weights != nullptr) weights_.emplace(*inputs.weights, picks, 1);
  if (inputs.indices == nullptr) return;
  layout_ = {inputs.axis, 1, StridedLayout(*inputs.indices)};
  picks_.emplace(context, *inputs.source, *inputs.indices, *layout_);
}

template <typename Weight>
void UpdateExtras::ListWeights(int64_t first, int64_t count,
                               uint64_t* weights) const {
  const uint8_t* const data = weights_->data;
  const int64_t stride = weights_->rows.line().stride;
  weights_->rows.ForEachLine(
      first, count, [=](int64_t offset, int64_t done, int64_t length) {
        for (int64_t i = 0; i < length; ++i) {
          Weight weight;
          std::memcpy(&weight, data + (offset + i * stride), sizeof(Weight));
          weights[done + i] = weight;
        }
        return true;
      });
}

void UpdateExtras::List(int64_t first, int64_t count, Block& from,
                        uint64_t* weights) const {
  // The indices have been checked, so one is bad only if another thread has
  // changed it.
  if (!picks_ || picks_->Resolve(first, count, from))
    std::fill_n(from.offsets, count, 0);
  if (!weights_) return;
  constexpr decltype(&UpdateExtras::ListWeights<uint8_t>) kByWidth[] = {
      &UpdateExtras::ListWeights<uint8_t>, &UpdateExtras::ListWeights<uint16_t>,
      &UpdateExtras::ListWeights<uint32_t>,
      &UpdateExtras::ListWeights<uint64_t>};
  (this->*kByWidth[Log2(weights_->width)])(first, count, weights);
}

bool UpdateExtras::SuitDirectLoop(const ExtraInputs& inputs,
                                  const TensorShape& picks,
                                  int64_t index_bytes) {
  return inputs.indices != nullptr &&
         PlainIndexBytes(*inputs.indices) == index_bytes &&
         (inputs.weights == nullptr ||
          RowLayout(*inputs.weights, picks, 1).rows.rank() == 1);
}

void UpdateExtras::Describe(int64_t first, WeightedRows& rows) const {
  const int64_t bytes = picks_->index_bytes();
  rows.from = {
      static_cast<const uint8_t*>(inputs_.source->data()),
      static_cast<const uint8_t*>(inputs_.indices->data()) + first * bytes,
      picks_->axis().stride,
      LimitOf(picks_->axis().size, bytes, /*is_signed=*/true) - 1};
  rows.weight_stride = weights_ ? weights_->rows.line().stride : 0;
  rows.weights = weights_ ? weights_->data + first * rows.weight_stride
                          : IdentityOf(inputs_.source->type(), Reduction::kMul);
}

void ListUpdates(int64_t target, const OffsetPattern& update_rows,
                 const UpdateExtras* extras, int64_t first, int64_t pick,
                 int64_t count, Block& from, uint64_t* weights) {
  if (extras != nullptr) {
    extras->List(pick, count, from, weights);
  } else {
    std::fill_n(from.offsets, count, 0);
  }
  update_rows.ForEachRun(
      first, count,
      [&](int64_t base, int64_t start, int64_t done, int64_t length) {
        GetIndexLoops(target).add(base, update_rows.offsets() + start, length,
                                  from.offsets + done);
      });
}

}  // namespace pluck::internal
