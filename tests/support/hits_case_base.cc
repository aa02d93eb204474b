#include "pluck/tests/support/hits_case_base.h"

namespace pluck::testing {

Dims HitsCaseBase::HitShape() {
  if (draw_.OneIn(16)) return draw_.Shape(draw_.Between(7, 64), 1000);
  return draw_.Shape(draw_.Below(7), draw_.Budget());
}

NonZeroOptions HitsCaseBase::Options(int64_t hits) {
  NonZeroOptions options = {static_cast<Layout>(draw_.Below(3))};
  if (draw_.OneIn(4)) options.coordinate_type = ElementType::kInt32;
  if (draw_.OneIn(4)) options.capacity = draw_.Below(2 * hits + 5);
  if (draw_.OneIn(2)) options.fill = draw_.Between(-2, 2);
  story_ << " layout " << static_cast<int>(options.layout) << " capacity "
         << options.capacity.value_or(-1);
  return options;
}

absl::Status HitsCaseBase::Counted(const absl::StatusOr<int64_t>& count,
                                   int64_t hits) {
  Expect(count.value_or(-1) == hits, "the count");
  return count.status();
}

}  // namespace pluck::testing
