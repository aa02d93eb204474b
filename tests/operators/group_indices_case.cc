// GroupIndices: its drawn case and its entry in the registry.

#include <utility>

#include "pluck/kernels/group_indices.h"
#include "pluck/tests/support/group_case_base.h"

namespace pluck::testing {
namespace {

class GroupIndicesCase : public GroupCaseBase {
 public:
  using GroupCaseBase::GroupCaseBase;

  void Run() {
    Array keys = Keys();
    const Placed in = Place(keys);
    const auto members = Members(keys);
    Dims order, offsets = {0};
    for (int64_t group = 0; members.ok() && group < groups_; ++group) {
      order.insert(order.end(), (*members)[group].begin(),
                   (*members)[group].end());
      offsets.push_back(static_cast<int64_t>(order.size()));
    }
    Check(
        members.ok() ? absl::StatusOr<Array>(AsVector(order))
                     : members.status(),
        TensorShape({kUnknownDim}),
        [&](const Context& c) -> absl::StatusOr<Tensor> {
          auto groups = GroupIndices(c, in.view(), groups_, options_);
          if (!groups.ok()) return groups.status();
          if (members.ok()) ExpectSame(groups->offsets, AsVector(offsets));
          return std::move(groups->order);
        },
        [&](const Context& c, const auto& out) {
          const Placed starts(AsVector(Dims(groups_ + 1, 77)));
          const auto kept = GroupIndicesInto(c, in.view(), groups_, out,
                                             starts.mutable_view(), options_);
          Expect(kept.value_or(-1) == offsets.back(),
                 "the number of positions");
          Expect(starts.SurroundingsIntact(), "the bytes around the offsets");
          ExpectSame(starts.view(), AsVector(offsets));
          return kept.status();
        });
  }
};

absl::StatusOr<Tensor> CallGroupIndices(const Context& c,
                                        const TensorView& /*data*/,
                                        const TensorView& selector) {
  auto groups = GroupIndices(c, selector, selector.size());
  if (!groups.ok()) return groups.status();
  return std::move(groups->order);
}

const Registration kGroupIndices({"GroupIndices",
                                  DrawAndCheck<GroupIndicesCase>,
                                  CallGroupIndices});

}  // namespace
}  // namespace pluck::testing
