#include "pluck/dispatch/tbb/threads.h"

#include <sys/mman.h>

#include <atomic>
#include <deque>
#include <exception>
#include <future>

#include "absl/cleanup/cleanup.h"
#include "oneapi/tbb/global_control.h"
#include "oneapi/tbb/task_arena.h"
#include "oneapi/tbb/task_group.h"

namespace pluck::internal {
namespace {

std::atomic<bool> forked = false;

// At load time: the host may use oneTBB, and fork, before it first calls pluck.
[[maybe_unused]] const int kRegistered =
    pthread_atfork(/*prepare=*/nullptr, /*parent=*/nullptr,
                   [] { forked.store(true, std::memory_order_relaxed); });

// Under `ulimit -v`, a thread whose stack just fits could not allocate its
// thread-local data, and the C library would end the process. This is room for
// that, and for the 64 MiB that malloc reserves for a thread.
bool HasRoomBesideStack(size_t stack_bytes) {
  const size_t bytes = stack_bytes + (size_t{96} << 20);
  void* const trial = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return trial != MAP_FAILED && munmap(trial, bytes) == 0;
}

// An arena that asks oneTBB for one worker, and keeps it until `release` is
// set.
class WorkerRequest {
 public:
  // oneTBB starts the worker on this thread, and throws if it is refused.
  void Make(const std::shared_future<void>& release) {
    arena_.execute([&] { group_.run([release] { release.wait(); }); });
  }

  void Finish() {
    arena_.execute([&] { group_.wait(); });
  }

 private:
  tbb::task_arena arena_{2};
  tbb::task_group_context context_{tbb::task_group_context::isolated};
  tbb::task_group group_{context_};
};

}  // namespace

bool InForkedChild() { return forked.load(std::memory_order_relaxed); }

ThreadGroup::~ThreadGroup() {
  for (const pthread_t thread : threads_) pthread_join(thread, nullptr);
}

bool ThreadGroup::GrowTo(size_t count) {
  threads_.reserve(count);
  const size_t stack_bytes =
      tbb::global_control::active_value(tbb::global_control::thread_stack_size);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, stack_bytes);
  const auto run = [](void* group) -> void* {
    static_cast<ThreadGroup*>(group)->body_();
    return nullptr;
  };
  pthread_t thread;
  while (size() < count && HasRoomBesideStack(stack_bytes) &&
         pthread_create(&thread, &attributes, run, this) == 0) {
    threads_.push_back(thread);
  }
  pthread_attr_destroy(&attributes);
  return size() >= count;
}

bool HasRoomForThreads(size_t count) {
  std::promise<void> release;
  ThreadGroup trial([done = release.get_future().share()] { done.wait(); });
  const absl::Cleanup end = [&] { release.set_value(); };
  return trial.GrowTo(count);
}

// A refusal leaves oneTBB's pool a worker short for good, so a trial comes
// first. Another process may still take the room after the trial. So the
// workers are asked for one at a time, which leaves none for a worker to start.
bool StartTbbWorkers(size_t count) try {
  if (!HasRoomForThreads(count)) return false;
  std::promise<void> release;
  const std::shared_future<void> released = release.get_future();
  std::deque<WorkerRequest> requests;
  bool has_all = true;
  try {
    while (requests.size() < count) requests.emplace_back().Make(released);
  } catch (const std::exception&) {
    has_all = false;
  }
  release.set_value();
  for (WorkerRequest& request : requests) request.Finish();
  return has_all;
} catch (const std::exception&) {
  return false;  // There is no memory for an arena.
}

}  // namespace pluck::internal
