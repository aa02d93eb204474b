// The rules of DenseToSparse and SparseToDense in docs/semantics.md, on every
// target and executor.

#include "pluck/kernels/sparse.h"

#include "pluck/tests/support/fixture.h"

namespace pluck::testing {
namespace {

class SparseTest : public OperatorTest {};

PLUCK_TEST_ON_EVERY_CONTEXT(SparseTest);

TEST_P(SparseTest, KeepsCoordinatesAndValues) {
  const SparseTensor sparse =
      *DenseToSparse(c_, Ints({2, 3}, {0, 4, 0, 5, 0, 6}).view());
  EXPECT_EQ(Array::Read(sparse.coordinates()),
            Ints({3, 2}, {0, 1, 1, 0, 1, 2}));
  EXPECT_EQ(Array::Read(sparse.values()), Ints({4, 5, 6}));
}

TEST_P(SparseTest, ChecksCoordinates) {
  const auto dense = [&](const TensorShape& shape, const Dims& coordinates) {
    return SparseToDense(
        c_, *SparseTensor::Create(shape, ToTensor(Ints({2, 2}, coordinates)),
                                  ToTensor(Ints({8, 9}))));
  };
  EXPECT_TRUE(Gives(dense({2, 2}, {1, 1, 0, 1}), Ints({2, 2}, {0, 9, 0, 8})));
  EXPECT_TRUE(Fails(dense({2, 2}, {0, 0, 0, 2}), kOutOfRange,
                    {"[0,2]", "value 1", "{2,2}"}));
  EXPECT_TRUE(Fails(dense({2, 2}, {-1, 0, 0, 0}), kOutOfRange, {"[-1,0]"}));
  EXPECT_TRUE(Fails(dense({2, 0}, {0, 0, 1, 0}), kOutOfRange, {"{2,0}"}));
  EXPECT_TRUE(Fails(dense({2, 2}, {1, 0, 1, 0}), kInvalid, {"repeats"}));
  EXPECT_TRUE(
      Fails(SparseTensor::Create({2}, ToTensor(Ints({0})), ToTensor(Ints({8}))),
            kInvalid, {"{1,1}"}));
  EXPECT_TRUE(Fails(
      SparseTensor::Create({2}, ToTensor(Ints({0})), ToTensor(Ints({}, {8}))),
      kInvalid, {"rank 1"}));
  const auto scales = SparseTensor::Create(
      {2}, ToTensor(Ints({1, 1}, {0})),
      ToTensor(Array(TypeOf(ElementType::kFloat8E8M0), {1})));
  EXPECT_TRUE(Fails(SparseToDense(c_, *scales), kInvalid, {"no zero"}));
}

}  // namespace
}  // namespace pluck::testing
