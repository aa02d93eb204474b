// The base of the drawn cases of GroupIndices and BinCount.

#ifndef PLUCK_TESTS_SUPPORT_GROUP_CASE_BASE_H_
#define PLUCK_TESTS_SUPPORT_GROUP_CASE_BASE_H_

#include <vector>

#include "pluck/kernels/options.h"
#include "pluck/tests/support/rank_case_base.h"

namespace pluck::testing {

class GroupCaseBase : public RankCaseBase {
 public:
  using RankCaseBase::RankCaseBase;

 protected:
  // Draws `groups_` and `options_` too.
  Array Keys();

  // The positions of the keys in each group.
  absl::StatusOr<std::vector<Dims>> Members(const Array& keys) const;

  Array AsVector(const Dims& values) const {
    return AsIndices({static_cast<int64_t>(values.size())}, values,
                     options_.index_type);
  }

  int64_t groups_ = 0;
  GroupOptions options_;
};

}  // namespace pluck::testing

#endif  // PLUCK_TESTS_SUPPORT_GROUP_CASE_BASE_H_
