// Huge tensors on lazily mapped memory, a cap on memory, and the heap.

#include <sys/resource.h>

#include <atomic>
#include <cstdlib>
#include <fstream>
#include <new>
#include <sstream>

#include "pluck/kernels/compress.h"
#include "pluck/kernels/gather.h"
#include "pluck/kernels/gather_dequantize.h"
#include "pluck/kernels/gather_elements.h"
#include "pluck/kernels/gather_nd.h"
#include "pluck/kernels/gather_reduce.h"
#include "pluck/kernels/scatter.h"
#include "pluck/kernels/scatter_elements.h"
#include "pluck/kernels/scatter_nd.h"
#include "pluck/kernels/where.h"
#include "pluck/tests/support/expect.h"
#include "pluck/tests/support/hosts.h"
#include "pluck/tests/support/placed.h"
#include "pluck/tools/npy.h"

namespace {
std::atomic<int64_t> news = 0;
}  // namespace

void* operator new(size_t bytes) {
  ++news;
  if (void* block = std::malloc(bytes)) return block;
  throw std::bad_alloc();
}
void operator delete(void* block) noexcept { std::free(block); }
void operator delete(void* block, size_t /*bytes*/) noexcept {
  std::free(block);
}

namespace pluck::testing {
namespace {

constexpr int64_t k2To31 = int64_t{1} << 31;
constexpr int64_t k2To32 = int64_t{1} << 32;

class Huge : public ::testing::Test {
 protected:
  static void SetUpTestSuite() {
    pages = new Pages(k2To32 + 65536);
    pages->begin()[3] = 1;
    pages->begin()[k2To31 + 5] = 2;
    pages->begin()[k2To32 + 7] = 3;
  }
  static void TearDownTestSuite() { delete pages; }

  static TensorView View(const TensorShape& shape) {
    return {pages->begin(), shape};
  }

  static inline Pages* pages = nullptr;
  const Context threads_ = Context().WithExecutor(ThreadExecutor(2));
};

TEST_F(Huge, Offsets) {
  for (const Context& c : EveryContext()) {
    std::vector<int32_t> last(40, 2097152);
    last[1] = -1;
    const Tensor rows = *Gather(c, View({2097153, 1024}), {last.data(), {40}});
    for (int i = 0; i < 40; ++i)
      EXPECT_EQ((*rows.As<uint8_t>())[i * 1024 + 5], 2);
    EXPECT_EQ((*Gather(c, View({2097153, 1024}), {last.data(), {2}})
                    ->As<uint8_t>())[1024 + 5],
              2);

    const Array far = Ints(Dims(40, k2To32 + 7));
    const Array threes = List(std::vector<uint8_t>(40, 3));
    EXPECT_TRUE(Gives(Gather(c, View({k2To32 + 8}), far.view()), threes));
    EXPECT_TRUE(
        Gives(GatherElements(c, View({k2To32 + 8}), far.view()), threes));
    const int64_t point[] = {65536, 7};
    EXPECT_TRUE(Gives(
        GatherND(c, View({65537, 65536}), TensorView(point, {40, 2}, {0, 8})),
        threes));
    EXPECT_TRUE(Gives(Gather(c, View({2, k2To31 + 1}), Ints({}, {4}).view(), 1),
                      List<uint8_t>({0, 2})));
  }
}

TEST_F(Huge, Coordinates) {
  for (const Target target : Target::Supported()) {
    const TensorView mask(DataType::GetType<bool>(), pages->begin(),
                          {k2To31 + 8});
    EXPECT_TRUE(Gives(NonZero(threads_.WithTarget(target), mask),
                      Ints({1, 2}, {3, 2147483653})));
  }
  const NonZeroScan scan = *ScanNonZero(threads_, View({65537, 65536}));
  Dims out(6);
  EXPECT_TRUE(scan.WriteTo({out.data(), {3, 2}}, Layout::kCountByRank).ok());
  EXPECT_EQ(out, Dims({0, 3, 32768, 5, 65536, 7}));
  EXPECT_TRUE(scan.WriteTo({out.data(), {3}}, Layout::kFlat).ok());
  EXPECT_EQ(out[2], k2To32 + 7);
  EXPECT_TRUE(Gives(Compress(threads_, View({k2To32 + 8}), View({k2To32 + 8})),
                    List<uint8_t>({1, 2, 3})));
}

TEST_F(Huge, Counts) {
  const Comparison zero = {CompareOp::kEqual, 0};
  EXPECT_EQ(*CountWhere(threads_, View({k2To32 + 8}), zero), k2To32 + 5);
  int64_t first[4];
  EXPECT_EQ(*FindWhereInto(threads_, View({k2To32 + 8}), zero, {first, {4}},
                           {Layout::kFlat, ElementType::kInt64, 4}),
            k2To32 + 5);
  EXPECT_EQ(first[3], 4);
  EXPECT_EQ(*CountNonZero(threads_,
                          TensorView(pages->begin(), {k2To32 << 8, 4}, {0, 1})),
            k2To32 << 8);
}

TEST(Terabytes, AreRefusedAtOnce) {
  const int64_t one = 1;
  const TensorView wide(&one, {2, int64_t{1} << 44}, {0, 0});
  EXPECT_TRUE(Fails(Gather(Context(), wide, Ints({0}).view()), kExhausted,
                    {"140737488355328 bytes"}));
  EXPECT_TRUE(Fails(NonZero(Context(), wide), kExhausted, {"scratch"}));
  EXPECT_TRUE(Fails(NonZero(Context(), {&one, {1}},
                            {Layout::kFlat, ElementType::kInt64, INT64_MAX}),
                    kExhausted, {"overflows"}));
  const std::string header =
      "{'descr': '<f8', 'fortran_order': False, 'shape': (1000000000000,)}";
  std::istringstream file(std::string("\x93NUMPY\1\0", 8) +
                          static_cast<char>(header.size()) + '\0' + header);
  EXPECT_TRUE(
      Fails(tools::ReadNpy(file), kInvalid, {"cut off", "8000000000000"}));
}

void RunUnderACap() {
  const std::string text(1 << 20, 'x');
  const Array zeros = Ints(Dims(1000, 0));
  size_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  const rlimit cap = {pages * sysconf(_SC_PAGESIZE) + (64 << 20),
                      RLIM_INFINITY};
  setrlimit(RLIMIT_AS, &cap);
  const auto* bytes = reinterpret_cast<const uint8_t*>(text.data());
  const bool refused =
      Fails(Gather(Context(), {bytes, {1, 1 << 20}}, zeros.view()), kExhausted,
            {"cannot allocate"}) &&
      Fails(NonZero(Context(), TensorView(bytes, {k2To32}, {0})), kExhausted,
            {"scratch"}) &&
      Fails(Gather(Context(), {&text, {1}}, zeros.view()), kExhausted,
            {"strings"});
  // Had anything leaked, there would be no room for this.
  _exit(refused && Gather(Context(), {bytes, {1, 1 << 15}}, zeros.view()).ok()
            ? 0
            : 1);
}

TEST(MemoryCapDeathTest, GivesErrorsAndLeaksNothing) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");  // A fresh heap.
  EXPECT_EXIT(RunUnderACap(), ::testing::ExitedWithCode(0), "");
}

TEST(Heap, GatherIntoDoesNotUseIt) {
  for (const int64_t count : {1, 50000}) {
    const Array data = Ints({7, 8, 9, 10}), indices = Ints(Dims(count, 2));
    const Placed out(indices);
    const Context context;
    const TensorView a = data.view(), b = indices.view();
    const int64_t before = news;
    const absl::Status status =
        GatherInto(context, a, b, 0, out.mutable_view());
    EXPECT_EQ(news, before);
    EXPECT_TRUE(status.ok());
  }
}

TEST(Heap, LookupsIntoAnOutputDoNotUseIt) {
  for (const int64_t count : {1, 50000}) {
    const Array indices = Ints(Dims(count, 2)), offsets = Ints({0, count});
    const Array data(TypeOf(ElementType::kFloat), {4, 1200}),
        rows(TypeOf(ElementType::kUInt8), {4, 18});
    const Placed sums(Array(data.type, {1, 1200})),
        total(Array(data.type, {1, 32})), floats(Array(data.type, {count, 32}));
    const Context c;
    const int64_t before = news;
    const QuantizedTable table =
        *QuantizedTable::FromGgml(rows.view(), GgmlType::kQ4_0);
    const bool ok =
        GatherReduceInto(c, data.view(), indices.view(), offsets.view(),
                         sums.mutable_view())
            .ok() &&
        GatherReduceInto(c, table, indices.view(), offsets.view(),
                         total.mutable_view(),
                         {BagReduction::kMax, std::nullopt, 1})
            .ok() &&
        GatherDequantizeInto(c, table, indices.view(), floats.mutable_view())
            .ok();
    EXPECT_EQ(news, before);
    EXPECT_TRUE(ok);
  }
}

TEST(Heap, AScatterInPlaceDoesNotUseIt) {
  for (const int64_t count : {1, 50000}) {
    const Array indices = Ints(Dims(count, 2));
    const Placed data(Ints({7, 8, 9, 10}));
    const Context c;
    const MutableTensorView out = data.mutable_view();
    const TensorView at = indices.view();
    const TensorView tuples(at.type(), at.data(), {count, 1});
    const int64_t before = news;
    const bool ok =
        ScatterInPlace(c, out, at, at).ok() &&
        ScatterElementsInPlace(c, out, at, at).ok() &&
        ScatterNDInPlace(c, out, tuples, at, {Reduction::kAdd}).ok();
    EXPECT_EQ(news, before);
    EXPECT_TRUE(ok);
  }
}

}  // namespace
}  // namespace pluck::testing
