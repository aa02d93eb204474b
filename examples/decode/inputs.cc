// Makes up a model, and the inputs of a step.

#include <random>

#include "pluck/examples/decode/decode_step.h"

namespace decode {

Model::Model() : embedding(kVocabulary * kWidth / 32) {
  std::minstd_rand random(1);
  for (Block& block : embedding) {
    block.scale = 0x2000 + random() % 0x1000;
    for (int8_t& code : block.codes) code = static_cast<int8_t>(random());
  }
}

Inputs::Inputs(uint32_t seed) {
  std::mt19937 random(seed);
  for (int64_t s = 0; s < kBatch; ++s) {
    tokens.push_back(static_cast<int64_t>(random() % kVocabulary));
    slots.push_back(static_cast<int64_t>(random() % kSlots));
  }
  // Small whole numbers have exact sums, with or without FMA.
  const auto numbers = [&](int64_t count, uint32_t limit) {
    std::vector<float> values(count);
    for (float& value : values) value = static_cast<float>(random() % limit);
    return values;
  };
  keys = numbers(kBatch * kWidth, 100'000);
  scores = numbers(kBatch * kExperts, 1000);
  answers = numbers(kExperts * kWidth, 1000);
  logits = numbers(kBatch * kVocabulary, 1'000'000);
}

}  // namespace decode
