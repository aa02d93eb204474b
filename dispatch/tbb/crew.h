// A oneTBB arena whose threads pluck starts itself. Internal.
//
// Every slot of the arena is reserved for threads from outside oneTBB's pool,
// so work in it never makes oneTBB start a thread (see threads.h). The crew's
// threads wait in the arena, where oneTBB gives them tasks and lets them sleep.

#ifndef PLUCK_DISPATCH_TBB_CREW_H_
#define PLUCK_DISPATCH_TBB_CREW_H_

#include <cstddef>

#include "oneapi/tbb/task_arena.h"
#include "oneapi/tbb/task_group.h"
#include "pluck/dispatch/tbb/threads.h"
#include "pluck/dispatch/usable_cpus.h"

namespace pluck::internal {

// One caller at a time may use it.
class Crew {
 public:
  // The arena has `slots`, one of which is the caller's.
  explicit Crew(size_t slots);
  ~Crew();

  // Starts threads until there are `count`, or the system refuses one. Returns
  // how many there are.
  size_t Hire(size_t count);

  tbb::task_arena& arena() { return arena_; }

 private:
  void Work();

  const CpuSet cpus_;
  tbb::task_arena arena_;
  tbb::task_group_context context_{tbb::task_group_context::isolated};
  // The threads wait for this group, whose one task never runs. Dropping the
  // task ends their wait.
  tbb::task_group shift_{context_};
  tbb::task_handle end_of_shift_;
  ThreadGroup threads_;
};

}  // namespace pluck::internal

#endif  // PLUCK_DISPATCH_TBB_CREW_H_
