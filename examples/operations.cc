// The threes and their ink again, as a list of operations over registers.

#include <iostream>
#include <utility>
#include <vector>

#include "pluck/eval/operations.h"
#include "pluck/tools/npy.h"

namespace {

absl::Status Run() {
  pluck::Registers inputs;
  for (const std::string name : {"images", "is_three"}) {
    auto file =
        pluck::tools::ReadNpyFile("examples/data/digits/" + name + ".npy");
    if (!file.ok()) return file.status();
    inputs = inputs.With(name, std::move(file->storage));
  }

  const std::vector<pluck::Operation> program = {
      pluck::NonZeroOp{"is_three", "where"},
      pluck::GatherNDOp{"images", "where", "threes"},
      pluck::NonZeroOp{"threes", "ink"},
  };
  const auto results = pluck::ApplyAll(pluck::Context(), program, inputs);
  if (!results.ok()) return results.status();

  for (const pluck::Operation& operation : program)
    std::cout << operation << "\n";
  for (const char* name : {"where", "threes", "ink"}) {
    std::cout << name << ": " << (*results->GetTensor(name))->shape() << "\n";
  }
  return absl::OkStatus();
}

}  // namespace

int main() {
  const absl::Status status = Run();
  if (!status.ok()) std::cerr << status.message() << "\n";
  return status.ok() ? 0 : 1;
}
