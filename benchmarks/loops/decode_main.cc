// Races the decode step of examples/decode against its plain loops, on one
// thread.

#include <iostream>
#include <vector>

#include "absl/strings/str_format.h"
#include "absl/types/span.h"
#include "pluck/benchmarks/loops/duel.h"
#include "pluck/examples/decode/decode_step.h"

int main() {
  const pluck::Context context;
  const decode::Model model;
  decode::State state;
  // The steps rotate among these, so that no branch predictor learns them.
  std::vector<decode::Inputs> inputs;
  inputs.reserve(16);
  for (uint32_t seed = 0; seed < 16; ++seed) inputs.emplace_back(seed);

  absl::Status status;
  const auto race = [&](const char* name,
                        absl::Span<const decode::Stage> stages) {
    const auto steps = [&](bool with_pluck) {
      return [&, with_pluck](int64_t first, int64_t count) {
        for (int64_t i = first; i < first + count; ++i) {
          const decode::Step step = {model, inputs[i % inputs.size()], state};
          for (const decode::Stage& stage : stages)
            with_pluck ? status.Update(stage.with_pluck(context, step))
                       : stage.plain(step);
        }
      };
    };
    const auto outcome = pluck::benchmarks::Duel(
        steps(false), steps(true), /*loss=*/1, /*after_idle=*/false);
    std::cout << absl::StrFormat("| %s | %.1f | %.1f | %.2f |\n", name,
                                 outcome.peer * 1e6, outcome.pluck * 1e6,
                                 outcome.ratio);
  };
  std::cout << "| stage | loops, us | pluck, us | ratio |\n|---|---|---|---|\n";
  for (const decode::Stage& stage : decode::kStages)
    race(stage.name, {&stage, 1});
  race("the whole step", decode::kStages);
  if (!status.ok()) std::cerr << status << "\n";
  return status.ok() ? 0 : 1;
}
