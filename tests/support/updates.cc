#include "pluck/tests/support/updates.h"

#include <algorithm>
#include <complex>
#include <optional>
#include <utility>

#include "pluck/tests/support/arithmetic.h"
#include "pluck/tests/support/elements.h"

namespace pluck::testing::reference {
namespace {

using E = ElementType;

template <typename T>
void ReduceReal(Reduction reduction, uint8_t* to, const uint8_t* from) {
  Store(Reduce(reduction, Load<T>(to), Load<T>(from)), to);
}

template <typename T>
void ReduceComplex(Reduction reduction, uint8_t* to, const uint8_t* from) {
  const T a = Load<T>(to), b = Load<T>(to + sizeof(T));
  const T c = Load<T>(from), d = Load<T>(from + sizeof(T));
  // The products are volatile, so that the compiler makes no FMA.
  const volatile T ac = a * c, bd = b * d, ad = a * d, bc = b * c;
  const bool adds = reduction == Reduction::kAdd;
  Store<T>(adds ? a + c : ac - bd, to);
  Store<T>(adds ? b + d : ad + bc, to + sizeof(T));
}

// Updates element i of `out` by element j of `updates`.
void Update(Reduction reduction, Array& out, int64_t i, const Array& updates,
            int64_t j) {
  uint8_t* const to = out.at(i);
  const uint8_t* const from = updates.at(j);
  if (reduction == Reduction::kNone) {
    std::memcpy(to, from, out.width);
    return;
  }
  switch (out.type->element_type()) {
    case E::kBool: {
      const bool a = *to != 0, b = *from != 0;
      const bool is_or =
          reduction == Reduction::kAdd || reduction == Reduction::kMax;
      return Store<uint8_t>((is_or ? a || b : a && b) ? 1 : 0, to);
    }
    case E::kInt8:
      return ReduceReal<int8_t>(reduction, to, from);
    case E::kInt16:
      return ReduceReal<int16_t>(reduction, to, from);
    case E::kInt32:
      return ReduceReal<int32_t>(reduction, to, from);
    case E::kInt64:
      return ReduceReal<int64_t>(reduction, to, from);
    case E::kUInt8:
      return ReduceReal<uint8_t>(reduction, to, from);
    case E::kUInt16:
      return ReduceReal<uint16_t>(reduction, to, from);
    case E::kUInt32:
      return ReduceReal<uint32_t>(reduction, to, from);
    case E::kUInt64:
      return ReduceReal<uint64_t>(reduction, to, from);
    case E::kFloat:
      return ReduceReal<float>(reduction, to, from);
    case E::kDouble:
      return ReduceReal<double>(reduction, to, from);
    case E::kComplex64:
      return ReduceComplex<float>(reduction, to, from);
    case E::kComplex128:
      return ReduceComplex<double>(reduction, to, from);
    default:  // A double has enough bits that rounding twice does no harm.
      return Store(
          Narrow(Reduce(reduction, ToDouble(out, i), ToDouble(updates, j)),
                 *FloatFormatOf(out.type)),
          to);
  }
}

// The element of a tensor of shape `from` that is broadcast to `position`.
int64_t Source(int64_t position, const Dims& to, const Dims& from) {
  int64_t source = 0, stride = 1;
  for (size_t k = 1; k <= std::min(to.size(), from.size()); ++k) {
    const int64_t dim = from[from.size() - k], wide = to[to.size() - k];
    source += position % wide % dim * stride;
    stride *= dim;
    position /= wide;
  }
  return source;
}

// Sets element i to a number that its type holds.
void Set(Array& out, int64_t i, double value) {
  if (out.width == 2)
    return Store(Narrow(value, *FloatFormatOf(out.type)), out.at(i));
  out.width == 4 ? Store(static_cast<float>(value), out.at(i))
                 : Store(value, out.at(i));
}

// The totals of a mean.
class Means {
 public:
  explicit Means(const Array& data)
      : is_double_(data.width == 8), totals_(data.size()) {}

  // Adds element j of `values` to total i.
  void Add(int64_t i, const Array& values, int64_t j) {
    Total& total = totals_[i];
    if (const auto integer = ToInteger(values, j)) {
      total.exact += *integer;
    } else {
      total.rounded = Rounded(total.rounded + ToDouble(values, j));
    }
    ++total.count;
  }

  void Write(int64_t i, Array& out) const {
    const Total& total = totals_[i];
    if (FloatFormatOf(out.type))
      return Set(
          out, i,
          Rounded(total.rounded / Rounded(static_cast<double>(total.count))));
    absl::int128 mean = total.exact / total.count;
    if (mean * total.count > total.exact) --mean;
    const uint64_t bits = absl::Int128Low64(mean);
    std::memcpy(out.at(i), &bits, out.width);
  }

 private:
  struct Total {
    absl::int128 exact = 0;
    double rounded = -0.0;
    int64_t count = 0;
  };

  // A double has enough bits that rounding twice does no harm.
  double Rounded(double value) const {
    return is_double_ ? value : static_cast<float>(value);
  }

  const bool is_double_;
  std::vector<Total> totals_;
};

// Starts a reduction that leaves out the element's own value.
void Start(Reduction reduction, Array& out, int64_t i, const Array& updates,
           int64_t j) {
  const E type = out.type->element_type();
  if (reduction == Reduction::kMul &&
      (type == E::kComplex64 || type == E::kComplex128)) {
    // A product with 1 changes infinities, and the signs of zeros.
    type == E::kComplex64 ? Store(std::complex<float>(1), out.at(i))
                          : Store(std::complex<double>(1), out.at(i));
  } else {
    Update(Reduction::kNone, out, i, updates, j);
    if (type != E::kBool) return;
  }
  Update(reduction, out, i, updates, j);
}

}  // namespace

Array Scattered::WithOurNaNs(Array got) const {
  return WithNaNsOf(array, std::move(got), reduced);
}

bool HasReduction(MLDataType type, Reduction reduction) {
  const E element = type->element_type();
  if (reduction == Reduction::kNone) return true;
  if (element == E::kBool) return reduction != Reduction::kMean;
  if (element == E::kComplex64 || element == E::kComplex128)
    return reduction == Reduction::kAdd || reduction == Reduction::kMul;
  return element != E::kBytes && element != E::kString &&
         element <= E::kBFloat16;
}

absl::StatusOr<Dims> Picks(const Array& data, const Array& indices,
                           const Dims& sizes, const ScatterOptions& options) {
  if (!HasReduction(data.type, options.reduction))
    return absl::InvalidArgumentError("reduction");
  constexpr IndexMode kModes[] = {IndexMode::kError, IndexMode::kClip,
                                  IndexMode::kWrap, IndexMode::kFill};
  return Resolve(indices, sizes, kModes[static_cast<int>(options.mode)],
                 options.padding_index);
}

Scattered Apply(const Array& data, const Dims& targets, const Array& updates,
                const Dims& shape, Reduction reduction, bool include_self) {
  Scattered out = {data, std::vector<bool>(data.size())};
  const int64_t size = Product(shape);
  if (size == 0) return out;
  const int64_t row = size / static_cast<int64_t>(targets.size());
  const bool is_whole = updates.size() == size;
  const Array values = Converted(updates, data.type);
  std::optional<Means> means;
  if (reduction == Reduction::kMean) means.emplace(data);
  for (int64_t j = 0; j < size; ++j) {
    if (targets[j / row] == kDropped) continue;
    const int64_t i = targets[j / row] * row + j % row;
    const int64_t from = is_whole ? j : Source(j, shape, updates.dims);
    if (means) {
      if (include_self && !out.reduced[i]) means->Add(i, data, i);
      means->Add(i, values, from);
    } else {
      (include_self || out.reduced[i] || reduction == Reduction::kNone
           ? Update
           : Start)(reduction, out.array, i, values, from);
    }
    out.reduced[i] = reduction != Reduction::kNone;
  }
  for (int64_t i = 0; means && i < data.size(); ++i) {
    if (out.reduced[i]) means->Write(i, out.array);
  }
  return out;
}

Array Weighted(const Array& updates, const Dims& shape, const Array& weights) {
  Array products(updates.type, shape);
  for (int64_t i = 0, size = products.size(); i < size; ++i) {
    Update(Reduction::kNone, products, i, updates,
           Source(i, shape, updates.dims));
    Update(Reduction::kMul, products, i, weights,
           Source(i, shape, weights.dims));
  }
  return products;
}

}  // namespace pluck::testing::reference
