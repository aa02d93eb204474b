// Contexts that run on oneTBB. In //:pluck, but not in //:core.
//
// They are safe inside the host's own tasks, cancelled ones too. In a forked
// child, where oneTBB's workers are gone, they run serially.

#ifndef PLUCK_DISPATCH_TBB_CONTEXT_H_
#define PLUCK_DISPATCH_TBB_CONTEXT_H_

#include <cstddef>

#include "pluck/dispatch/context.h"

namespace pluck {

// Runs in the arena of whichever thread calls an operator.
Context TbbContext();

// Runs in an arena of its own, on at most `threads` threads (the caller's among
// them) and on no more than the process may use. 0 means the number in the
// environment variable PLUCK_NUM_THREADS, or without it all that the process
// may use. Making an arena is slow: keep the context.
Context TbbContext(size_t threads);

}  // namespace pluck

#endif  // PLUCK_DISPATCH_TBB_CONTEXT_H_
