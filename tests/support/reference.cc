#include "pluck/tests/support/reference.h"

#include <algorithm>
#include <cmath>
#include <complex>
#include <limits>

#include "absl/numeric/int128.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

namespace pluck::testing::reference {
namespace {

using E = ElementType;

template <typename T>
T Load(const Array& x, int64_t i) {
  T value;
  std::memcpy(&value, x.bytes.data() + i * sizeof(T), sizeof(T));
  return value;
}

double SmallFloat(int bits, int exponent_bits, int mantissa_bits, int bias,
                  bool has_infinity) {
  const int mantissa = bits % (1 << mantissa_bits);
  const int exponent = (bits >> mantissa_bits) % (1 << exponent_bits);
  double value = exponent == 0 ? std::ldexp(mantissa, 1 - bias - mantissa_bits)
                               : std::ldexp(mantissa + (1 << mantissa_bits),
                                            exponent - bias - mantissa_bits);
  if (has_infinity && exponent == (1 << exponent_bits) - 1)
    value = mantissa == 0 ? INFINITY : NAN;
  return bits >> (exponent_bits + mantissa_bits) != 0 ? -value : value;
}

template <typename T, typename Visit>
void VisitNonZero(const Array& x, const Visit& visit) {
  const int64_t size = x.size();
  for (int64_t i = 0; i < size; ++i) visit(i, Load<T>(x, i) != T{0});
}

// Calls visit(i, is not zero) for every element.
template <typename Visit>
void VisitElements(const Array& x, const Visit& visit) {
  switch (x.type->element_type()) {
    case E::kBool:
    case E::kUInt8:
      return VisitNonZero<uint8_t>(x, visit);
    case E::kInt32:
      return VisitNonZero<int32_t>(x, visit);
    case E::kFloat:
      return VisitNonZero<float>(x, visit);
    case E::kComplex64:
      return VisitNonZero<std::complex<float>>(x, visit);
    case E::kComplex128:
      return VisitNonZero<std::complex<double>>(x, visit);
    default:
      for (int64_t i = 0, size = x.size(); i < size; ++i)
        visit(i, ToDouble(x, i) != 0);
  }
}

Dims Coordinates(int64_t position, const Dims& dims) {
  Dims coordinates(dims.size());
  for (size_t k = dims.size(); k-- > 0; position /= dims[k])
    coordinates[k] = position % dims[k];
  return coordinates;
}

Dims Part(const Dims& dims, size_t begin, size_t end = SIZE_MAX) {
  Dims part;
  for (size_t i = begin; i < std::min(end, dims.size()); ++i)
    part.push_back(dims[i]);
  return part;
}

Dims operator+(Dims a, const Dims& b) {
  a.insert(a.end(), b.begin(), b.end());
  return a;
}

}  // namespace

std::optional<absl::int128> ToInteger(const Array& x, int64_t i) {
  switch (x.type->element_type()) {
    case E::kBool:
      return x.bytes[i] != 0 ? 1 : 0;
    case E::kInt8:
      return Load<int8_t>(x, i);
    case E::kInt16:
      return Load<int16_t>(x, i);
    case E::kInt32:
      return Load<int32_t>(x, i);
    case E::kInt64:
      return Load<int64_t>(x, i);
    case E::kUInt16:
      return Load<uint16_t>(x, i);
    case E::kUInt32:
      return Load<uint32_t>(x, i);
    case E::kUInt64:
      return Load<uint64_t>(x, i);
    // The library needs only to know whether these are zero.
    case E::kInt2:
    case E::kInt4:
    case E::kUInt2:
    case E::kUInt4:
    case E::kString:
    case E::kUInt8:
      return x.bytes[i];
    default:
      return std::nullopt;
  }
}

absl::Status BadIndex(const Array& indices, int64_t i) {
  return absl::OutOfRangeError(
      absl::StrCat("index ", *ToInteger(indices, i), " at position [",
                   absl::StrJoin(Coordinates(i, indices.dims), ","), "]"));
}

absl::StatusOr<Dims> Resolve(const Array& indices, const Dims& sizes,
                             IndexMode mode, std::optional<int64_t> padding) {
  Dims resolved(indices.size());
  for (size_t i = 0, k = 0; i < resolved.size();
       ++i, k = k + 1 == sizes.size() ? 0 : k + 1) {
    const int64_t size = sizes[k];
    bool is_padding = false;
    for (size_t j = i - k; padding && j < i - k + sizes.size(); ++j)
      is_padding |= *ToInteger(indices, static_cast<int64_t>(j)) == *padding;
    absl::int128 index = *ToInteger(indices, static_cast<int64_t>(i));
    if (mode == IndexMode::kClip && size > 0)
      index = std::clamp<absl::int128>(index, 0, size - 1);
    if (mode == IndexMode::kWrap && size > 0) index %= size;
    if (!is_padding && -size <= index && index < size) {
      resolved[i] = static_cast<int64_t>(index < 0 ? index + size : index);
    } else if (is_padding || mode == IndexMode::kFill) {
      resolved[i] = -1;
    } else {
      return BadIndex(indices, static_cast<int64_t>(i));
    }
  }
  return resolved;
}

double ToDouble(const Array& x, int64_t i) {
  if (const auto integer = ToInteger(x, i)) {
    return *integer < 0 ? static_cast<double>(static_cast<int64_t>(*integer))
                        : static_cast<double>(static_cast<uint64_t>(*integer));
  }
  const int byte = *x.at(i);
  switch (x.type->element_type()) {
    case E::kDouble:
      return Load<double>(x, i);
    case E::kFloat:
      return Load<float>(x, i);
    case E::kFloat16:
      return SmallFloat(Load<uint16_t>(x, i), 5, 10, 15, true);
    case E::kBFloat16:
      return SmallFloat(Load<uint16_t>(x, i), 8, 7, 127, true);
    case E::kFloat8E5M2:
      return SmallFloat(byte, 5, 2, 15, true);
    case E::kFloat8E4M3FN:
      return byte % 128 == 127 ? NAN : SmallFloat(byte, 4, 3, 7, false);
    case E::kFloat8E4M3FNUZ:
      return byte == 128 ? NAN : SmallFloat(byte, 4, 3, 8, false);
    case E::kFloat8E5M2FNUZ:
      return byte == 128 ? NAN : SmallFloat(byte, 5, 2, 16, false);
    case E::kFloat8E8M0:
      return byte == 255 ? NAN : std::ldexp(1, byte - 127);
    default:
      return SmallFloat(byte, 2, 1, 1, false);
  }
}

absl::StatusOr<Array> Gather(const Array& data, const Array& indices,
                             size_t axis, size_t batch_dims, IndexMode mode,
                             const Array* fill,
                             std::optional<int64_t> padding) {
  const absl::StatusOr<Dims> picks =
      Resolve(indices, {data.dims[axis]}, mode, padding);
  if (!picks.ok()) return picks.status();
  Array out(data.type, Part(data.dims, 0, axis) +
                           Part(indices.dims, batch_dims) +
                           Part(data.dims, axis + 1));
  if (out.size() == 0) return out;
  const int64_t slabs = Product(data.dims, 0, axis);
  const int64_t slabs_per_batch = Product(data.dims, batch_dims, axis);
  const int64_t count = Product(indices.dims, batch_dims);
  const int64_t row = Product(data.dims, axis + 1);
  for (int64_t slab = 0; slab < slabs; ++slab) {
    const int64_t* const batch = picks->data() + slab / slabs_per_batch * count;
    for (int64_t i = 0; i < count; ++i) {
      uint8_t* const to = out.at((slab * count + i) * row);
      if (batch[i] >= 0) {
        std::memcpy(to, data.at((slab * data.dims[axis] + batch[i]) * row),
                    row * data.width);
      } else if (fill != nullptr) {
        for (int64_t j = 0; j < row; ++j)
          std::memcpy(to + j * data.width, fill->at(0), data.width);
      }
    }
  }
  return out;
}

absl::StatusOr<Array> GatherElements(const Array& data, const Array& indices,
                                     size_t axis) {
  const absl::StatusOr<Dims> picks = Resolve(indices, {data.dims[axis]});
  if (!picks.ok()) return picks.status();
  Array out(data.type, indices.dims);
  Dims at(data.dims.size());
  for (int64_t i = 0, size = out.size(); i < size; ++i) {
    int64_t from = 0;
    for (size_t k = 0; k < at.size(); ++k)
      from = from * data.dims[k] + (k == axis ? (*picks)[i] : at[k]);
    std::memcpy(out.at(i), data.at(from), data.width);
    for (size_t k = at.size(); k-- > 0 && ++at[k] == out.dims[k];) at[k] = 0;
  }
  return out;
}

absl::StatusOr<Array> GatherND(const Array& data, const Array& indices,
                               size_t batch_dims) {
  const size_t depth = indices.dims.back();
  const absl::StatusOr<Dims> picks =
      Resolve(indices, Part(data.dims, batch_dims, batch_dims + depth));
  if (!picks.ok()) return picks.status();
  const Dims tuples = Part(indices.dims, 0, indices.dims.size() - 1);
  Array out(data.type, tuples + Part(data.dims, batch_dims + depth));
  const int64_t row = Product(data.dims, batch_dims + depth);
  const int64_t per_batch = Product(tuples, batch_dims);
  for (int64_t i = 0, count = Product(tuples); i < count; ++i) {
    int64_t from = i / per_batch;
    for (size_t k = 0; k < depth; ++k)
      from = from * data.dims[batch_dims + k] + (*picks)[i * depth + k];
    std::copy_n(data.at(from * row), row * data.width, out.at(i * row));
  }
  return out;
}

absl::StatusOr<Array> Compress(const Array& data, const Array& condition,
                               std::optional<size_t> axis) {
  Array flat = data;
  if (!axis) flat.dims = Dims{data.size()};
  absl::StatusOr<Array> out =
      Gather(flat, NonZero(condition, {Layout::kFlat}), axis.value_or(0));
  if (!out.ok())
    return absl::OutOfRangeError("the condition is true at position");
  return out;
}

Array BooleanMask(const Array& data, const Array& mask) {
  Array rows = data;
  rows.dims = Dims{mask.size()} + Part(data.dims, mask.dims.size());
  return *Compress(rows, mask, 0);
}

Array MaskOf(const Array& x) {
  Array mask(DataType::GetType<bool>(), x.dims);
  VisitElements(x, [&](int64_t i, bool hit) { mask.bytes[i] = hit; });
  return mask;
}

Array CountAlong(const Array& x, const std::vector<bool>& summed,
                 bool keep_dims) {
  Dims dims;
  for (size_t k = 0; k < summed.size(); ++k) {
    if (!summed[k] || keep_dims) dims.push_back(summed[k] ? 1 : x.dims[k]);
  }
  Dims counts(Product(dims)), at(x.dims.size());
  VisitElements(x, [&](int64_t, bool hit) {
    int64_t to = 0;
    for (size_t k = 0; k < at.size(); ++k)
      to = summed[k] ? to : to * x.dims[k] + at[k];
    counts[to] += hit ? 1 : 0;
    for (size_t k = at.size(); k-- > 0 && ++at[k] == x.dims[k];) at[k] = 0;
  });
  return Array::Of(dims, counts);
}

Array NonZero(const Array& x, const NonZeroOptions& options) {
  const Dims dims = options.layout == Layout::kFlat ? Dims{x.size()} : x.dims;
  const auto rank = static_cast<int64_t>(dims.size());
  int64_t count = 0;
  if (!options.capacity)
    VisitElements(x, [&](int64_t, bool hit) { count += hit ? 1 : 0; });
  count = options.capacity.value_or(count);

  const bool by_rows = options.layout == Layout::kRankByCount;
  Array out(TypeOf(options.coordinate_type), options.layout == Layout::kFlat
                                                 ? Dims{count}
                                             : by_rows ? Dims{rank, count}
                                                       : Dims{count, rank});
  const auto put = [&](int64_t n, int64_t k, int64_t value) {
    uint8_t* const to = out.at(by_rows ? k * count + n : n * rank + k);
    out.width == 8 ? std::memcpy(to, &value, 8) : std::memcpy(to, &value, 4);
  };
  int64_t n = 0;
  Dims at(rank);
  VisitElements(x, [&](int64_t, bool hit) {
    if (hit && n < count) {
      for (int64_t k = 0; k < rank; ++k) put(n, k, at[k]);
      ++n;
    }
    for (size_t k = rank; k-- > 0 && ++at[k] == dims[k];) at[k] = 0;
  });
  const bool is_narrow = options.coordinate_type == E::kInt32;
  const int64_t fill =
      is_narrow && options.fill == kLowestCoordinate ? INT32_MIN : options.fill;
  for (; n < count; ++n) {
    for (int64_t k = 0; k < rank; ++k) put(n, k, fill);
  }
  return out;
}

Array Compare(const Array& x, CompareOp op, const Array& value) {
  const auto compare = [op](auto a, auto b) {
    const bool results[] = {a == b, a != b, a<b, a <= b, a> b, a >= b};
    return results[static_cast<int>(op)];
  };
  Array mask(DataType::GetType<bool>(), x.dims);
  const auto b = ToInteger(value, 0);
  for (int64_t i = 0, size = x.size(); i < size; ++i) {
    const auto a = ToInteger(x, i);
    mask.bytes[i] =
        a && b ? compare(*a, *b) : compare(ToDouble(x, i), ToDouble(value, 0));
  }
  return mask;
}

}  // namespace pluck::testing::reference
