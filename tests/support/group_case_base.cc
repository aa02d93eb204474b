#include "pluck/tests/support/group_case_base.h"

#include "pluck/tests/support/elements.h"

namespace pluck::testing {

Array GroupCaseBase::Keys() {
  takes_strided_outputs_ = false;
  groups_ = draw_.Below(draw_.OneOf({3, 20, 300, 3000, 70000}));
  if (draw_.OneIn(2)) options_.mode = static_cast<ScatterMode>(draw_.Below(4));
  options_.index_type = IndexType();
  Array keys = draw_.Indices(
      draw_.Shape(draw_.OneOf({0, 1, 1, 1, 2, 3}), draw_.Budget()), {groups_},
      options_.mode != ScatterMode::kError);
  if (draw_.OneIn(5)) options_.padding_index = Padding(keys);
  story_ << "groups " << groups_ << " mode " << static_cast<int>(options_.mode);
  return keys;
}

absl::StatusOr<std::vector<Dims>> GroupCaseBase::Members(
    const Array& keys) const {
  constexpr IndexMode kModes[] = {IndexMode::kError, IndexMode::kClip,
                                  IndexMode::kWrap, IndexMode::kFill};
  const absl::StatusOr<Dims> numbers = reference::Resolve(
      keys, {groups_}, kModes[static_cast<int>(options_.mode)],
      options_.padding_index);
  if (!numbers.ok()) return numbers.status();
  std::vector<Dims> members(groups_);
  for (size_t i = 0; i < numbers->size(); ++i) {
    if ((*numbers)[i] >= 0)
      members[(*numbers)[i]].push_back(static_cast<int64_t>(i));
  }
  return members;
}

}  // namespace pluck::testing
