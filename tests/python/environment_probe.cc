// Prints what contexts have under this process's environment variables, for
// test_environment.py. Its argument is the path of a profile.

#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <new>
#include <string>
#include <thread>
#include <vector>

#include "pluck/dispatch/access.h"
#include "pluck/dispatch/profile.h"
#include "pluck/dispatch/tbb_context.h"
#include "pluck/kernels/gather.h"

namespace {

using pluck::Context;

std::atomic<int> allocations = 0;

void GatherOnce(const Context& context) {
  const int64_t zero = 0;
  const pluck::TensorView x(&zero, {1});
  if (!pluck::Gather(context, x, x).ok()) std::abort();
}

// Four threads make 50 calls each.
Context AfterCallsFromThreads() {
  std::vector<std::thread> threads(4);
  for (std::thread& thread : threads) {
    thread = std::thread([] {
      for (int i = 0; i < 50; ++i) GatherOnce(Context());
    });
  }
  for (std::thread& thread : threads) thread.join();
  return Context();
}

// The first use of pluck comes before main(), and from several threads at once.
const Context kEarly = AfterCallsFromThreads();

template <typename T>
void Print(const char* name, const T& value) {
  std::cout << name << ": " << value << "\n";
}

}  // namespace

void* operator new(size_t bytes) {
  ++allocations;
  void* const block = std::malloc(bytes);
  if (block == nullptr) std::abort();
  return block;
}
void operator delete(void* block) noexcept { std::free(block); }
void operator delete(void* block, size_t /*bytes*/) noexcept {
  std::free(block);
}

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  setenv("PLUCK_TARGET", "too late to be read", /*replace=*/1);
  const int before = allocations;
  const Context context;
  Print("allocations", allocations - before);
  Print("early target", kEarly.target().name());
  Print("target", context.target().name());
  Print("best", pluck::Target::Best().name());
  Print("prefetch_rows", pluck::internal::TuningOf(context).prefetch_rows);

  Print("threads", pluck::TbbContext(0).Concurrency());
  Print("serial threads", context.Concurrency());
  Print("arena threads", pluck::TbbContext().Concurrency());
  Print("two threads", pluck::TbbContext(2).Concurrency());

  const Context loaded = pluck::LoadProfile(context, argv[1]).value();
  Print("loaded target", loaded.target().name());
  Print("loaded prefetch_rows",
        pluck::internal::TuningOf(loaded).prefetch_rows);
  const Context best = context.WithTarget(pluck::Target::Best());
  Print("explicit target", best.target().name());
  Print("explicit then loaded target",
        pluck::LoadProfile(best, argv[1]).value().target().name());

  // Neither of these may reach standard error.
  GatherOnce(context.WithTrace(nullptr));
  GatherOnce(
      context.WithTrace([](const std::string& line) { Print("line", line); }));
  return 0;
}
