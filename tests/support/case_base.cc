#include "pluck/tests/support/case_base.h"

#include <algorithm>
#include <optional>

#include "absl/strings/match.h"
#include "pluck/dispatch/access.h"
#include "pluck/tests/support/arithmetic.h"
#include "pluck/tests/support/elements.h"
#include "pluck/tests/support/hosts.h"

namespace pluck::testing {

using E = ElementType;

CaseBase::CaseBase(const Draw& draw, absl::Span<const Context> contexts)
    : draw_(draw), contexts_(contexts.begin(), contexts.end()) {
  const std::optional<internal::Tuning> tuning = draw_.Tuning();
  has_drawn_tuning_ = tuning.has_value();
  if (!tuning) {
    story_ << "the shipped tuning ";
    return;
  }
  for (Context& context : contexts_)
    context = internal::Access::WithTuning(context, *tuning);
  for (const auto& key : internal::TuningKeys())
    story_ << key.name << "=" << (*tuning).*key.field << " ";
}

void CaseBase::Retune(internal::TuningField field, int64_t value) {
  for (Context& context : contexts_) {
    internal::Tuning tuning = internal::Access::TuningOf(context);
    tuning.*field = value;
    context = internal::Access::WithTuning(context, tuning);
  }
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

Placement CaseBase::PlaceOutput(const Array& like) {
  Placement placement =
      takes_strided_outputs_ ? draw_.Writable(like) : draw_.Contiguous();
  story_ << " output strides " << TensorShape(placement.strides);
  return placement;
}

MLDataType CaseBase::AFloat() {
  return TypeOf(draw_.OneOf({E::kFloat, E::kFloat16, E::kBFloat16}));
}

MLDataType CaseBase::MaybeConverted(MLDataType type) {
  const E element = type->element_type();
  const bool is_short = element == E::kFloat16 || element == E::kBFloat16;
  if ((!is_short && element != E::kFloat) || draw_.OneIn(2)) return type;
  any_nan_ = true;
  story_ << " converted ";
  return TypeOf(is_short ? E::kFloat
                         : draw_.OneOf({E::kFloat16, E::kBFloat16}));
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
  const Array junk =
      expected.ok() ? draw_.Data(expected->type, expected->dims) : Array();
  const Placement placement = expected.ok() ? PlaceOutput(junk) : Placement();
  std::optional<FlushToZero> flush;
  if (draw_.OneIn(4)) flush.emplace();
  for (const Context& context : contexts_) {
    if (failed_) return;
    const absl::StatusOr<Tensor> result = allocating(context);
    ExpectStatus(result.status(), expected.status());
    if (!failed_ && expected.ok()) ExpectSame(*result, *expected);
    did_work_ |= result.ok() && result->size() != 0;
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

void CaseBase::CheckArbitraryArguments(Arbitrary call) {
  const MLDataType int8 = DataType::GetType<int8_t>();
  const auto number = [&] {
    return draw_.OneOf<int64_t>(
        {0, 0, 1, 2, -1, -2, 3, -4, INT64_MIN, INT64_MAX});
  };
  for (int round = 0; round < 8 && !failed_; ++round) {
    const MLDataType type = draw_.Type(true);
    Array a = draw_.Data(type, draw_.Shape(draw_.Below(4), 30));
    const MLDataType selector_type = draw_.OneIn(4) ? draw_.Type(true) : int8;
    Array b = draw_.Mask(selector_type, draw_.Shape(draw_.Below(4), 30));
    const Placed x = Place(a), y = Place(b);
    const int64_t axis = number(), batch_dims = number();
    story_ << "axis " << axis << " batch_dims " << batch_dims;
    for (const Context& context : contexts_) {
      const auto [result, shape] =
          call(context, x.view(), y.view(), axis, batch_dims);
      if (result.ok()) {
        Expect(shape.ok() && Matches(*shape, result->shape()),
               "the inferred shape");
      } else {
        Expect(!shape.ok() || absl::IsOutOfRange(result.status()) ||
                   b.type != int8,
               result.status().ToString());
      }
    }
  }
}

}  // namespace pluck::testing
