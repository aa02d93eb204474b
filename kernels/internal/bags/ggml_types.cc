#include "pluck/kernels/internal/bags/ggml_types.h"

#include <string>

#include "absl/strings/str_cat.h"
#include "pluck/base/status.h"

namespace pluck::internal {

namespace {

struct Type {
  int64_t number;
  const char* name;
  std::optional<Packing> packing = std::nullopt;
};

// The quantised types that pluck reads come first.
constexpr Type kTypes[] = {
    {2, "Q4_0", Packing::kQ4_0},
    {3, "Q4_1", Packing::kQ4_1},
    {6, "Q5_0", Packing::kQ5_0},
    {7, "Q5_1", Packing::kQ5_1},
    {8, "Q8_0", Packing::kQ8_0},
    {12, "Q4_K", Packing::kQ4_K},
    {13, "Q5_K", Packing::kQ5_K},
    {14, "Q6_K", Packing::kQ6_K},
    {20, "IQ4_NL", Packing::kIQ4_NL},
    {9, "Q8_1"},
    {10, "Q2_K"},
    {11, "Q3_K"},
    {15, "Q8_K"},
    {16, "IQ2_XXS"},
    {17, "IQ2_XS"},
    {18, "IQ3_XXS"},
    {19, "IQ1_S"},
    {21, "IQ3_S"},
    {22, "IQ2_S"},
    {23, "IQ4_XS"},
    {29, "IQ1_M"},
    {34, "TQ1_0"},
    {35, "TQ2_0"},
    {39, "MXFP4"},
    {40, "NVFP4"},
    {41, "Q1_0"},
    {0, "F32"},
    {1, "F16"},
    {30, "BF16"},
    {28, "F64"},
    {24, "I8"},
    {25, "I16"},
    {26, "I32"},
    {27, "I64"},
};

const Type* Find(int64_t number) {
  for (const Type& type : kTypes) {
    if (type.number == number) return &type;
  }
  return nullptr;
}

bool IsPlain(int64_t number) {
  return number <= 1 || (number >= 24 && number <= 28) || number == 30;
}

}  // namespace

absl::StatusOr<Packing> PackingOfGgmlType(int64_t number) {
  const Type* const found = Find(number);
  if (found == nullptr) return Invalid("ggml type ", number, " is not known");
  if (found->packing) return *found->packing;
  if (IsPlain(number)) {
    return Invalid("ggml type ", found->name,
                   " is not quantised: gather from the tensor itself");
  }
  std::string names;
  for (const Type& type : kTypes) {
    if (type.packing) absl::StrAppend(&names, " ", type.name);
  }
  return Invalid("ggml type ", found->name, " is not one of", names);
}

const char* NameOfGgmlType(int64_t number) { return Find(number)->name; }

std::optional<int64_t> GgmlTypeNamed(absl::string_view name) {
  for (const Type& type : kTypes) {
    if (name == type.name) return type.number;
  }
  return std::nullopt;
}

}  // namespace pluck::internal
