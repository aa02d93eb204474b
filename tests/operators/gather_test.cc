// The rules of Gather in docs/semantics.md, on every target and executor.

#include "pluck/kernels/gather.h"

#include <sstream>
#include <string>

#include "absl/strings/match.h"
#include "pluck/dispatch/profile.h"
#include "pluck/tests/support/fixture.h"

namespace pluck::testing {
namespace {

using E = ElementType;

class GatherTest : public OperatorTest {
 protected:
  auto Take(const Array& data, const Array& indices, int64_t axis = 0,
            const GatherOptions& options = {}) const {
    return Gather(c_, data.view(), indices.view(), axis, options);
  }
};

PLUCK_TEST_ON_EVERY_CONTEXT(GatherTest);

TEST_P(GatherTest, Indices) {
  EXPECT_TRUE(Gives(Take(v_, Ints({-1, -3, 1})), Ints({9, 7, 8})));
  EXPECT_TRUE(Fails(
      Take(v_, Ints({0, 3})), kOutOfRange,
      {"Gather: index 3 at position [1] is outside [-3, 2] (axis 0 of {3})"}));
  for (const int64_t bad : {int64_t{-4}, int64_t{4294967297}, INT64_MIN}) {
    EXPECT_TRUE(Fails(Take(v_, Ints({bad})), kOutOfRange,
                      {std::to_string(bad), "[0]", "[-3, 2]"}));
    EXPECT_TRUE(Fails(Take(v_, Ints(Dims(64, bad))), kOutOfRange,
                      {std::to_string(bad), "[0]"}));
  }
  EXPECT_TRUE(Fails(Take(v_, Array::Of<uint64_t>({1}, {UINT64_MAX})),
                    kOutOfRange, {"18446744073709551615"}));
  EXPECT_TRUE(Fails(Take(v_, Array::Of<float>({1}, {0})), kInvalid,
                    {"integers", "float"}));
  EXPECT_TRUE(Fails(Take(v_, Array(TypeOf(E::kBool), {1})), kInvalid,
                    {"integers", "bool"}));
}

TEST_P(GatherTest, Shapes) {
  EXPECT_TRUE(Fails(Take(d_, Ints({0}), -3), kInvalid, {"axis -3", "[-2, 1]"}));
  EXPECT_TRUE(Fails(Take(d_, Ints({0}), 2), kInvalid, {"axis 2"}));
  EXPECT_TRUE(Fails(Take(Ints({}, {5}), Ints({0})), kInvalid, {"rank 0"}));
  EXPECT_TRUE(Fails(Take(Ints({0, 3}, {}), Ints({0})), kOutOfRange,
                    {"index 0", "empty"}));
  EXPECT_TRUE(Gives(Take(Ints({0, 3}, {}), Ints({0}, {})), Ints({0, 3}, {})));
  EXPECT_TRUE(
      Fails(Take(Ints({3, 0}, {}), Ints({5})), kOutOfRange, {"index 5"}));
  EXPECT_TRUE(
      Fails(Take(Ints({0, 3}, {}), Ints({5}), 1), kOutOfRange, {"index 5"}));
  EXPECT_TRUE(Gives(Take(d_, Ints({}, {2}), 1), Ints({13, 23})));
  EXPECT_TRUE(Gives(Take(d_, Ints({2}), 1), Ints({2, 1}, {13, 23})));
  EXPECT_TRUE(Gives(Take(d_, Ints({1, 2}, {2, 0}), 1),
                    Ints({2, 1, 2}, {13, 11, 23, 21})));
}

TEST_P(GatherTest, ElementTypes) {
  std::string strings[] = {"a", "bb", "", "ccc"};
  const Tensor rows = *Gather(c_, {strings, {2, 2}}, Ints({1, 1}).view());
  strings[3] = "changed";
  EXPECT_EQ(*rows.As<std::string>(),
            std::vector<std::string>({"", "ccc", "", "ccc"}));

  const uint8_t packed[] = {0xE1, 0xC3, 0xA5, 0x87, 0x00};
  const Tensor nibbles =
      *Gather(c_, {TypeOf(E::kInt4), packed, {3, 3}}, Ints({1, 0}).view());
  EXPECT_EQ(std::string(static_cast<const char*>(nibbles.data()), 3),
            "\x5C\x1A\x3E");

  const Array nans =
      Array::Of<uint32_t>({2}, {0x7F800001, 0xFFC12345}, TypeOf(E::kFloat));
  EXPECT_TRUE(Gives(Take(nans, Ints({0, 1})), nans));
}

TEST_P(GatherTest, OutputsAreChecked) {
  int64_t memory[4] = {0, 1, 2, 0};
  float floats[1];
  const auto into = [&](const MutableTensorView& out) {
    return GatherInto(c_, {memory, {2}}, {memory + 3, {1}}, 0, out);
  };
  EXPECT_TRUE(Fails(into({memory + 1, {1}}), kInvalid, {"overlaps"}));
  EXPECT_TRUE(Fails(into({memory + 3, {1}}), kInvalid, {"overlaps"}));
  EXPECT_TRUE(
      Fails(into({floats, {1}}), kInvalid, {"int64 {1}, not float {1}"}));
  EXPECT_TRUE(
      Fails(into({memory + 2, {1, 1}}), kInvalid, {"{1}, not int64 {1,1}"}));
  EXPECT_TRUE(Fails(into({memory + 2, {}}), kInvalid, {"{1}, not int64 {}"}));
  EXPECT_TRUE(into({memory + 2, {1}}).ok());
}

TEST_P(GatherTest, ASizeThatOverflowsIsRefused) {
  EXPECT_TRUE(
      Fails(Gather(c_, too_large_, v_.view()), kInvalid, {"overflows"}));
}

TEST_P(GatherTest, Options) {
  const Array indices = Ints({-1, 4, -6});
  EXPECT_TRUE(
      Gives(Take(v_, indices, 0, {0, IndexMode::kClip}), Ints({7, 9, 7})));
  EXPECT_TRUE(
      Gives(Take(v_, indices, 0, {0, IndexMode::kWrap}), Ints({9, 8, 7})));
  EXPECT_TRUE(
      Gives(Take(v_, indices, 0, {0, IndexMode::kFill}), Ints({9, 0, 0})));
  for (const IndexMode mode : {IndexMode::kClip, IndexMode::kWrap}) {
    EXPECT_TRUE(Fails(Take(Ints({0}, {}), Ints({0}), 0, {0, mode}), kOutOfRange,
                      {"empty"}));
  }
  EXPECT_TRUE(Gives(Take(d_, Ints({2, 2}, {2, 0, 1, 1}), 1, {1}),
                    Ints({2, 2}, {13, 11, 22, 22})));
  EXPECT_TRUE(Fails(Take(d_, indices, 0, {1}), kInvalid, {"batch_dims 1"}));
  EXPECT_TRUE(Fails(Take(v_, indices, 0, {0, IndexMode::kFill, v_.view()}),
                    kInvalid, {"one int64"}));
  EXPECT_TRUE(Fails(Take(v_, indices, 0, {0, IndexMode::kClip, v_.view()}),
                    kInvalid, {"mode is not fill"}));
  EXPECT_TRUE(Fails(Take(v_, indices, 0, {0, static_cast<IndexMode>(9)}),
                    kInvalid, {"mode 9"}));
}

TEST_P(GatherTest, APaddingIndexIsFilled) {
  const Array v = Ints({7, 8, 9}), five = Ints({}, {5});
  GatherOptions options;
  options.padding_index = -1;
  for (const IndexMode mode : {IndexMode::kClip, IndexMode::kWrap,
                               IndexMode::kFill, IndexMode::kError}) {
    options.mode = mode;
    EXPECT_TRUE(Gives(Gather(c_, v.view(), Ints({1, -1}).view(), 0, options),
                      Ints({8, 0})));
  }
  options.fill = five.view();
  EXPECT_TRUE(Gives(Gather(c_, v.view(), Ints({-2, -1}).view(), 0, options),
                    Ints({8, 5})));
  EXPECT_TRUE(Gives(Gather(c_, Ints({}).view(), Ints({-1}).view(), 0, options),
                    Ints({5})));
  EXPECT_TRUE(Fails(Gather(c_, v.view(), Ints({-1, 3}).view(), 0, options),
                    kOutOfRange, {"index 3 at position [1]"}));
}

TEST_P(GatherTest, AnErrorNamesNoHelperAsItsSource) {
  const Array v = Ints({7, 8, 9});
  for (const absl::Status& error : {Gather(c_, v.view(), v.view()).status(),
                                    Gather(c_, v.view(), v.view(), 4).status(),
                                    ParseProfile(c_, "version").status(),
                                    Target::FromName("none").status()}) {
    std::ostringstream printed;
    printed << error;
    EXPECT_FALSE(error.ok());
    EXPECT_FALSE(absl::StrContains(printed.str(), "status.h")) << error;
  }
}

}  // namespace
}  // namespace pluck::testing
