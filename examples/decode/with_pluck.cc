// The stages of the decode step, with pluck. None of them allocates.

#include <optional>

#include "pluck/examples/decode/decode_step.h"
#include "pluck/kernels/gather_dequantize.h"
#include "pluck/kernels/gather_reduce.h"
#include "pluck/kernels/scatter.h"
#include "pluck/kernels/top_k.h"

namespace decode {

absl::Status Embed(const pluck::Context& context, const Step& step) {
  const auto* const bytes =
      reinterpret_cast<const uint8_t*>(step.model.embedding.data());
  const absl::StatusOr<pluck::QuantizedTable> table =
      pluck::QuantizedTable::FromGgml(
          {bytes, {kVocabulary, kWidth / 32 * int64_t{sizeof(Block)}}},
          pluck::GgmlType::kQ8_0);
  if (!table.ok()) return table.status();
  return pluck::GatherDequantizeInto(
      context, *table, {step.in.tokens.data(), {kBatch}},
      {step.out.hidden.data(), {kBatch, kWidth}});
}

// The view steps over the rows of values. The scatter converts float32 to
// bfloat16.
absl::Status WriteKeys(const pluck::Context& context, const Step& step) {
  const pluck::MutableTensorView cached_keys(
      pluck::DataType::GetType<pluck::BFloat16>(), step.out.cache.data(),
      {kSlots, kWidth}, /*byte_strides=*/{4 * kWidth, 2});
  return pluck::ScatterInPlace(context, cached_keys,
                               {step.in.slots.data(), {kBatch}},
                               {step.in.keys.data(), {kBatch, kWidth}});
}

// Each sequence gets the weighted sum of its best experts' answers.
absl::Status Route(const pluck::Context& context, const Step& step) {
  const pluck::MutableTensorView gates(step.out.gates.data(),
                                       {kBatch, kChosen});
  const pluck::MutableTensorView experts(step.out.experts.data(),
                                         {kBatch, kChosen});
  absl::Status status =
      pluck::TopKInto(context, {step.in.scores.data(), {kBatch, kExperts}},
                      kChosen, /*axis=*/1, gates, experts);
  if (!status.ok()) return status;
  pluck::GatherReduceOptions weighted;
  weighted.weights = gates;
  return pluck::GatherReduceInto(
      context, {step.in.answers.data(), {kExperts, kWidth}}, experts.view(),
      /*offsets=*/std::nullopt, {step.out.mixed.data(), {kBatch, kWidth}},
      weighted);
}

absl::Status FindCandidates(const pluck::Context& context, const Step& step) {
  return pluck::TopKInto(
      context, {step.in.logits.data(), {kBatch, kVocabulary}}, kCandidates,
      /*axis=*/1, {step.out.best_logits.data(), {kBatch, kCandidates}},
      {step.out.candidates.data(), {kBatch, kCandidates}});
}

}  // namespace decode
