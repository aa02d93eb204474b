#include "pluck/tests/support/elements.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "pluck/tests/support/arithmetic.h"

namespace pluck::testing::reference {
namespace {

using E = ElementType;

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

Dims Coordinates(int64_t position, const Dims& dims) {
  Dims coordinates(dims.size());
  for (size_t k = dims.size(); k-- > 0; position /= dims[k])
    coordinates[k] = position % dims[k];
  return coordinates;
}

absl::Status BadIndex(const Array& indices, int64_t i) {
  return absl::OutOfRangeError(
      absl::StrCat("index ", *ToInteger(indices, i), " at position [",
                   absl::StrJoin(Coordinates(i, indices.dims), ","), "]"));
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

Array MaskOf(const Array& x) {
  Array mask(DataType::GetType<bool>(), x.dims);
  VisitElements(x, [&](int64_t i, bool hit) { mask.bytes[i] = hit; });
  return mask;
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

Dims Part(const Dims& dims, size_t begin, size_t end) {
  Dims part;
  for (size_t i = begin; i < std::min(end, dims.size()); ++i)
    part.push_back(dims[i]);
  return part;
}

Dims operator+(Dims a, const Dims& b) {
  a.insert(a.end(), b.begin(), b.end());
  return a;
}

Array Converted(const Array& floats, MLDataType type) {
  if (type == floats.type) return floats;
  Array out(type, floats.dims);
  const FloatFormat format = *FloatFormatOf(type);
  for (int64_t i = 0, size = out.size(); i < size; ++i) {
    const auto value = Element<float>(floats, i);
    format.bytes == 4 ? Store(value, out.at(i))
                      : Store(Narrow(value, format), out.at(i));
  }
  return out;
}

}  // namespace pluck::testing::reference
