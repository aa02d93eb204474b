// A mixture-of-experts layer. pluck routes each token to its best experts,
// groups the choices by expert, dispatches the tokens, and combines the
// answers.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <iostream>
#include <random>
#include <vector>

#include "pluck/dispatch/tbb_context.h"
#include "pluck/kernels/gather.h"
#include "pluck/kernels/group_indices.h"
#include "pluck/kernels/scatter.h"
#include "pluck/kernels/top_k.h"

namespace {

constexpr int64_t kTokens = 512, kWidth = 64, kExperts = 8, kTop = 2;
constexpr int64_t kChoices = kTokens * kTop;

// It stands for an expert's matrix products.
float Expert(int64_t expert, float x) {
  return std::tanh(x + static_cast<float>(expert));
}

absl::Status Layer(const pluck::Context& context, const float* tokens,
                   const float* scores, float* result) {
  // Route. Choice c is of token c / kTop, and its score is its gate.
  std::vector<float> gates(kChoices), sorted_gates(kChoices),
      rows(kChoices * kWidth);
  std::vector<int64_t> experts(kChoices), order(kChoices),
      offsets(kExperts + 1);
  absl::Status status = pluck::TopKInto(
      context, {scores, {kTokens, kExperts}}, kTop, /*axis=*/1,
      {gates.data(), {kTokens, kTop}}, {experts.data(), {kTokens, kTop}});
  if (!status.ok()) return status;

  // Group. Expert e has the choices in `order` from offsets[e] up to offsets[e
  // + 1].
  status = pluck::GroupIndicesInto(context, {experts.data(), {kChoices}},
                                   kExperts, {order.data(), {kChoices}},
                                   {offsets.data(), {kExperts + 1}})
               .status();
  if (!status.ok()) return status;

  // Dispatch. Each expert gets its tokens as consecutive rows.
  std::vector<int64_t> owners(kChoices);
  for (int64_t i = 0; i < kChoices; ++i) owners[i] = order[i] / kTop;
  const pluck::TensorView to(owners.data(), {kChoices});
  const pluck::MutableTensorView batches(rows.data(), {kChoices, kWidth});
  status = pluck::GatherInto(context, {tokens, {kTokens, kWidth}}, to,
                             /*axis=*/0, batches);
  status.Update(pluck::GatherInto(context, {gates.data(), {kChoices}},
                                  {order.data(), {kChoices}}, /*axis=*/0,
                                  {sorted_gates.data(), {kChoices}}));
  if (!status.ok()) return status;
  for (int64_t e = 0; e < kExperts; ++e) {
    for (int64_t i = offsets[e] * kWidth; i < offsets[e + 1] * kWidth; ++i)
      rows[i] = Expert(e, rows[i]);
  }

  // Combine. Each token becomes the weighted sum of its experts' answers.
  pluck::ScatterOptions sum;
  sum.reduction = pluck::Reduction::kAdd;
  sum.include_self = false;
  sum.weights = pluck::TensorView(sorted_gates.data(), {kChoices});
  return pluck::ScatterInPlace(context, {result, {kTokens, kWidth}}, to,
                               batches, /*axis=*/0, sum);
}

// One element of the result, by a plain loop.
float Expected(float x, const float* scores) {
  float total = 0;
  for (int64_t e = 0; e < kExperts; ++e) {
    const auto better =
        std::count_if(scores, scores + kExperts,
                      [&](float score) { return score > scores[e]; });
    if (better < kTop) total += scores[e] * Expert(e, x);
  }
  return total;
}

}  // namespace

int main() {
  std::vector<float> tokens(kTokens * kWidth), scores(kTokens * kExperts),
      result(tokens.size());
  std::mt19937 random(1);
  std::uniform_real_distribution<float> unit;
  for (float& x : tokens) x = -kExperts * unit(random);
  for (float& score : scores) score = unit(random);
  const absl::Status status =
      Layer(pluck::TbbContext(), tokens.data(), scores.data(), result.data());
  if (!status.ok()) {
    std::cerr << status << "\n";
    return 1;
  }
  for (size_t i = 0; i < result.size(); ++i) {
    if (std::abs(result[i] -
                 Expected(tokens[i], &scores[i / kWidth * kExperts])) > 1e-5F) {
      std::cerr << "Element " << i << " differs from the plain loop's.\n";
      return 1;
    }
  }
  std::cout << kTokens << " tokens through " << kTop << " of " << kExperts
            << " experts each, as a plain loop gives\n";
}
