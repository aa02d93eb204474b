#include <atomic>
#include <cstdint>
#include <iostream>
#include <vector>

#include "pluck/kernels/nonzero.h"
#include "shape/tensor_shape.h"
#include "thread_pool.h"
#include "types/data_type.h"

// Lends the pool to pluck.
class PoolExecutor final : public pluck::Executor {
 public:
  void ParallelFor(size_t count,
                   absl::FunctionRef<void(size_t)> task) override {
    std::vector<std::future<void>> done(count);
    for (size_t i = 0; i < count; ++i)
      done[i] = pool_.Submit([task, i] { task(i); });
    for (const auto& one : done) one.wait();
    tasks_ += count;
  }
  size_t Concurrency() const override { return pool_.size(); }
  size_t tasks() const { return tasks_; }

 private:
  ThreadPool pool_{2};
  std::atomic<size_t> tasks_ = 0;
};

int main() {
  static_assert(DataType::kTokens != DataType::kPixels);
  const TensorShape shape = {4096, 4096};
  std::vector<uint8_t> mask(size_t{4096} * 4096);
  mask.back() = 1;

  PoolExecutor executor;
  const pluck::Context context = pluck::Context().WithExecutor(&executor);
  const auto hits =
      pluck::NonZero(context, {mask.data(), {shape.rows, shape.columns}});
  if (!hits.ok()) return 1;
  std::cout << "found " << hits->shape() << " in " << executor.tasks()
            << " tasks\n";
  return hits->As<int64_t>()->back() == 4095 && executor.tasks() > 1 ? 0 : 1;
}
