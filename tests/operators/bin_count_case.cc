// BinCount: its drawn case and its entry in the registry.

#include <algorithm>
#include <cstring>
#include <optional>

#include "pluck/kernels/bin_count.h"
#include "pluck/tests/support/elements.h"
#include "pluck/tests/support/group_case_base.h"

namespace pluck::testing {
namespace {

class BinCountCase : public GroupCaseBase {
 public:
  using GroupCaseBase::GroupCaseBase;

  void Run() {
    Array keys = Keys();
    const bool has_length = draw_.OneIn(2);
    if (!has_length) MakeCountable(keys);
    const Placed in = Place(keys);
    const auto members = Members(keys);
    Dims counts;
    for (int64_t group = 0; members.ok() && group < groups_; ++group)
      counts.push_back(static_cast<int64_t>((*members)[group].size()));
    while (!has_length && !counts.empty() && counts.back() == 0)
      counts.pop_back();
    const auto length = has_length ? std::optional(groups_) : std::nullopt;
    story_ << " has a length " << has_length;
    Check(
        members.ok() ? absl::StatusOr<Array>(AsVector(counts))
                     : members.status(),
        TensorShape({kUnknownDim}),
        [&](const Context& c) {
          return BinCount(c, in.view(), length, options_);
        },
        [&](const Context& c, const auto& out) {
          return BinCountInto(c, in.view(), length, out, options_);
        });
  }

 private:
  // Sets each key that needs a length to 0.
  void MakeCountable(Array& keys) {
    options_.mode = ScatterMode::kError;
    groups_ = std::max<int64_t>(groups_, 1);
    for (int64_t i = 0, size = keys.size(); i < size; ++i) {
      const absl::int128 key = *reference::ToInteger(keys, i);
      const bool is_padding =
          options_.padding_index && key == *options_.padding_index;
      if ((key < 0 || key >= groups_) && !is_padding)
        std::memset(keys.at(i), 0, keys.width);
    }
  }
};

absl::StatusOr<Tensor> CallBinCount(const Context& c,
                                    const TensorView& /*data*/,
                                    const TensorView& selector) {
  return BinCount(c, selector, selector.size());
}

const Registration kBinCount({"BinCount", DrawAndCheck<BinCountCase>,
                              CallBinCount});

}  // namespace
}  // namespace pluck::testing
