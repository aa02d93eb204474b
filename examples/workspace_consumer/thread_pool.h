// The host's own threads.

#ifndef THREAD_POOL_H_
#define THREAD_POOL_H_

#include <condition_variable>
#include <functional>
#include <future>
#include <mutex>
#include <queue>
#include <thread>
#include <utility>
#include <vector>

class ThreadPool {
 public:
  explicit ThreadPool(size_t size) : workers_(size) {
    for (std::thread& worker : workers_)
      worker = std::thread([this] { Work(); });
  }

  ~ThreadPool() {
    for (size_t i = 0; i < size(); ++i) Push({});
    for (std::thread& worker : workers_) worker.join();
  }

  size_t size() const { return workers_.size(); }

  std::future<void> Submit(std::function<void()> work) {
    Job job(std::move(work));
    std::future<void> done = job.get_future();
    Push(std::move(job));
    return done;
  }

 private:
  using Job = std::packaged_task<void()>;  // An empty one ends a worker.

  void Push(Job job) {
    const std::lock_guard lock(mutex_);
    jobs_.push(std::move(job));
    ready_.notify_one();
  }

  void Work() {
    while (true) {
      std::unique_lock lock(mutex_);
      ready_.wait(lock, [this] { return !jobs_.empty(); });
      Job job = std::move(jobs_.front());
      jobs_.pop();
      lock.unlock();
      if (!job.valid()) return;
      job();
    }
  }

  std::mutex mutex_;
  std::condition_variable ready_;
  std::queue<Job> jobs_;
  std::vector<std::thread> workers_;
};

#endif  // THREAD_POOL_H_
