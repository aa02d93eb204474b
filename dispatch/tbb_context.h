// Contexts that run on oneTBB. In //:pluck, but not in //:core.
//
// They are safe inside the host's own tasks, cancelled ones too. In a forked
// child, where oneTBB's workers are gone, they run serially.

#ifndef PLUCK_DISPATCH_TBB_CONTEXT_H_
#define PLUCK_DISPATCH_TBB_CONTEXT_H_

#include <cstddef>

#include "pluck/dispatch/context.h"

namespace pluck {

// Runs in the arena of whichever thread calls an operator. If that has oneTBB's
// default size, a call keeps within the process's CPU quota.
Context TbbContext();

// Runs each call on at most `threads` threads, the caller's among them, and on
// no more than the process's affinity mask has now. 0 means the environment
// variable PLUCK_NUM_THREADS, or without it the process's CPU quota.
//
// It has an arena of its own, which serves one call at a time. Other calls do
// not wait, but run on their own threads until it is free. Making an arena is
// slow: keep the context.
Context TbbContext(size_t threads);

}  // namespace pluck

#endif  // PLUCK_DISPATCH_TBB_CONTEXT_H_
