#include "pluck/tests/fuzz/operator_input.h"

#include <algorithm>

#include "pluck/tests/support/hosts.h"
#include "pluck/tests/support/seed.h"

namespace pluck::testing {
namespace {

constexpr size_t kHeaderBytes = 3;

int KeyOf(const Operator& op) {
  return static_cast<int>(HashOf(op.name) >> 48);
}

}  // namespace

const Operator* OperatorOf(absl::Span<const uint8_t> input) {
  if (input.size() < kHeaderBytes) return nullptr;
  const int key = input[0] << 8 | input[1];
  return &*std::min_element(Operators().begin(), Operators().end(),
                            [&](const Operator& a, const Operator& b) {
                              return (KeyOf(a) ^ key) < (KeyOf(b) ^ key);
                            });
}

Outcome CheckOperatorInput(absl::Span<const uint8_t> input) {
  static const auto& contexts = *new std::vector(EveryContext());
  const Operator* const op = OperatorOf(input);
  if (op == nullptr) return {};
  return op->check(Draw(input.subspan(kHeaderBytes)),
                   {&contexts[input[2] % contexts.size()], 1});
}

std::vector<uint8_t> OperatorInput(const Operator& op,
                                   absl::Span<const uint8_t> bytes) {
  std::vector<uint8_t> input(kHeaderBytes + bytes.size());
  input[0] = KeyOf(op) >> 8;
  input[1] = KeyOf(op) & 0xFF;
  std::copy(bytes.begin(), bytes.end(), input.begin() + kHeaderBytes);
  return input;
}

}  // namespace pluck::testing
