#include "pluck/tests/support/cases.h"

#include <algorithm>
#include <cmath>
#include <variant>

#include "pluck/kernels/compress.h"
#include "pluck/kernels/gather.h"
#include "pluck/kernels/gather_elements.h"
#include "pluck/kernels/gather_nd.h"
#include "pluck/kernels/nonzero.h"
#include "pluck/kernels/sparse.h"
#include "pluck/kernels/where.h"
#include "pluck/tests/support/case_base.h"
#include "pluck/tests/support/hosts.h"
#include "pluck/tests/support/lookup_cases.h"
#include "pluck/tests/support/mask_cases.h"
#include "pluck/tests/support/reference.h"
#include "pluck/tests/support/scatter_cases.h"

namespace pluck::testing {
namespace {

class Case : public CaseBase {
 public:
  using CaseBase::CaseBase;

  void Gather() {
    // Most strategies are for many picks of narrow rows, which are otherwise
    // rare.
    const bool narrow = draw_.OneIn(3);
    const MLDataType type = narrow ? draw_.LaneType() : draw_.Type(true);
    const int64_t budget = Budget(type);
    Array data =
        draw_.Data(type, draw_.Shape(draw_.Between(1, narrow ? 2 : 4), budget));
    const auto rank = static_cast<int64_t>(data.dims.size());
    const int64_t axis = narrow ? rank - 1 : draw_.Below(rank);
    GatherOptions options;
    if (draw_.OneIn(4)) options.batch_dims = draw_.Below(axis + 1);
    if (draw_.OneIn(3)) options.mode = static_cast<IndexMode>(draw_.Below(4));
    // These two have look-ups of their own.
    if (narrow && rank == 1 && draw_.OneIn(2))
      options.mode = draw_.OneOf({IndexMode::kClip, IndexMode::kWrap});
    const int64_t others =
        Product(data.dims, 0, axis) * Product(data.dims, axis + 1);
    Dims dims =
        draw_.Shape(draw_.Below(3),
                    3 + std::max<int64_t>(budget, Budget(type)) / (others + 1));
    if (narrow) dims = {draw_.Between(20, 20 + 20000 / (others + 20))};
    dims.insert(dims.begin(), data.dims.begin(),
                data.dims.begin() + options.batch_dims);
    if (options.mode == IndexMode::kFill && draw_.OneIn(8)) {
      data.dims[axis] = 0;
      data.bytes.clear();
    }
    Array indices = draw_.Indices(dims, {data.dims[axis]},
                                  options.mode != IndexMode::kError);
    if (draw_.OneIn(6)) options.padding_index = Padding(indices);
    const Placed d = Place(data), i = Place(indices);
    const Array fill = draw_.Data(type, {});
    const Placed f(fill);
    if ((options.mode == IndexMode::kFill || options.padding_index) &&
        draw_.OneIn(2))
      options.fill = f.view();
    const int64_t given = Spell(axis, rank);
    story_ << "batch_dims " << options.batch_dims << " mode "
           << static_cast<int>(options.mode);
    Check(
        reference::Gather(data, indices, axis, options.batch_dims, options.mode,
                          options.fill ? &fill : nullptr,
                          options.padding_index),
        InferGatherShape(data.dims, dims, given, options),
        [&](const Context& c) {
          return pluck::Gather(c, d.view(), i.view(), given, options);
        },
        [&](const Context& c, const auto& out) {
          return GatherInto(c, d.view(), i.view(), given, out, options);
        });
  }

  void GatherElements() {
    const MLDataType type = draw_.Type(true);
    Array data =
        draw_.Data(type, draw_.Shape(draw_.Between(1, 4), Budget(type)));
    const auto rank = static_cast<int64_t>(data.dims.size());
    const int64_t axis = draw_.Below(rank);
    Dims dims = data.dims;
    for (int64_t& dim : dims) dim -= draw_.OneIn(4) ? draw_.Below(dim + 1) : 0;
    dims[axis] = draw_.Below(2 * data.dims[axis] + 3);
    Array indices = draw_.Indices(dims, {data.dims[axis]});
    const Placed d = Place(data), i = Place(indices);
    const int64_t given = Spell(axis, rank);
    Check(
        reference::GatherElements(data, indices, axis),
        InferGatherElementsShape(data.dims, dims, given),
        [&](const Context& c) {
          return pluck::GatherElements(c, d.view(), i.view(), given);
        },
        [&](const Context& c, const auto& out) {
          return GatherElementsInto(c, d.view(), i.view(), given, out);
        });
  }

  void GatherND() {
    const MLDataType type = draw_.Type(true);
    const int64_t budget = Budget(type);
    Array data = draw_.Data(type, draw_.Shape(draw_.Between(1, 6), budget));
    const auto rank = static_cast<int64_t>(data.dims.size());
    const int64_t batch = draw_.OneIn(2) ? draw_.Below(rank) : 0;
    const int64_t depth = draw_.Between(1, rank - batch);
    Dims dims = draw_.Shape(
        draw_.Below(3), 3 + budget / (Product(data.dims, 0, batch) *
                                          Product(data.dims, batch + depth) +
                                      1));
    dims.insert(dims.begin(), data.dims.begin(), data.dims.begin() + batch);
    dims.push_back(depth);
    Array indices = draw_.Indices(
        dims,
        Dims(data.dims.begin() + batch, data.dims.begin() + batch + depth));
    const Placed d = Place(data), i = Place(indices);
    story_ << "batch_dims " << batch;
    Check(
        reference::GatherND(data, indices, batch),
        InferGatherNDShape(data.dims, dims, batch),
        [&](const Context& c) {
          return pluck::GatherND(c, d.view(), i.view(), batch);
        },
        [&](const Context& c, const auto& out) {
          return GatherNDInto(c, d.view(), i.view(), batch, out);
        });
  }

  void Compress() {
    const MLDataType type = draw_.Type(true);
    Array data = draw_.Data(type, draw_.Shape(draw_.Below(4), Budget(type)));
    const auto rank = static_cast<int64_t>(data.dims.size());
    std::optional<int64_t> axis, given;
    if (rank != 0 && draw_.OneIn(2)) axis = draw_.Below(rank);
    if (axis) given = Spell(*axis, rank);
    Dims dims = {axis ? data.dims[*axis] : data.size()};
    if (draw_.OneIn(4)) dims[0] = draw_.Below(dims[0] + 70);
    if (!axis && draw_.OneIn(4)) dims = data.dims;
    Array mask = draw_.Mask(draw_.Type(false), dims);
    const Placed d = Place(data), m = Place(mask);
    const bool by_scan = draw_.OneIn(2);
    Check(
        reference::Compress(data, mask, axis),
        InferCompressShape(data.dims, dims, given),
        [&](const Context& c) {
          return pluck::Compress(c, d.view(), m.view(), given);
        },
        [&](const Context& c, const auto& out) {
          return by_scan ? CompressInto(c, d.view(), *ScanNonZero(c, m.view()),
                                        given, out)
                         : CompressInto(c, d.view(), m.view(), given, out);
        });
  }

  void NonZero() {
    Array x = draw_.Mask(draw_.Type(false), HitShape());
    const Placed in = Place(x);
    const int64_t hits = reference::NonZero(x, {Layout::kFlat}).size();
    const NonZeroOptions options = Options(hits);
    const bool by_scan = draw_.OneIn(2);
    Check(
        reference::NonZero(x, options), InferNonZeroShape(x.dims, options),
        [&](const Context& c) {
          Expect(*CountNonZero(c, in.view()) == hits, "the count");
          return pluck::NonZero(c, in.view(), options);
        },
        [&](const Context& c, const auto& out) {
          return by_scan
                     ? WriteScan(*ScanNonZero(c, in.view()), hits, out, options)
                     : Counted(NonZeroInto(c, in.view(), out, options), hits);
        });
  }

  void Where() {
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
    Check(
        reference::NonZero(mask, options), InferNonZeroShape(x.dims, options),
        [&](const Context& c) {
          Expect(*CountWhere(c, in.view(), test) == hits, "the count");
          return FindWhere(c, in.view(), test, options);
        },
        [&](const Context& c, const auto& out) {
          return Counted(FindWhereInto(c, in.view(), test, out, options), hits);
        });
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

  // The way there and back changes only -0, which becomes 0.
  void Sparse() {
    Array x = draw_.Mask(draw_.Type(false), draw_.Shape(draw_.Below(4), 300));
    const Placed in = Place(x);
    Array expected(x.type, x.dims);
    const Array hits = reference::NonZero(x, {Layout::kFlat});
    for (int64_t n = 0; n < hits.size(); ++n) {
      const auto i = static_cast<int64_t>(reference::ToDouble(hits, n));
      std::copy_n(x.at(i), x.width, expected.at(i));
    }
    Check(
        expected, TensorShape(x.dims),
        [&](const Context& c) {
          return SparseToDense(c, *DenseToSparse(c, in.view()));
        },
        nullptr);
  }

  // Shapes, types and axes with no regard for the rules. A call must fail
  // exactly when inference does, unless an index or its type is at fault.
  void ArbitraryArguments() {
    Array a = draw_.Data(draw_.Type(true), draw_.Shape(draw_.Below(4), 30));
    Array b = draw_.Mask(
        draw_.OneIn(4) ? draw_.Type(true) : DataType::GetType<int8_t>(),
        draw_.Shape(draw_.Below(4), 30));
    const Placed x = Place(a), y = Place(b);
    const auto number = [&] {
      return draw_.OneOf<int64_t>(
          {0, 0, 1, 2, -1, -2, 3, -4, INT64_MIN, INT64_MAX});
    };
    const int64_t axis = number();
    const GatherOptions options = {number()};
    const auto agree = [&](const absl::StatusOr<Tensor>& result,
                           const absl::StatusOr<TensorShape>& shape) {
      if (result.ok())
        return Expect(shape.ok() && Matches(*shape, result->shape()),
                      "the inferred shape");
      Expect(!shape.ok() || absl::IsOutOfRange(result.status()) ||
                 b.type != DataType::GetType<int8_t>(),
             result.status().ToString());
    };
    for (const Context& c : contexts_) {
      agree(pluck::Gather(c, x.view(), y.view(), axis, options),
            InferGatherShape(a.dims, b.dims, axis, options));
      agree(pluck::GatherElements(c, x.view(), y.view(), axis),
            InferGatherElementsShape(a.dims, b.dims, axis));
      agree(pluck::GatherND(c, x.view(), y.view(), axis),
            InferGatherNDShape(a.dims, b.dims, axis));
      agree(pluck::Compress(c, x.view(), y.view(), axis),
            InferCompressShape(a.dims, b.dims, axis));
    }
  }

 private:
  Dims HitShape() {
    if (draw_.OneIn(16)) return draw_.Shape(draw_.Between(7, 64), 1000);
    return draw_.Shape(draw_.Below(7), draw_.Budget());
  }

  NonZeroOptions Options(int64_t hits) {
    NonZeroOptions options = {static_cast<Layout>(draw_.Below(3))};
    if (draw_.OneIn(4)) options.coordinate_type = ElementType::kInt32;
    if (draw_.OneIn(4)) options.capacity = draw_.Below(2 * hits + 5);
    if (draw_.OneIn(2)) options.fill = draw_.Between(-2, 2);
    story_ << " layout " << static_cast<int>(options.layout) << " capacity "
           << options.capacity.value_or(-1);
    return options;
  }

  // A comparison, after the mask that it makes of `x`.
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

  using Number = std::variant<double, float, uint64_t, int64_t>;

  // Usually at or next to an element.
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

  absl::Status Counted(const absl::StatusOr<int64_t>& count, int64_t hits) {
    Expect(count.value_or(-1) == hits, "the count");
    return count.status();
  }

  absl::Status WriteScan(const NonZeroScan& scan, int64_t hits,
                         const MutableTensorView& out,
                         const NonZeroOptions& options) {
    Expect(scan.count() == hits && *scan.OutputShape(options) == out.shape(),
           "the scan's count and shape");
    return scan.WriteTo(out, options);
  }
};

}  // namespace

std::string CheckCase(Operator op, absl::Span<const uint8_t> bytes,
                      absl::Span<const Context> contexts) {
  if (op >= Operator::kBooleanMask) return CheckMaskCase(op, bytes, contexts);
  if (op >= Operator::kGatherReduce)
    return CheckLookupCase(op, bytes, contexts);
  if (op >= Operator::kScatter) return CheckScatterCase(op, bytes, contexts);
  static constexpr void (Case::*kRuns[])() = {
      &Case::Gather,   &Case::GatherElements,    &Case::GatherND,
      &Case::Compress, &Case::NonZero,           &Case::Where,
      &Case::Sparse,   &Case::ArbitraryArguments};
  Case one(bytes, contexts);
  (one.*kRuns[static_cast<int>(op)])();
  return one.Outcome();
}

}  // namespace pluck::testing
