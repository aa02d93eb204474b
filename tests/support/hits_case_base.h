// The base of the drawn cases whose result is the coordinates of hits.

#ifndef PLUCK_TESTS_SUPPORT_HITS_CASE_BASE_H_
#define PLUCK_TESTS_SUPPORT_HITS_CASE_BASE_H_

#include <cstdint>

#include "pluck/kernels/options.h"
#include "pluck/tests/support/case_base.h"

namespace pluck::testing {

class HitsCaseBase : public CaseBase {
 public:
  using CaseBase::CaseBase;

 protected:
  // A shape for the input, sometimes of a very high rank.
  Dims HitShape();

  NonZeroOptions Options(int64_t hits);

  // Checks the count that an Into form returned, and returns its status.
  absl::Status Counted(const absl::StatusOr<int64_t>& count, int64_t hits);
};

}  // namespace pluck::testing

#endif  // PLUCK_TESTS_SUPPORT_HITS_CASE_BASE_H_
