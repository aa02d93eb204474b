// Any file is an error or a valid array, which survives being written and read.

#include <sstream>
#include <string>

#include "pluck/tests/fuzz/fuzzer.h"
#include "pluck/tools/npy.h"

namespace {

absl::StatusOr<pluck::tools::NpyArray> Read(absl::string_view bytes) {
  std::istringstream in{std::string(bytes)};
  return pluck::tools::ReadNpy(in);
}

std::string Bytes(const pluck::Tensor& tensor) {
  const auto* begin = static_cast<const char*>(tensor.data());
  return {begin, begin + *tensor.type()->ByteSize(tensor.size())};
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using pluck::testing::Require;
  const auto array = Read(pluck::testing::AsText(data, size));
  if (!array.ok()) return 0;
  Require(array->view.Validate().ok(), "the view is valid");

  const auto preamble = pluck::tools::NpyPreamble(array->storage, &*array);
  Require(preamble.ok() && preamble->size() % 64 == 0, "an aligned preamble");
  const auto again = Read(*preamble + Bytes(array->storage));
  Require(again.ok() && again->view.type() == array->view.type() &&
              again->view.shape() == array->view.shape() &&
              Bytes(again->storage) == Bytes(array->storage),
          "what is written reads back");
  return 0;
}
