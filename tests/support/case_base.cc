#include "pluck/tests/support/case_base.h"

#include <algorithm>
#include <optional>

#include "absl/strings/match.h"
#include "pluck/dispatch/access.h"
#include "pluck/tests/support/arithmetic.h"
#include "pluck/tests/support/hosts.h"
#include "pluck/tests/support/reference.h"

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

int64_t CaseBase::Padding(Array& indices) {
  const int64_t size = indices.size();
  if (size == 0 || draw_.OneIn(6)) return draw_.Between(-1, 1);
  const int64_t chosen = draw_.Below(size), step = draw_.Between(1, 9);
  if (draw_.OneIn(3))
    std::fill_n(indices.at(chosen), indices.width,
                draw_.OneOf<uint8_t>({0xFF, 0x7F}));
  for (int64_t i = draw_.Below(size); i < size; i += step)
    std::memmove(indices.at(i), indices.at(chosen), indices.width);
  const auto padding =
      static_cast<int64_t>(*reference::ToInteger(indices, chosen));
  story_ << " padding " << padding;
  return padding;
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

bool CaseBase::Matches(const TensorShape& inferred, const TensorShape& real) {
  const auto a = inferred.GetDims(), b = real.GetDims();
  return std::equal(
      a.begin(), a.end(), b.begin(), b.end(),
      [](int64_t x, int64_t y) { return x == kUnknownDim || x == y; });
}

void CaseBase::ExpectSame(const TensorView& got, const Array& expected) {
  Expect(PaddingOf(got) == 0, "the padding bits");
  ExpectEqual(
      any_nan_ ? reference::WithNaNsOf(expected, Array::Read(got),
                                       std::vector<bool>(expected.size(), true))
               : Array::Read(got),
      expected);
}

void CaseBase::Check(const absl::StatusOr<Array>& expected,
                     const absl::StatusOr<TensorShape>& inferred,
                     const Allocating& allocating, const Into& into) {
  Expect(
      inferred.ok() && (!expected.ok() || Matches(*inferred, expected->dims)),
      "the inferred shape");
  const Placement placement = draw_.Contiguous();
  const Array junk =
      expected.ok() ? draw_.Data(expected->type, expected->dims) : Array();
  std::optional<FlushToZero> flush;
  if (draw_.OneIn(4)) flush.emplace();
  for (const Context& context : contexts_) {
    if (failed_) return;
    const absl::StatusOr<Tensor> result = allocating(context);
    ExpectStatus(result.status(), expected.status());
    if (!failed_ && expected.ok()) ExpectSame(*result, *expected);
    if (!failed_ && expected.ok() && into) {
      const Placed out(junk, placement);
      const absl::Status status = into(context, out.mutable_view());
      Expect(status.ok(), status.ToString());
      Expect(out.SurroundingsIntact(), "the bytes around the output");
      ExpectSame(out.view(), *expected);
    }
    if (failed_) TellContext(context);
  }
}

}  // namespace pluck::testing
