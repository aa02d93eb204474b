// Any text is a type or an error, and a type's name leads back to it.

#include "pluck/tests/fuzz/fuzzer.h"
#include "pluck/types/data_type.h"

namespace {
struct Widget {};
}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using pluck::DataType;
  using pluck::testing::Require;
  Require(DataType::RegisterDataType<Widget>("a", "b").ok(), "registration");

  const auto type = DataType::GetDataType(pluck::testing::AsText(data, size));
  if (!type.ok()) {
    Require(!type.status().message().empty(), "an error has a message");
    return 0;
  }
  // The space keeps the name from being looked up without being parsed.
  const auto again =
      DataType::GetDataType(std::string(" ") + DataType::ToString(*type));
  if (absl::IsResourceExhausted(again.status())) return 0;
  Require(again.ok() && *again == *type, "the name leads back to the type");
  Require((*type)->Size() > 0, "values have a size");
  return 0;
}
