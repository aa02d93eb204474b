// The plan of each kind of copy: this input, that plan. The tuning is the
// built-in one, which does not depend on the machine, and there are two
// threads.

#include "pluck/kernels/internal/gather/copy_plan.h"

#include <string>
#include <vector>

#include "gtest/gtest.h"
#include "pluck/kernels/internal/gather/compress_plan.h"
#include "pluck/kernels/internal/gather/dense_copy.h"
#include "pluck/kernels/internal/picks/index_picks.h"

namespace pluck::internal {
namespace {

// Views of these are only described, never read.
const uint8_t kBytes[1] = {};
const float kFloats[1] = {};
const std::string kText;

class CopyPlans : public ::testing::Test {
 protected:
  static TensorView Indices(const TensorShape& shape) {
    static constexpr int64_t kIndices[1] = {};
    return {kIndices, shape};
  }

  std::string Plan(const IndexedRows& selection, const TensorView& data,
                   const TensorView& indices,
                   IndexMode mode = IndexMode::kError) {
    const IndexPicks picks(Context(), data, indices, selection.indices, {mode});
    return ToString(
        PlanCopy(selection.rows, picks.Traits(), out_, {tuning_, 2}));
  }

  std::string Gather(const TensorView& data, const TensorView& indices,
                     size_t axis = 0, IndexMode mode = IndexMode::kError) {
    return Plan(DescribeGather(data, indices, axis, 0), data, indices, mode);
  }

  std::string GatherElements(const TensorView& data, const TensorView& indices,
                             size_t axis) {
    return Plan(DescribeGatherElements(data, indices, axis), data, indices);
  }

  // Along an axis, or with none over all the elements.
  std::string Compress(const TensorView& data, std::optional<size_t> axis,
                       int64_t hits) {
    const MaskedRows selection =
        DescribeCompress(data, axis.value_or(0),
                         axis ? *axis + 1 : data.shape().NumDimensions(), hits);
    const auto plan =
        PlanCompress(selection, selection.candidates.size(), {tuning_, 2});
    return plan ? ToString(*plan)
                : ToString(PlanCopy(selection.rows, {}, out_, {tuning_, 2}));
  }

  Tuning tuning_;
  OutputTraits out_;
};

TEST_F(CopyPlans, NarrowRows) {
  EXPECT_EQ(Gather({kFloats, {256}}, Indices({5000})),
            "lookup, dense table, plain stores, 1 task");
  EXPECT_EQ(Gather({kFloats, {256}}, Indices({20})),
            "blocks, rows of 4 bytes, merge runs, plain stores, 1 task");
  EXPECT_EQ(Gather({kBytes, {256, 3}}, Indices({5000})),
            "lookup, rows of 3 bytes, plain stores, 1 task");
  EXPECT_EQ(Gather({kFloats, {256, 8}}, Indices({500})),
            "lookup, rows of 32 bytes, plain stores, 1 task");
}

TEST_F(CopyPlans, TablesBeyondTheCache) {
  EXPECT_EQ(Gather({kFloats, {1 << 24}}, Indices({1 << 20})),
            "lookup, dense table, no repairing loop, plain stores, "
            "prefetch 64 rows, 16 tasks");
  EXPECT_EQ(Gather({kFloats, {1 << 20, 64}}, Indices({4096})),
            "lookup, wide rows, plain stores, prefetch 16 rows, 16 tasks");
}

TEST_F(CopyPlans, LongRows) {
  EXPECT_EQ(Gather({kFloats, {30522, 768}}, Indices({1024})),
            "lookup, rows by memcpy, plain stores, 16 tasks");
  EXPECT_EQ(Gather({kFloats, {100, 1 << 18}}, Indices({4})),
            "parts of rows, rows by memcpy, plain stores, 16 tasks");
}

TEST_F(CopyPlans, LargeOutputs) {
  EXPECT_EQ(Gather({kFloats, {100, 16}}, Indices({1 << 20})),
            "lookup, rows of 64 bytes, streamed stores, 16 tasks");
  EXPECT_EQ(Gather({kFloats, {100, 5}}, Indices({1 << 20})),
            "lookup, rows of 17 to 31 bytes, plain stores, 16 tasks");
  EXPECT_EQ(Gather({kFloats, {100}}, Indices({1 << 24})),
            "lookup, dense table, staged stores, 16 tasks");
  // What a call reads counts too.
  EXPECT_EQ(Gather({kFloats, {100, 256}}, Indices({10000})),
            "lookup, wide rows, plain stores, prefetch 4 rows, 16 tasks");
  EXPECT_EQ(Gather({kFloats, {10000, 256}}, Indices({10000})),
            "lookup, wide rows, streamed stores, prefetch 4 rows, 16 tasks");
  out_.is_aligned = false;
  EXPECT_EQ(Gather({kFloats, {100, 16}}, Indices({1 << 20})),
            "lookup, rows of 64 bytes, staged stores, 16 tasks");
}

TEST_F(CopyPlans, ManySlabs) {
  EXPECT_EQ(Gather({kBytes, {1080, 1920, 3}}, Indices({3}), 2),
            "small slabs, shuffle, plain stores, 16 tasks");
  EXPECT_EQ(Gather({kFloats, {4096, 1024}}, Indices({256}), 1),
            "blocks, slab groups, rows of 4 bytes, merge runs, plain stores, "
            "prefetch tables up to 4096 bytes ahead, 16 tasks");
  EXPECT_EQ(Gather({kFloats, {10, 1000}}, Indices({1000}), 1),
            "blocks, rows of 4 bytes, merge runs, plain stores, 1 task");
}

TEST_F(CopyPlans, TablesThatFitInRegisters) {
  const std::vector<uint8_t> bytes(5000);
  const TensorView narrow(bytes.data(), {5000});
  EXPECT_EQ(Gather({kBytes, {256}}, narrow),
            "lookup, table in registers, plain stores, 1 task");
  EXPECT_EQ(Gather({kFloats, {16}}, narrow),
            "lookup, table in registers, plain stores, 1 task");
  EXPECT_EQ(Gather({kFloats, {256}}, narrow),
            "lookup, dense table, plain stores, 1 task");
  EXPECT_EQ(Gather({kBytes, {100, 100}}, Indices({200}), 1),
            "small slabs, slabs in registers, plain stores, 1 task");
}

TEST_F(CopyPlans, Modes) {
  EXPECT_EQ(Gather({kFloats, {50}}, Indices({5000}), 0, IndexMode::kClip),
            "lookup, dense table, plain stores, 1 task");
  EXPECT_EQ(Gather({kFloats, {50}}, Indices({5000}), 0, IndexMode::kWrap),
            "lookup, dense table, plain stores, 1 task");
  EXPECT_EQ(Gather({kFloats, {50}}, Indices({5000}), 0, IndexMode::kFill),
            "lookup, dense table, fills, plain stores, 1 task");
  EXPECT_EQ(Gather({kFloats, {0}}, Indices({5}), 0, IndexMode::kFill),
            "parts of rows, rows of 4 bytes, fills, plain stores, 1 task");
}

TEST_F(CopyPlans, StridedRows) {
  EXPECT_EQ(Gather({kFloats, {100, 3, 5}, {120, 40, 4}}, Indices({9})),
            "blocks, few pieces, rows of 17 to 31 bytes, plain stores, 1 task");
  EXPECT_EQ(Gather({kFloats, {100, 90}, {4, 400}}, Indices({9})),
            "blocks, many pieces, rows of 4 bytes, plain stores, 1 task");
  EXPECT_EQ(
      Gather({kFloats, {100, 300}, {4, 400}}, Indices({9})),
      "blocks, many pieces, evenly spaced elements, plain stores, 1 task");
  EXPECT_EQ(Gather({kFloats, {100, 30}, {120, -4}}, Indices({9})),
            "blocks, few pieces, reversed lines, plain stores, 1 task");
  EXPECT_EQ(Gather({kFloats, {100, 30}, {4, 0}}, Indices({9})),
            "blocks, few pieces, repeated lines, plain stores, 1 task");
  EXPECT_EQ(Gather({kFloats, {100}, {8}}, Indices({900})),
            "lookup, rows of 4 bytes, plain stores, 1 task");
}

TEST_F(CopyPlans, TransposedData) {
  EXPECT_EQ(Gather({kFloats, {100, 20, 30}, {80, 4, 8000}}, Indices({9})),
            "blocks, transposed tiles, plain stores, 1 task");
  EXPECT_EQ(Gather({kFloats, {50, 100}, {4, 200}}, Indices({40}), 1),
            "across slabs, transposed tiles, plain stores, 1 task");
}

TEST_F(CopyPlans, OneColumn) {
  EXPECT_EQ(Gather({kFloats, {5000, 100}, {4, 20000}}, Indices({1}), 1),
            "blocks, rows by memcpy, plain stores, 1 task");
  EXPECT_EQ(
      Gather({kFloats, {5000, 100}}, Indices({1}), 1),
      "blocks, many pieces, evenly spaced elements, plain stores, 1 task");
}

TEST_F(CopyPlans, StridedDataThatIsPickedManyTimesIsMadeDense) {
  const auto dense = [&](const TensorView& data, int64_t picks,
                         bool may_allocate) {
    const std::optional<DensePlan> plan =
        PlanDenseCopy(DescribeGather(data, Indices({picks}), 0, 0).rows,
                      StridedLayout(data), may_allocate, {tuning_, 2});
    return plan ? ToString(*plan) : "none";
  };
  const TensorView transposed(kFloats, {100, 90}, {4, 400});
  EXPECT_EQ(dense({kFloats, {1, 100, 90}, {0, 4, 400}}, 1, true), "none");
  EXPECT_EQ(dense(transposed, 50, true), "none");
  EXPECT_EQ(dense(transposed, 200, true),
            "dense copy to scratch, transposed tiles, 1 task");
  EXPECT_EQ(dense(transposed, 200, false), "none");
  EXPECT_EQ(dense(transposed, 400, false),
            "dense copy in the output, transposed tiles, 1 task");
  EXPECT_EQ(dense({kFloats, {100, 2, 90}, {800, 400, 4}}, 400, true), "none");
}

TEST_F(CopyPlans, OtherElements) {
  const MLDataType int4 = DataType::GetType<Int4x2>();
  EXPECT_EQ(Gather({int4, kBytes, {100, 8}}, Indices({9})),
            "blocks, packed bytes, rows of 4 bytes, plain stores, 1 task");
  EXPECT_EQ(Gather({int4, kBytes, {100, 3}}, Indices({9})),
            "blocks, packed bits, plain stores, 1 task");
  EXPECT_EQ(Gather({&kText, {100}}, Indices({9})),
            "blocks, strings, plain stores, 1 task");
}

TEST_F(CopyPlans, Elements) {
  EXPECT_EQ(GatherElements({kFloats, {10, 500}}, Indices({10, 500}), 1),
            "lookup, dense table, plain stores, 1 task");
  EXPECT_EQ(GatherElements({kFloats, {500, 10}}, Indices({500, 10}), 0),
            "lookup, a base for each pick, plain stores, 1 task");
  const TensorView data(kFloats, {2, 3, 500});
  const TensorView batches = Indices({2, 200});
  EXPECT_EQ(Plan(DescribeGather(data, batches, 2, 1), data, batches),
            "lookup, dense table, plain stores, 1 task");
}

TEST_F(CopyPlans, Masks) {
  EXPECT_EQ(Compress({kFloats, {6400}}, std::nullopt, 3200),
            "compress, plain stores, 1 task");
  EXPECT_EQ(Compress({kFloats, {6400}}, std::nullopt, 64),
            "blocks, rows of 4 bytes, merge runs, plain stores, 1 task");
  EXPECT_EQ(Compress({kFloats, {2, 3200}, {16000, 4}}, std::nullopt, 3200),
            "compress, copies of rows by memcpy, plain stores, 1 task");
  EXPECT_EQ(Compress({kFloats, {5, 3200}}, 1, 3000),
            "compress, plain stores, 1 task");
  EXPECT_EQ(Compress({kFloats, {640, 84}}, 0, 320),
            "blocks, wide rows, plain stores, 1 task");
}

}  // namespace

}  // namespace pluck::internal
