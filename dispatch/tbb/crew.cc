#include "pluck/dispatch/tbb/crew.h"

#include <exception>

#include "pluck/dispatch/tbb/process_cpus.h"

namespace pluck::internal {

Crew::Crew(size_t slots)
    : cpus_(ProcessCpus()),
      arena_(static_cast<int>(slots), /*reserved_for_masters=*/slots),
      threads_([this] { Work(); }) {
  arena_.initialize();
  // Made through the arena, so that nothing of it belongs to the caller's.
  end_of_shift_ = arena_.execute([&] { return shift_.defer([] {}); });
}

Crew::~Crew() { end_of_shift_ = {}; }

size_t Crew::Hire(size_t count) {
  if (threads_.size() < count) threads_.GrowTo(count);
  return threads_.size();
}

void Crew::Work() {
  SetAffinityMask(cpus_);  // Its starter may be pinned.
  try {
    arena_.execute([&] { shift_.wait(); });
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
    // oneTBB has no memory for this thread. The others do its share.
  }
}

}  // namespace pluck::internal
