// ONNX's own conformance cases, on every target and executor.

#include <filesystem>
#include <fstream>

#include "pluck/kernels/compress.h"
#include "pluck/kernels/gather.h"
#include "pluck/kernels/gather_elements.h"
#include "pluck/kernels/gather_nd.h"
#include "pluck/kernels/nonzero.h"
#include "pluck/tests/support/expect.h"
#include "pluck/tests/support/hosts.h"
#include "pluck/tools/npy.h"

namespace pluck::testing {
namespace {

absl::StatusOr<Tensor> RunCase(const Context& context,
                               const std::filesystem::path& directory) {
  std::string op, setting;
  std::ifstream(directory / "op.txt") >> op >> setting;
  std::optional<int64_t> attribute;
  if (!setting.empty())
    attribute = std::stoll(setting.substr(setting.find('=') + 1));
  const auto a = tools::ReadNpyFile(directory / "input_0.npy").value();
  if (op == "NonZero") return NonZero(context, a.view);
  const auto b = tools::ReadNpyFile(directory / "input_1.npy").value();
  if (op == "Compress") return Compress(context, a.view, b.view, attribute);
  if (op == "GatherND")
    return GatherND(context, a.view, b.view, attribute.value_or(0));
  if (op == "GatherElements")
    return GatherElements(context, a.view, b.view, attribute.value_or(0));
  return Gather(context, a.view, b.view, attribute.value_or(0));
}

TEST(OnnxCases, AllPass) {
  int cases = 0;
  for (const auto& entry :
       std::filesystem::directory_iterator("tests/data/onnx_node")) {
    if (!entry.is_directory()) continue;
    ++cases;
    const Array expected = Array::Read(
        tools::ReadNpyFile(entry.path() / "output_0.npy").value().view);
    for (const Context& context : EveryContext()) {
      EXPECT_TRUE(Gives(RunCase(context, entry.path()), expected))
          << entry.path();
      EXPECT_TRUE(Gives(RunCase(Eager(context), entry.path()), expected))
          << entry.path();
    }
  }
  EXPECT_EQ(cases, 15);
}

}  // namespace
}  // namespace pluck::testing
