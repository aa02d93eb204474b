// Starts threads in ways that the system may refuse without harm. Internal.
//
// oneTBB's workers start each other. If the system refuses one, as under
// `ulimit -u` or a container's pids.max, oneTBB throws on a thread where
// nothing can catch, and the process aborts. Here every thread is started by
// the caller.

#ifndef PLUCK_DISPATCH_TBB_THREADS_H_
#define PLUCK_DISPATCH_TBB_THREADS_H_

#include <pthread.h>

#include <cstddef>
#include <functional>
#include <utility>
#include <vector>

namespace pluck::internal {

// Whether this process is a fork, and so lacks its parent's threads. It makes
// no system call.
bool InForkedChild();

// Threads that all run one function, with the stack size of oneTBB's workers.
class ThreadGroup {
 public:
  // `body` must not throw.
  explicit ThreadGroup(std::function<void()> body) : body_(std::move(body)) {}
  ThreadGroup(const ThreadGroup&) = delete;
  ThreadGroup& operator=(const ThreadGroup&) = delete;
  ~ThreadGroup();  // Waits for them.

  // Starts threads until there are `count`. Returns false if one is refused.
  bool GrowTo(size_t count);

  size_t size() const { return threads_.size(); }

 private:
  std::function<void()> body_;
  std::vector<pthread_t> threads_;
};

// Whether the system lets this process have `count` more threads just now. It
// starts them, and ends them again.
bool HasRoomForThreads(size_t count);

// Makes oneTBB's pool have at least `count` workers, or as many as its own
// limit allows. Work that asks for no more than those starts no thread. Returns
// false if the system has no room for them.
bool StartTbbWorkers(size_t count);

}  // namespace pluck::internal

#endif  // PLUCK_DISPATCH_TBB_THREADS_H_
