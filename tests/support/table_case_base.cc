#include "pluck/tests/support/table_case_base.h"

#include <algorithm>

#include "pluck/tests/support/hosts.h"

namespace pluck::testing {

TableCaseBase::TableCaseBase(const Draw& draw,
                             absl::Span<const Context> contexts)
    : CaseBase(draw, contexts),
      // The widths lie around each size of strip, and some exceed a panel.
      width_(
          draw_.Below(draw_.OneOf<int64_t>({10, 10, 40, 40, 150, 300, 2300}))),
      budget_(std::min<int64_t>(8 * draw_.Budget(), draw_.Scaled(60000)) /
              (width_ + 1)),
      rows_(draw_.OneIn(30)
                ? 0
                : draw_.Between(1, 3 + std::min<int64_t>(budget_ / 2,
                                                         draw_.Scaled(3000)))) {
  any_nan_ = true;
  if (!has_drawn_tuning_ || !draw_.OneIn(2)) return;
  story_ << "eager ";
  for (Context& context : contexts_) context = Eager(context);
}

}  // namespace pluck::testing
