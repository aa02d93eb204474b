// The base of the drawn cases that pick rows of a table which may be quantised.

#ifndef PLUCK_TESTS_SUPPORT_TABLE_CASE_BASE_H_
#define PLUCK_TESTS_SUPPORT_TABLE_CASE_BASE_H_

#include <cstdint>

#include "pluck/tests/support/case_base.h"

namespace pluck::testing {

class TableCaseBase : public CaseBase {
 public:
  TableCaseBase(const Draw& draw, absl::Span<const Context> contexts);

 protected:
  const int64_t width_;
  const int64_t budget_;  // A limit on the number of picks.
  const int64_t rows_;
};

}  // namespace pluck::testing

#endif  // PLUCK_TESTS_SUPPORT_TABLE_CASE_BASE_H_
