#include "pluck/tests/support/draw.h"

#include <algorithm>
#include <numeric>

#include "pluck/tests/support/arithmetic.h"
#include "pluck/tests/support/seed.h"

namespace pluck::testing {

using E = ElementType;

int64_t Draw::Below(int64_t bound) {
  int64_t value = 0;
  for (int64_t range = 1; range < bound && !bytes_.empty(); range *= 256) {
    value += range * bytes_.front();
    bytes_.remove_prefix(1);
  }
  return bound < 1 ? 0 : value % bound;
}

std::optional<internal::Tuning> Draw::Tuning() {
  const int64_t kind = Below(5), seed = Below(1 << 24);
  if (kind == 0 || size_ == CaseSize::kLarge) return std::nullopt;
  // Some strategies need several keys to keep their defaults, so half of the
  // tunings change only one key in four.
  const bool changes_few = kind <= 2;
  internal::Tuning tuning = internal::DefaultTuning();
  for (const internal::TuningKey& key : internal::TuningKeys()) {
    const auto hash = static_cast<int64_t>(HashOf(key.name, seed) >> 1);
    if (changes_few && hash % 4 != 0) continue;
    int64_t& value = tuning.*key.field;
    const int64_t number = hash / 32;
    const int64_t choices[] = {value,          value,        0,       0, 0,
                               1 + number % 8, number % 600, key.most};
    value = std::clamp(choices[hash / 4 % 8], key.least, key.most);
  }
  return tuning;
}

MLDataType Draw::Type(bool opaque) {
  if (opaque && OneIn(4))
    return *DataType::GetBytesType(1 + Below(OneIn(8) ? 700 : 140));
  if (!OneIn(3)) return TypeOf(static_cast<E>(Between(1, 26)));
  return LaneType();
}

MLDataType Draw::LaneType() {
  return TypeOf(OneOf({E::kUInt8, E::kFloat16, E::kFloat, E::kInt64}));
}

int64_t Draw::Budget() {
  if (size_ == CaseSize::kLarge)
    return OneOf<int64_t>({300'000, 600'000, 1'500'000});
  return OneIn(16) ? 70000
                   : OneOf<int64_t>({4, 30, 200, 200, 1000, 1000, 5000});
}

Dims Draw::Shape(int64_t rank, int64_t budget) {
  Dims dims(rank, 1);
  for (int64_t k = 0; k < rank; ++k) {
    const int64_t most =
        k == rank - 1 || OneIn(4) ? budget : OneOf<int64_t>({2, 4, 9, 40});
    dims[k] = 1 + Below(std::min(most, budget));
    budget = std::max<int64_t>(1, budget / dims[k]);
  }
  std::shuffle(dims.begin(), dims.end(), bulk_);
  if (rank != 0 && OneIn(24)) dims[Below(rank)] = 0;
  return dims;
}

Array Draw::Data(MLDataType type, const Dims& dims) {
  Array array(type, dims);
  const uint64_t values = 1 << std::min<int64_t>(type->BitWidth(), 8);
  for (uint8_t& byte : array.bytes) byte = (bulk_() >> 8) % values;
  return array;
}

Array Draw::Mask(MLDataType type, const Dims& dims) {
  Array array = Data(type, dims);
  const auto per_mille = OneOf<uint64_t>({500, 0, 1, 15, 40, 100, 990, 1000});
  const auto run = OneOf<int64_t>({1, 1, 7, 100, 3000});
  const int64_t bits = std::min(type->BitWidth(), array.width * 8);
  bool hit = false;
  for (int64_t i = 0, size = array.size(); i < size; ++i) {
    if (i % run == 0) hit = Bulk(1000) < per_mille;
    uint8_t* const element = array.at(i);
    const uint64_t kind = Bulk(8);
    if (hit && kind < 4) {
      element[0] |= 1;
      continue;
    }
    const auto flip = [&](uint64_t bit) { element[bit / 8] ^= 1 << bit % 8; };
    std::fill_n(element, array.width,
                hit && kind == 4 ? (1 << std::min<int64_t>(bits, 8)) - 1 : 0);
    if (hit) flip(Bulk(per_mille == 1000 ? bits - 1 : bits));
    if (per_mille == 500 && Bulk(4) == 0) flip(bits - 1);
  }
  return array;
}

Array Draw::Numbers(MLDataType type, const Dims& dims) {
  const int64_t kind = Below(6);
  if (kind == 1 || (kind != 0 && type->element_type() == E::kBool))
    return Mask(type, dims);
  Array array = Data(type, dims);
  if (kind == 0) return array;
  const auto format = reference::FloatFormatOf(type);
  const int64_t step = format ? format->bytes : array.width;
  for (size_t at = 0; at < array.bytes.size(); at += step) {
    if (!format) {
      array.bytes[at] |= 1;
      continue;
    }
    uint64_t bits = 0;
    std::memcpy(&bits, &array.bytes[at], step);
    const uint64_t unit = uint64_t{1} << format->mantissa_bits;
    bits &= uint64_t{1} << (8 * step - 1) | (2 * unit - 1);
    if (kind != 2) bits += (format->bias() - 1) * unit;
    std::memcpy(&array.bytes[at], &bits, step);
  }
  return array;
}

Array Draw::Indices(const Dims& dims, const Dims& sizes, bool often_bad) {
  const E type =
      OneOf({E::kInt64, E::kInt64, E::kInt32, E::kInt32, E::kInt16, E::kInt8,
             E::kUInt64, E::kUInt32, E::kUInt16, E::kUInt8});
  const bool is_signed = type == E::kInt64 || type == E::kInt32 ||
                         type == E::kInt16 || type == E::kInt8;
  Array array(TypeOf(type), dims);
  const int64_t most =
      array.width == 8 ? INT64_MAX : int64_t{1} << (array.width * 8 - 1);
  const bool negatives = is_signed && OneIn(2);
  const auto run = OneOf<int64_t>({1, 1, 17, 200});
  const bool sorted = OneIn(6);
  const int64_t count = array.size();
  int64_t index = 0;
  for (int64_t i = 0; i < count; ++i) {
    const int64_t size = sizes[i % sizes.size()];
    const int64_t bound = std::clamp<int64_t>(size, 1, most);
    index = (i % run == 0 || Bulk(100) == 0 ? static_cast<int64_t>(Bulk(bound))
                                            : index + 1) %
            bound;
    if (sorted) index = i * bound / count;
    const int64_t value =
        negatives && size <= most && Bulk(2) == 0 ? index - size : index;
    std::memcpy(array.at(i), &value, array.width);
  }
  for (int64_t bad = OneIn(often_bad ? 2 : 8) ? Between(1, 4) : 0;
       bad > 0 && count > 0; --bad) {
    const auto i = static_cast<int64_t>(Bulk(count));
    const int64_t size = sizes[i % sizes.size()];
    const auto value =
        OneOf<int64_t>({size, -size - 1, -1, 3 * size + 1, INT64_MIN, INT64_MAX,
                        (int64_t{1} << 32) + 1});
    std::memcpy(array.at(i), &value, array.width);
  }
  return array;
}

Placement Draw::Contiguous() {
  return {!OneIn(3), static_cast<size_t>(OneIn(3) ? Below(64) : 0)};
}

Placement Draw::Writable(const Array& array) {
  Placement placement = Contiguous();
  const Dims& dims = array.dims;
  if (OneIn(2) || array.type->BitWidth() < 8 || array.size() == 0)
    return placement;
  std::vector<size_t> order(dims.size());
  std::iota(order.rbegin(), order.rend(), 0);
  const bool is_slice = OneIn(2);
  if (!is_slice && OneIn(2)) std::shuffle(order.begin(), order.end(), bulk_);
  placement.strides.resize(dims.size());
  int64_t stride = 1;
  for (const size_t k : order) {
    const int64_t step = is_slice ? 1 : OneOf<int64_t>({1, 1, -1, 2});
    placement.strides[k] = step * stride;
    stride = stride * std::abs(step) * dims[k] + OneOf<int64_t>({0, 1, 16});
  }
  return placement;
}

Placement Draw::Any(Array& array) {
  Placement placement = Contiguous();
  const Dims& dims = array.dims;
  if (!OneIn(3) || array.type->BitWidth() < 8 || array.size() == 0)
    return placement;
  std::vector<size_t> order(dims.size());
  std::iota(order.rbegin(), order.rend(), 0);
  if (OneIn(2)) std::shuffle(order.begin(), order.end(), bulk_);
  placement.strides.resize(dims.size());
  int64_t stride = 1;
  for (const size_t k : order) {
    const int64_t step =
        dims[k] == 1 ? 1
                     : OneOf<int64_t>({1, 1, 1, -1, stride < 4096 ? 2 : 1, 0});
    placement.strides[k] = step * stride;
    if (step != 0)
      stride = stride * std::abs(step) * dims[k] + (OneIn(4) ? 1 : 0);
    // A broadcast dimension repeats its first slice.
    const int64_t inner = Product(dims, k + 1);
    for (int64_t i = 0, size = array.size(); step == 0 && i < size; ++i) {
      std::memmove(array.at(i), array.at(i - i / inner % dims[k] * inner),
                   array.width);
    }
  }
  return placement;
}

}  // namespace pluck::testing
