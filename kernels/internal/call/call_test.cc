// A call with several outputs, and its trace.

#include "pluck/kernels/internal/call/call.h"

#include <string>

#include "gtest/gtest.h"

namespace pluck::internal {
namespace {

struct Step {
  const char* text;
};
std::string ToString(const Step& step) { return step.text; }

absl::Status Provide(Call& call, const MutableTensorView& out) {
  GivenTensor output(out);
  return call.Provide(output, out.type(), out.shape()).status();
}

TEST(Call, KeepsEachOutputApartFromTheInputsAndTheOtherOutputs) {
  float memory[8] = {};
  const MutableTensorView input(memory, {2}), first(memory + 2, {2}),
      second(memory + 4, {2}), on_input(memory + 1, {1}),
      on_first(memory + 3, {1});
  const Context context;
  Call call(context, "Op", {nullptr, nullptr, &input.view()});
  EXPECT_TRUE(Provide(call, first).ok());
  EXPECT_TRUE(Provide(call, second).ok());
  EXPECT_EQ(Provide(call, on_first).message(), "the outputs 0 and 2 overlap");
  EXPECT_FALSE(Provide(call, on_input).ok());
  EXPECT_FALSE(Provide(call, input).ok());
}

TEST(Call, AllowsOnlyTheFirstInputItselfAsAnOutputInPlace) {
  float memory[4] = {};
  const MutableTensorView data(memory, {2}), shifted(memory + 1, {2});
  const Context context;
  Call call(context, "Op", {&data.view()}, 0, OutputForms::kStridedOrInPlace);
  EXPECT_FALSE(Provide(call, shifted).ok());
  EXPECT_TRUE(Provide(call, data).ok());
  Call twice(context, "Op", {&data.view(), &data.view()}, 0,
             OutputForms::kStridedOrInPlace);
  EXPECT_FALSE(Provide(twice, data).ok());
}

TEST(Call, TracesEveryPlanInOrder) {
  std::string line;
  const Context context =
      Context().WithTrace([&](const std::string& text) { line = text; });
  Call call(context, "Op", {});
  call.Note(Step{"one"});
  call.Note(Step{"two"});
  EXPECT_EQ(call.Finish(Invalid("why")).message(), "Op: why");
  EXPECT_EQ(line.substr(line.find(',')), ", one; two; failed: why");
}

}  // namespace
}  // namespace pluck::internal
