// Finds the threes among handwritten digits, gathers their images and counts
// their ink.

#include <cstdint>
#include <iostream>

#include "pluck/dispatch/tbb_context.h"
#include "pluck/kernels/gather.h"
#include "pluck/kernels/nonzero.h"
#include "pluck/tools/npy.h"

namespace {

// Pixels go from 0 to 16.
void Draw(absl::Span<const uint8_t> pixels, int64_t width) {
  for (size_t i = 0; i < pixels.size(); ++i) {
    const char shade = " .:-=+*#@"[pixels[i] / 2];
    std::cout << shade << shade << ((i + 1) % width == 0 ? "\n" : "");
  }
}

absl::Status Run() {
  const auto images =
      pluck::tools::ReadNpyFile("examples/data/digits/images.npy");
  if (!images.ok()) return images.status();
  const auto is_three =
      pluck::tools::ReadNpyFile("examples/data/digits/is_three.npy");
  if (!is_three.ok()) return is_three.status();

  const pluck::Context context = pluck::TbbContext();
  const auto where =
      pluck::NonZero(context, is_three->view, {pluck::Layout::kFlat});
  if (!where.ok()) return where.status();
  const auto threes = pluck::Gather(context, images->view, *where, /*axis=*/0);
  if (!threes.ok()) return threes.status();
  const auto ink = pluck::CountNonZero(context, *threes);
  if (!ink.ok()) return ink.status();

  const pluck::TensorShape& shape = threes->shape();
  Draw(threes->As<uint8_t>()->first(shape.SizeFromDimension(1)), shape[2]);
  std::cout << shape[0] << " images of a three, with " << *ink
            << " non-zero pixels, on " << context.target().name() << "\n";
  return absl::OkStatus();
}

}  // namespace

int main() {
  const absl::Status status = Run();
  if (!status.ok()) std::cerr << status.message() << "\n";
  return status.ok() ? 0 : 1;
}
