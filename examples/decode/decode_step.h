// One decode step of a language model, for a batch of sequences. The matrix
// products are left out, and random numbers stand for their results. Each stage
// is written twice: with pluck, and as plain loops.

#ifndef PLUCK_EXAMPLES_DECODE_DECODE_STEP_H_
#define PLUCK_EXAMPLES_DECODE_DECODE_STEP_H_

#include <cstdint>
#include <vector>

#include "absl/status/status.h"
#include "pluck/dispatch/context.h"

namespace decode {

inline constexpr int64_t kBatch = 4;
inline constexpr int64_t kVocabulary = 32'000;
inline constexpr int64_t kWidth = 1024;
inline constexpr int64_t kSlots = 4096;
inline constexpr int64_t kExperts = 64;
inline constexpr int64_t kChosen = 8;       // The experts for each sequence.
inline constexpr int64_t kCandidates = 50;  // The tokens to sample from.

// A block of ggml's Q8_0. An element is its code times the scale.
struct Block {
  uint16_t scale;  // The bits of a float16.
  int8_t codes[32];
};

struct Model {
  Model();

  std::vector<Block> embedding;  // [kVocabulary, kWidth / 32]
};

// What the step reads besides the model.
struct Inputs {
  explicit Inputs(uint32_t seed);

  std::vector<int64_t> tokens;  // [kBatch]
  std::vector<int64_t> slots;  // [kBatch]: where each sequence is in the cache.
  std::vector<float> keys;     // [kBatch, kWidth]
  std::vector<float> scores;   // [kBatch, kExperts], from the router.
  std::vector<float> answers;  // [kExperts, kWidth], from the experts.
  std::vector<float> logits;   // [kBatch, kVocabulary]
};

// What it writes.
struct State {
  std::vector<float> hidden = std::vector<float>(kBatch * kWidth);
  // The bits of bfloat16. Each slot has a row of keys and then a row of values.
  std::vector<uint16_t> cache = std::vector<uint16_t>(kSlots * 2 * kWidth);
  std::vector<float> gates = std::vector<float>(kBatch * kChosen);
  std::vector<int64_t> experts = std::vector<int64_t>(kBatch * kChosen);
  std::vector<float> mixed = std::vector<float>(kBatch * kWidth);
  std::vector<float> best_logits = std::vector<float>(kBatch * kCandidates);
  std::vector<int64_t> candidates = std::vector<int64_t>(kBatch * kCandidates);
};

struct Step {
  const Model& model;
  const Inputs& in;
  State& out;
};

// With pluck.
absl::Status Embed(const pluck::Context& context, const Step& step);
absl::Status WriteKeys(const pluck::Context& context, const Step& step);
absl::Status Route(const pluck::Context& context, const Step& step);
absl::Status FindCandidates(const pluck::Context& context, const Step& step);

// As plain loops, which trust their indices.
void PlainEmbed(const Step& step);
void PlainWriteKeys(const Step& step);
void PlainRoute(const Step& step);
void PlainFindCandidates(const Step& step);

struct Stage {
  const char* name;
  absl::Status (*with_pluck)(const pluck::Context&, const Step&);
  void (*plain)(const Step&);
};

inline constexpr Stage kStages[] = {
    {"quantised embedding", Embed, PlainEmbed},
    {"write into the cache", WriteKeys, PlainWriteKeys},
    {"routing", Route, PlainRoute},
    {"top k of the logits", FindCandidates, PlainFindCandidates},
};

}  // namespace decode

#endif  // PLUCK_EXAMPLES_DECODE_DECODE_STEP_H_
