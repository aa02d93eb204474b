// Makes large calls in the way that its argument names, checks them, and prints
// the context's concurrency and the number of threads in the process.

#include <algorithm>
#include <array>
#include <cstdint>
#include <filesystem>
#include <iostream>
#include <iterator>
#include <numeric>
#include <string>
#include <vector>

#include "oneapi/tbb/global_control.h"
#include "oneapi/tbb/task_arena.h"
#include "pluck/dispatch/tbb_context.h"
#include "pluck/kernels/gather.h"

namespace {

bool Report(const pluck::Context& context) {
  constexpr int64_t kRows = 6 << 10;
  constexpr int64_t kWidth = 1 << 10;
  std::vector<int32_t> table(kRows * kWidth), rows(table.size());
  std::iota(table.begin(), table.end(), 0);
  std::vector<int64_t> ids(kRows);
  std::iota(ids.begin(), ids.end(), 0);
  for (int call = 0; call < 3; ++call) {
    std::fill(rows.begin(), rows.end(), -1);
    const absl::Status status = pluck::GatherInto(
        context, {table.data(), {kRows, kWidth}}, {ids.data(), {kRows}}, 0,
        {rows.data(), {kRows, kWidth}});
    if (!status.ok() || rows != table) return false;
  }
  const std::filesystem::directory_iterator threads("/proc/self/task");
  std::cout << context.Concurrency() << " "
            << std::distance(begin(threads), end(threads)) << "\n";
  return true;
}

bool Run(const std::string& way) {
  if (way == "own") return Report(pluck::TbbContext(16));
  if (way == "default") return Report(pluck::TbbContext());
  if (way == "arena") {
    return tbb::task_arena(12).execute(
        [] { return Report(pluck::TbbContext()); });
  }
  if (way == "arenas") {
    std::array<tbb::task_arena, 3> arenas = {4, 4, 4};
    for (int turn = 0; turn < 12; ++turn) {
      if (!arenas[turn % 3].execute([] { return Report(pluck::TbbContext()); }))
        return false;
    }
    return true;
  }
  const tbb::global_control limit(tbb::global_control::max_allowed_parallelism,
                                  3);
  return Report(way == "own_of_3" ? pluck::TbbContext(16)
                                  : pluck::TbbContext());
}

}  // namespace

// NOLINTNEXTLINE(bugprone-exception-escape): an abort fails the test.
int main(int argc, char** argv) { return argc == 2 && Run(argv[1]) ? 0 : 1; }
