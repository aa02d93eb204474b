#include "pluck/tests/support/seed.h"

#include <cstdio>
#include <cstdlib>

#include "absl/strings/numbers.h"

namespace pluck::testing {
namespace {

uint32_t NumberFromEnvironment(const char* name, uint32_t otherwise) {
  const char* const text = std::getenv(name);
  if (text == nullptr || *text == '\0') return otherwise;
  uint32_t number = 0;
  if (absl::SimpleAtoi(text, &number)) return number;
  std::fprintf(stderr, "%s must be a whole number below 2^32, not \"%s\".\n",
               name, text);
  std::abort();
}

}  // namespace

uint32_t Seed() {
  static const uint32_t seed = [] {
    const uint32_t value = NumberFromEnvironment("PLUCK_SEED", 1);
    std::fprintf(stderr, "PLUCK_SEED=%u\n", value);
    return value;
  }();
  return seed;
}

int CaseCount() {
  return static_cast<int>(NumberFromEnvironment("PLUCK_CASES", 300));
}

uint64_t HashOf(absl::string_view name, uint64_t seed) {
  uint64_t hash = seed;
  for (const char letter : name) {
    hash = (hash + static_cast<uint8_t>(letter)) * 0x9E3779B97F4A7C15;
    hash ^= hash >> 32;
  }
  return hash;
}

}  // namespace pluck::testing
