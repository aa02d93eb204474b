// The base of the drawn cases of the operators that order elements.

#ifndef PLUCK_TESTS_SUPPORT_RANK_CASE_BASE_H_
#define PLUCK_TESTS_SUPPORT_RANK_CASE_BASE_H_

#include <cstdint>
#include <vector>

#include "pluck/tests/support/case_base.h"

namespace pluck::testing {

class RankCaseBase : public CaseBase {
 public:
  using CaseBase::CaseBase;

 protected:
  // A NaN has this score, which is above every other.
  static constexpr int64_t kNanScore = INT64_MAX;

  // Numbers that are in the same order as the elements, or their magnitudes.
  static Dims Scores(const Array& x, bool by_magnitude);

  // The numbers of the elements in each row along an axis.
  static std::vector<Dims> RowsAlong(const Dims& dims, int64_t axis);

  // An array of an ordered type, of rank 1 or more. Its elements may be
  // arbitrary bits, mostly tied, rising or falling.
  Array Ranked();

  ElementType IndexType();
  static Array AsIndices(const Dims& dims, const Dims& values,
                         ElementType type);
};

}  // namespace pluck::testing

#endif  // PLUCK_TESTS_SUPPORT_RANK_CASE_BASE_H_
