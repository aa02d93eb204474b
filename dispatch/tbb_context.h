// Contexts that run on oneTBB. In //:pluck, but not in //:core.
//
//   const Context context = TbbContext(/*threads=*/8);
//   Gather(context, data, indices);
//
// They are safe inside the host's own tasks, cancelled ones too, and keep
// within oneTBB's global_control. If the system refuses a thread, a call goes
// on with the threads that it has. In a forked child they run serially.

#ifndef PLUCK_DISPATCH_TBB_CONTEXT_H_
#define PLUCK_DISPATCH_TBB_CONTEXT_H_

#include <cstddef>

#include "pluck/dispatch/context.h"

namespace pluck {

// Runs in the arena of whichever thread calls an operator, on no more threads
// than the environment variable PLUCK_NUM_THREADS allows. If the arena has
// oneTBB's default size, a call also keeps within the process's CPU quota.
Context TbbContext();

// Runs each call on at most `threads` threads, the caller's among them, and on
// no more CPUs than the process may use now. 0 means PLUCK_NUM_THREADS, or
// without it the process's CPU quota.
//
// The context has an arena and threads of its own, which serve one call at a
// time. Other calls do not wait, but run on their callers' threads until the
// arena is free. Starting the threads is slow, so keep the context.
Context TbbContext(size_t threads);

}  // namespace pluck

#endif  // PLUCK_DISPATCH_TBB_CONTEXT_H_
