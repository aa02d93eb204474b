#include "pluck/tests/support/updates.h"

#include <algorithm>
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

}  // namespace

Array Scattered::WithOurNaNs(Array got) const {
  return WithNaNsOf(array, std::move(got), reduced);
}

bool HasReduction(MLDataType type, Reduction reduction) {
  const E element = type->element_type();
  if (reduction == Reduction::kNone) return true;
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
                const Dims& shape, Reduction reduction) {
  Scattered out = {data, std::vector<bool>(data.size())};
  const int64_t size = Product(shape);
  if (size == 0) return out;
  const int64_t row = size / static_cast<int64_t>(targets.size());
  const bool is_whole = updates.size() == size;
  const Array values = Converted(updates, data.type);
  for (int64_t j = 0; j < size; ++j) {
    if (targets[j / row] == kDropped) continue;
    const int64_t i = targets[j / row] * row + j % row;
    Update(reduction, out.array, i, values,
           is_whole ? j : Source(j, shape, updates.dims));
    out.reduced[i] = reduction != Reduction::kNone;
  }
  return out;
}

}  // namespace pluck::testing::reference
