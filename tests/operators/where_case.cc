// Where: its drawn case and its entry in the registry.

#include <cmath>
#include <utility>
#include <variant>

#include "pluck/kernels/compress.h"
#include "pluck/kernels/where.h"
#include "pluck/tests/operators/compress_reference.h"
#include "pluck/tests/operators/nonzero_reference.h"
#include "pluck/tests/operators/where_reference.h"
#include "pluck/tests/support/elements.h"
#include "pluck/tests/support/hits_case_base.h"

namespace pluck::testing {
namespace {

class WhereCase : public HitsCaseBase {
 public:
  using HitsCaseBase::HitsCaseBase;

  void Run() {
    MLDataType type = draw_.Type(false);
    const ElementType element = type->element_type();
    if (type->BitWidth() < 8 || type->BitWidth() > 64 ||
        element == ElementType::kComplex64)
      type = DataType::GetType<double>();
    Array x = draw_.OneIn(2) ? draw_.Data(type, HitShape())
                             : draw_.Mask(type, HitShape());
    const Placed in = Place(x);
    const std::pair<Array, Comparison> drawn = Test(x);
    const Array& mask = drawn.first;
    const Comparison& test = drawn.second;
    const absl::StatusOr<Array> values =
        reference::Compress(x, mask, std::nullopt);
    const int64_t hits = values->size();
    const NonZeroOptions options = Options(hits);
    const bool by_scan = draw_.OneIn(2);
    takes_strided_outputs_ = false;
    Check(
        reference::NonZero(mask, options), InferNonZeroShape(x.dims, options),
        [&](const Context& c) {
          Expect(*CountWhere(c, in.view(), test) == hits, "the count");
          return FindWhere(c, in.view(), test, options);
        },
        [&](const Context& c, const auto& out) {
          return Counted(FindWhereInto(c, in.view(), test, out, options), hits);
        });
    takes_strided_outputs_ = true;
    Check(
        values, TensorShape{kUnknownDim},
        [&](const Context& c) { return CompressWhere(c, in.view(), test); },
        [&](const Context& c, const auto& out) {
          return by_scan ? CompressInto(c, in.view(),
                                        *ScanWhere(c, in.view(), test),
                                        std::nullopt, out)
                         : CompressWhereInto(c, in.view(), test, out);
        });
  }

 private:
  using Number = std::variant<double, float, uint64_t, int64_t>;

  // Draws a comparison. Returns the mask that it makes of `x`, and the
  // comparison.
  std::pair<Array, Comparison> Test(const Array& x) {
    const int64_t kind = draw_.Below(9);
    const auto op = static_cast<CompareOp>(kind % 6);
    const auto compare = [&](CompareOp by, auto value) {
      const Array number = Array::Of<decltype(value)>({}, {value});
      story_ << " op " << static_cast<int>(by) << " value " << number;
      return reference::Compare(x, by, number);
    };
    if (kind < 6) {
      return std::visit(
          [&](auto value) {
            return std::pair(compare(op, value), Comparison(op, value));
          },
          Threshold(x));
    }
    if (kind == 6) {
      story_ << " is NaN";
      Array mask(DataType::GetType<bool>(), x.dims);
      for (int64_t i = 0, size = x.size(); i < size; ++i)
        mask.bytes[i] = std::isnan(reference::ToDouble(x, i));
      return {mask, Comparison::IsNaN()};
    }
    const Number least = Threshold(x), most = Threshold(x);
    return std::visit(
        [&](auto low, auto high) {
          Array mask = compare(CompareOp::kGreaterEqual, low);
          const Array below = compare(CompareOp::kLessEqual, high);
          for (size_t i = 0; i < mask.bytes.size(); ++i)
            mask.bytes[i] &= below.bytes[i];
          return std::pair(mask, Comparison::Between(low, high));
        },
        least, most);
  }

  // The threshold is usually equal or next to an element.
  Number Threshold(const Array& x) {
    const int64_t i = draw_.Below(x.size());
    double real = x.size() == 0 ? 0 : reference::ToDouble(x, i);
    real = draw_.OneOf<double>({real, real, real, real + 0.5,
                                std::nextafter(real, 0), -real, 0, -0.0, 300,
                                NAN, INFINITY, -INFINITY, 1e-40});
    uint64_t bits =
        std::abs(real) < 9e18 ? static_cast<int64_t>(real) : INT64_MAX;
    if (x.size() != 0 && x.width == 8) std::memcpy(&bits, x.at(i), 8);
    bits += draw_.Between(-1, 1);
    switch (draw_.Below(4)) {
      case 0:
        return real;
      case 1:
        return static_cast<float>(real);
      case 2:
        return bits;
      default:
        return static_cast<int64_t>(bits);
    }
  }
};

absl::StatusOr<Tensor> CallWhere(const Context& c, const TensorView& /*data*/,
                                 const TensorView& selector) {
  const Comparison above_one = {CompareOp::kGreater, 1};
  absl::Status found = FindWhere(c, selector, above_one).status();
  if (!found.ok()) return found;
  return CompressWhere(c, selector, above_one);
}

const Registration kWhere({"Where", DrawAndCheck<WhereCase>, CallWhere});

}  // namespace
}  // namespace pluck::testing
