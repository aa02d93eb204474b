// The stages of the decode step, as a user would write them without pluck.

#include <algorithm>
#include <cstring>
#include <functional>
#include <utility>

#include "pluck/examples/decode/decode_step.h"

namespace decode {
namespace {

// For a positive, normal float16.
float FromHalf(uint16_t half) {
  const uint32_t bits = (uint32_t{half} << 13) + ((127 - 15) << 23);
  float value;
  std::memcpy(&value, &bits, sizeof(value));
  return value;
}

// Keeps the best so far in a heap. Of equal values the first wins.
template <int64_t kBest>
void Best(const float* row, int64_t length, float* values, int64_t* indices) {
  std::pair<float, int64_t> heap[kBest];  // A value, and minus its index.
  for (int64_t i = 0; i < kBest; ++i) heap[i] = {row[i], -i};
  std::make_heap(heap, heap + kBest, std::greater<>());
  for (int64_t i = kBest; i < length; ++i) {
    if (row[i] <= heap[0].first) continue;
    std::pop_heap(heap, heap + kBest, std::greater<>());
    heap[kBest - 1] = {row[i], -i};
    std::push_heap(heap, heap + kBest, std::greater<>());
  }
  std::sort(heap, heap + kBest, std::greater<>());
  for (int64_t i = 0; i < kBest; ++i) {
    values[i] = heap[i].first;
    indices[i] = -heap[i].second;
  }
}

}  // namespace

void PlainEmbed(const Step& step) {
  float* __restrict out = step.out.hidden.data();
  for (const int64_t token : step.in.tokens) {
    for (int64_t b = 0; b < kWidth / 32; ++b, out += 32) {
      const Block block = step.model.embedding[token * (kWidth / 32) + b];
      const float scale = FromHalf(block.scale);
      for (int i = 0; i < 32; ++i)
        out[i] = scale * static_cast<float>(block.codes[i]);
    }
  }
}

void PlainWriteKeys(const Step& step) {
  for (int64_t s = 0; s < kBatch; ++s) {
    const float* const from = &step.in.keys[s * kWidth];
    uint16_t* __restrict const to =
        &step.out.cache[step.in.slots[s] * 2 * kWidth];
    for (int64_t i = 0; i < kWidth; ++i) {
      uint32_t bits;
      std::memcpy(&bits, from + i, sizeof(bits));
      to[i] = (bits + 0x7FFF + (bits >> 16 & 1)) >> 16;  // Ties go to even.
    }
  }
}

void PlainRoute(const Step& step) {
  for (int64_t s = 0; s < kBatch; ++s) {
    float* const gates = &step.out.gates[s * kChosen];
    int64_t* const experts = &step.out.experts[s * kChosen];
    Best<kChosen>(&step.in.scores[s * kExperts], kExperts, gates, experts);
    float* __restrict const mixed = &step.out.mixed[s * kWidth];
    std::fill_n(mixed, kWidth, 0.0F);
    for (int64_t c = 0; c < kChosen; ++c) {
      const float gate = gates[c];
      const float* const answer = &step.in.answers[experts[c] * kWidth];
      for (int64_t i = 0; i < kWidth; ++i) mixed[i] += gate * answer[i];
    }
  }
}

void PlainFindCandidates(const Step& step) {
  for (int64_t s = 0; s < kBatch; ++s) {
    Best<kCandidates>(&step.in.logits[s * kVocabulary], kVocabulary,
                      &step.out.best_logits[s * kCandidates],
                      &step.out.candidates[s * kCandidates]);
  }
}

}  // namespace decode
