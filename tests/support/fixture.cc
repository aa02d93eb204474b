#include "pluck/tests/support/fixture.h"

#include "pluck/tests/support/hosts.h"

namespace pluck::testing {
namespace {

Context ContextNumber(size_t number) {
  const Context context = EveryContext()[number];
  return context.Concurrency() == 1 ? context : Eager(context);
}

}  // namespace

size_t OperatorTest::ContextCount() { return EveryContext().size(); }

OperatorTest::OperatorTest()
    : c_(ContextNumber(GetParam())),
      too_large_(v_.type, v_.bytes.data(),
                 {int64_t{1} << 32, int64_t{1} << 32}) {}

NonZeroScan OperatorTest::Scan(const Array& x) const {
  return *ScanNonZero(c_, x.view());
}

Dims OperatorTest::Flat(const absl::StatusOr<Tensor>& result) {
  const auto values = result.value().As<int64_t>().value();
  return {values.begin(), values.end()};
}

Dims OperatorTest::HitsOf(const absl::StatusOr<NonZeroScan>& scan) {
  Dims hits(scan.value().count());
  EXPECT_TRUE(
      scan->WriteTo({hits.data(), {scan->count()}}, Layout::kFlat).ok());
  return hits;
}

}  // namespace pluck::testing
