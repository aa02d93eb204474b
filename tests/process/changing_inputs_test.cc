// Another thread changes the indices or the mask during a call. The call may
// fail or give any values, but must stay inside its tensors.

#include <atomic>
#include <thread>
#include <utility>
#include <vector>

#include "pluck/kernels/gather.h"
#include "pluck/kernels/gather_reduce.h"
#include "pluck/kernels/group_indices.h"
#include "pluck/kernels/masked_scatter.h"
#include "pluck/kernels/scatter.h"
#include "pluck/kernels/scatter_elements.h"
#include "pluck/kernels/scatter_nd.h"
#include "pluck/tests/support/expect.h"
#include "pluck/tests/support/hosts.h"
#include "pluck/tests/support/placed.h"
#include "pluck/tests/support/registry.h"

namespace pluck::testing {
namespace {

class ChangingInputs : public ::testing::Test {
 protected:
  void SetUp() override {
#ifdef __SANITIZE_THREAD__
    GTEST_SKIP() << "This is a data race on purpose.";
#endif
  }
};

// While it lives, a thread stores bad and good indices into int64 vectors of at
// least `size` elements. It leaves element i as i, which is a valid index and
// offset.
class Meddler {
 public:
  Meddler(const std::vector<const Placed*>& inputs, int64_t size,
          bool changes_first)
      : thread_([=] { Run(inputs, size, changes_first); }) {}
  Meddler(const Meddler&) = delete;
  Meddler& operator=(const Meddler&) = delete;
  ~Meddler() {
    done_ = true;
    thread_.join();
  }

 private:
  void Run(const std::vector<const Placed*>& inputs, int64_t size,
           bool changes_first) {
    std::vector<volatile int64_t*> vectors(inputs.size());
    for (size_t k = 0; k < inputs.size(); ++k)
      vectors[k] = static_cast<int64_t*>(inputs[k]->mutable_view().data());
    for (int64_t i = 0; !done_; i = (i + 7919) % size) {
      for (const int64_t value :
           {int64_t{1} << 40, -size - 1, size, int64_t{0}, i, i, i, i}) {
        for (volatile int64_t* const values : vectors) {
          values[i] = value;
          if (changes_first) values[0] = value;
        }
      }
    }
  }

  std::atomic<bool> done_ = false;
  std::thread thread_;
};

TEST_F(ChangingInputs, EveryOperator) {
  constexpr int64_t kSize = 20000;
  const Placed data(CallInput(kSize)), selector(CallInput(kSize));
  const TensorView &from = data.view(), &at = selector.view();
  const auto expect_safe = [](const char* name,
                              const absl::StatusOr<Tensor>& result) {
    EXPECT_TRUE(result.ok() || absl::IsOutOfRange(result.status()))
        << name << ": " << result.status();
  };
  const Meddler meddler({&selector}, kSize, /*changes_first=*/true);
  for (const Context& context : EveryContext()) {
    for (int i = 0; i < 4; ++i) {
      const Context c = i % 2 == 0 ? context : Eager(context);
      for (const Operator& op : Operators())
        expect_safe(op.name, op.call(c, from, at));
      expect_safe("A tiny Gather",
                  Gather(c, from, {at.type(), at.data(), {2}}));
      expect_safe("A Gather that wraps",
                  Gather(c, from, at, 0, {0, IndexMode::kWrap}));
    }
  }
}

// Changes a key between the pass that counts and the pass that places.
class ChangesAKey final : public Executor {
 public:
  explicit ChangesAKey(int64_t& key) : key_(key) {}
  void ParallelFor(size_t count,
                   absl::FunctionRef<void(size_t)> task) override {
    for (size_t i = 0; i < count; ++i) task(i);
    key_ = 1;
  }
  size_t Concurrency() const override { return 2; }

 private:
  int64_t& key_;
};

TEST_F(ChangingInputs, AnOrderWithAGapIsAnError) {
  Dims keys(100);
  ChangesAKey executor(keys[0]);
  EXPECT_TRUE(Fails(GroupIndices(Eager(Context().WithExecutor(&executor)),
                                 {keys.data(), {100}}, 2),
                    kOutOfRange, {"another thread"}));
}

TEST_F(ChangingInputs, ScattersInPlace) {
  constexpr int64_t kSize = 20000;
  const Array numbers = RandomIndices(kSize, kSize);
  const Placed data(numbers), selector(numbers), updates(numbers);
  const Meddler meddler({&selector}, kSize, /*changes_first=*/true);
  const MutableTensorView out = data.mutable_view();
  const TensorView &at = selector.view(), &from = updates.view();
  const TensorView two(at.type(), at.data(), {2});
  const TensorView tuples(at.type(), at.data(), {kSize, 1});
  const TensorView scalar(from.type(), from.data(), {});
  for (const Context& context : EveryContext()) {
    for (int i = 0; i < 4; ++i) {
      const Context c = i % 2 == 0 ? context : Eager(context);
      const ScatterOptions options = {
          Reduction::kAdd, i < 2 ? ScatterMode::kError : ScatterMode::kDrop};
      for (const absl::Status& status :
           {ScatterInPlace(c, out, at, from, 0, options),
            ScatterInPlace(c, out, two, scalar),
            ScatterElementsInPlace(c, out, at, from, 0, options),
            ScatterNDInPlace(c, out, tuples, from, options),
            MaskedScatterInPlace(c, out, at, scalar)}) {
        EXPECT_TRUE(status.ok() || absl::IsOutOfRange(status)) << status;
      }
    }
  }
  EXPECT_TRUE(data.SurroundingsIntact());
}

TEST_F(ChangingInputs, TheOffsetsOfBags) {
  constexpr int64_t kSize = 3000;
  Dims starts(kSize + 1);
  for (int64_t i = 0; i <= kSize; ++i) starts[i] = i;
  const Placed data(Array(TypeOf(ElementType::kFloat), {kSize, 5})),
      out(Array(TypeOf(ElementType::kFloat), {kSize, 5}));
  const Placed offsets(Ints(starts)), indices(Ints(Dims(kSize, 1)));
  const Meddler meddler({&indices, &offsets}, kSize, /*changes_first=*/false);
  for (const Context& context : EveryContext()) {
    for (int i = 0; i < 40; ++i) {
      const absl::Status status = GatherReduceInto(
          i % 2 == 0 ? context : Eager(context), data.view(), indices.view(),
          offsets.view(), out.mutable_view(),
          {BagReduction::kSum, std::nullopt,
           i % 4 < 2 ? std::optional<int64_t>(0) : std::nullopt});
      EXPECT_TRUE(status.ok() || absl::IsOutOfRange(status) ||
                  absl::IsInvalidArgument(status))
          << status;
    }
  }
  EXPECT_TRUE(out.SurroundingsIntact());
}

}  // namespace
}  // namespace pluck::testing
