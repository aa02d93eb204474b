// The rules of GroupIndices in docs/semantics.md, on every target and executor.

#include "pluck/kernels/group_indices.h"
#include "pluck/tests/support/fixture.h"

namespace pluck::testing {
namespace {

class GroupIndicesTest : public OperatorTest {
 protected:
  void ExpectGroups(const Array& keys, const GroupOptions& options,
                    const Dims& order, const Dims& offsets) {
    const auto groups = GroupIndices(
        c_, keys.view(), static_cast<int64_t>(offsets.size()) - 1, options);
    ASSERT_TRUE(groups.ok()) << groups.status();
    EXPECT_EQ(Array::Read(groups->order), Ints(order));
    EXPECT_EQ(Array::Read(groups->offsets), Ints(offsets));
  }
};

PLUCK_TEST_ON_EVERY_CONTEXT(GroupIndicesTest);

TEST_P(GroupIndicesTest, TheOrderIsStableAndFlat) {
  ExpectGroups(Ints({2, 0, 2, 1, 0}), {}, {1, 4, 3, 0, 2}, {0, 2, 3, 5, 5});
  ExpectGroups(Ints({2, 2}, {1, 0, 0, 1}), {}, {1, 2, 0, 3}, {0, 2, 4});
  ExpectGroups(Ints({}), {}, {}, {0});
}

TEST_P(GroupIndicesTest, KeysFollowTheRulesOfAScatter) {
  const Array keys = Ints({-1, 5, 0});
  EXPECT_TRUE(Fails(GroupIndices(c_, keys.view(), 2), kOutOfRange,
                    {"5 at position [1]"}));
  ExpectGroups(keys, {ScatterMode::kDrop}, {2, 0}, {0, 1, 2});
  ExpectGroups(keys, {ScatterMode::kClip}, {0, 2, 1}, {0, 2, 3});
  ExpectGroups(keys, {ScatterMode::kWrap, -1}, {2, 1}, {0, 1, 2});
}

TEST_P(GroupIndicesTest, TheOrderNeedsEnoughRoom) {
  Dims order(3, 9), offsets(4);
  const auto into = [&](int64_t room) {
    return GroupIndicesInto(c_, one_two_.view(), 3, {order.data(), {room}},
                            {offsets.data(), {4}});
  };
  EXPECT_TRUE(Fails(into(1), kInvalid, {"the order", "room for 2"}));
  EXPECT_EQ(into(3).value_or(-1), 2);
  EXPECT_EQ(order, Dims({0, 1, 9}));
}

TEST_P(GroupIndicesTest, BadArguments) {
  EXPECT_TRUE(
      Fails(GroupIndices(c_, v_.view(), -1), kInvalid, {"groups is -1"}));
  EXPECT_TRUE(
      Fails(GroupIndices(c_, v_.view(), INT64_MAX), kInvalid, {"2^32"}));
  EXPECT_TRUE(Fails(GroupIndices(c_, Floats({1}, {0}).view(), 1), kInvalid,
                    {"keys", "float"}));
  const int64_t zero = 0;
  EXPECT_TRUE(
      Fails(GroupIndices(c_, TensorView(&zero, {int64_t{1} << 40}, {0}), 1),
            kInvalid, {"2^32"}));
}

}  // namespace
}  // namespace pluck::testing
