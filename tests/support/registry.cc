#include "pluck/tests/support/registry.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <random>

#include "absl/strings/str_cat.h"
#include "pluck/tests/support/seed.h"

namespace pluck::testing {
namespace {

std::vector<Operator>& Registered() {
  static auto& all = *new std::vector<Operator>;
  return all;
}

}  // namespace

Registration::Registration(const Operator& entry) {
  std::vector<Operator>& all = Registered();
  const auto next = std::find_if(
      all.begin(), all.end(),
      [&](const Operator& op) { return std::strcmp(op.name, entry.name) > 0; });
  all.insert(next, entry);
}

const std::vector<Operator>& Operators() {
  // A test that did not link the cases would loop over nothing, and pass.
  if (Registered().empty()) std::abort();
  return Registered();
}

Array CallInput(int64_t size) {
  Dims values(size);
  for (int64_t i = 0; i < size; ++i) values[i] = i % 3 * (i / 3);
  return Array::Of({size}, values);
}

TensorView AsRows(const TensorView& vector, int64_t width) {
  return {vector.type(), vector.data(), {vector.size() / width, width}};
}

std::vector<uint8_t> SeededBytes(const Operator& op, int index) {
  std::mt19937_64 random(HashOf(op.name, Seed()) + index);
  std::vector<uint8_t> bytes(kCaseBytes);
  for (uint8_t& byte : bytes) byte = random();
  return bytes;
}

Outcome CheckSeededCase(const Operator& op, int index,
                        absl::Span<const Context> contexts, CaseSize size) {
  Outcome outcome = op.check(Draw(SeededBytes(op, index), size), contexts);
  if (!outcome.failure.empty()) {
    outcome.failure =
        absl::StrCat(op.name, ", case ", index, ", PLUCK_SEED=", Seed(), ": ",
                     outcome.failure);
  }
  return outcome;
}

std::string CheckEveryOperator(int begin, int end,
                               absl::Span<const Context> contexts) {
  for (const Operator& op : Operators()) {
    for (int i = begin; i < end; ++i) {
      const Outcome outcome = CheckSeededCase(op, i, contexts);
      if (!outcome.failure.empty()) return outcome.failure;
    }
  }
  return "";
}

}  // namespace pluck::testing
