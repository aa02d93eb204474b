// The seed and the number of the random cases, which the environment can
// change.

#ifndef PLUCK_TESTS_SUPPORT_SEED_H_
#define PLUCK_TESTS_SUPPORT_SEED_H_

#include <cstdint>

#include "absl/strings/string_view.h"

namespace pluck::testing {

// PLUCK_SEED, or 1. The first call prints it, so that the log of a failed test
// has it.
uint32_t Seed();

// PLUCK_CASES, or 300: how many cases the seeded test draws for each operator.
int CaseCount();

// A hash that is the same on every machine and in every run.
uint64_t HashOf(absl::string_view name, uint64_t seed = 0);

}  // namespace pluck::testing

#endif  // PLUCK_TESTS_SUPPORT_SEED_H_
