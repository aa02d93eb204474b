// Runs a few decode steps with pluck, and checks them against plain loops.

#include <iostream>

#include "pluck/examples/decode/decode_step.h"

int main() {
  const pluck::Context context;
  const decode::Model model;
  decode::State ours, plain;
  for (uint32_t position = 0; position < 16; ++position) {
    const decode::Inputs inputs(position);
    for (const decode::Stage& stage : decode::kStages) {
      if (const absl::Status status =
              stage.with_pluck(context, {model, inputs, ours});
          !status.ok()) {
        std::cerr << stage.name << ": " << status << "\n";
        return 1;
      }
      stage.plain({model, inputs, plain});
    }
    if (ours.hidden != plain.hidden || ours.cache != plain.cache ||
        ours.experts != plain.experts || ours.mixed != plain.mixed ||
        ours.best_logits != plain.best_logits ||
        ours.candidates != plain.candidates) {
      std::cerr << "Step " << position << " differs from the plain loops.\n";
      return 1;
    }
  }
  std::cout << "16 decode steps gave the same results as plain loops.\n";
}
