#include "pluck/tests/support/case_base.h"

#include <algorithm>

#include "absl/strings/match.h"
#include "pluck/dispatch/access.h"

namespace pluck::testing {

CaseBase::CaseBase(absl::Span<const uint8_t> bytes,
                   absl::Span<const Context> contexts)
    : draw_(bytes) {
  const internal::Tuning tuning = draw_.Tuning();
  for (const Context& context : contexts)
    contexts_.push_back(internal::Access::WithTuning(context, tuning));
  for (const auto& key : internal::TuningKeys())
    story_ << key.name << "=" << tuning.*key.field << " ";
}

int64_t CaseBase::Budget(MLDataType type) {
  return std::max<int64_t>(4, draw_.Budget() / (1 + type->BitWidth() / 128));
}

Placed CaseBase::Place(Array& array) {
  const Placement placement = draw_.Any(array);
  story_ << "\n"
         << array << " strides " << TensorShape(placement.strides) << "\n";
  return Placed(array, placement);
}

int64_t CaseBase::Spell(int64_t axis, int64_t rank) {
  story_ << "axis " << axis << " ";
  return draw_.OneIn(2) ? axis - rank : axis;
}

void CaseBase::Expect(bool holds, const std::string& what) {
  if (!holds && !failed_) story_ << "\nWrong: " << what;
  failed_ |= !holds;
}

void CaseBase::ExpectStatus(const absl::Status& got,
                            const absl::Status& expected) {
  Expect(got.code() == expected.code() &&
             absl::StrContains(got.message(), expected.message()),
         got.ToString() + ", not " + expected.ToString());
}

void CaseBase::ExpectEqual(const Array& got, const Array& expected) {
  if (got == expected || failed_) return;
  const auto at = std::mismatch(got.bytes.begin(), got.bytes.end(),
                                expected.bytes.begin(), expected.bytes.end());
  Expect(false, "the output");
  story_ << " at byte " << at.first - got.bytes.begin() << "\ngot " << got
         << "\nnot " << expected;
}

int CaseBase::PaddingOf(const TensorView& view) {
  const int64_t bits = view.size() * view.type()->BitWidth();
  return bits % 8 == 0
             ? 0
             : static_cast<const uint8_t*>(view.data())[bits / 8] >> bits % 8;
}

void CaseBase::TellContext(const Context& context) {
  story_ << "\non " << context.target().name() << " with concurrency "
         << context.Concurrency();
}

}  // namespace pluck::testing
