#include "pluck/tests/support/array.h"

#include <algorithm>
#include <utility>

namespace pluck::testing {

int64_t Product(const Dims& dims, size_t begin, size_t end) {
  int64_t product = 1;
  for (size_t i = begin; i < std::min(end, dims.size()); ++i)
    product *= dims[i];
  return product;
}

Array::Array(MLDataType element, Dims shape)
    : type(element),
      dims(std::move(shape)),
      width(type->element_type() == ElementType::kString
                ? 1
                : (type->BitWidth() + 7) / 8),
      bytes(size() * width) {}

Array Array::Read(const TensorView& view) {
  const auto dims = view.shape().GetDims();
  Array array(view.type(), Dims(dims.begin(), dims.end()));
  const auto* data = static_cast<const uint8_t*>(view.data());
  const int64_t bits = view.type()->BitWidth();
  const auto address_of = [&](int64_t i) {
    const uint8_t* at = view.is_contiguous() ? data + i * bits / 8 : data;
    for (size_t k = view.byte_strides().size(); k-- > 0; i /= dims[k])
      at += i % dims[k] * view.byte_strides()[k];
    return at;
  };
  if (view.type()->element_type() == ElementType::kString) {
    for (int64_t i = 0; i < view.size(); ++i) {
      const auto& text = *reinterpret_cast<const std::string*>(address_of(i));
      const auto id = static_cast<uint8_t>(text.empty() ? 0 : text[0]);
      array.bytes[i] = text == StringFor(id) ? id : ~id;
    }
  } else if (bits < 8) {
    for (int64_t i = 0; i < view.size(); ++i) {
      array.bytes[i] =
          (data[i * bits / 8] >> (i * bits % 8)) & ((1 << bits) - 1);
    }
  } else if (!view.is_contiguous()) {
    for (int64_t i = 0; i < view.size(); ++i)
      std::copy_n(address_of(i), array.width, array.at(i));
  } else {
    std::copy_n(data, array.bytes.size(), array.bytes.begin());
  }
  return array;
}

bool operator==(const Array& a, const Array& b) {
  return a.type == b.type && a.dims == b.dims && a.bytes == b.bytes;
}

std::ostream& operator<<(std::ostream& out, const Array& array) {
  out << DataType::ToString(array.type) << " " << TensorShape(array.dims)
      << " bytes";
  for (size_t i = 0; i < std::min<size_t>(array.bytes.size(), 96); ++i)
    out << " " << int{array.bytes[i]};
  return out;
}

std::string StringFor(uint8_t id) {
  std::string text(id == 0 ? 0 : 1 + id % 24, static_cast<char>(id));
  return text;
}

MLDataType TypeOf(ElementType type) {
  return *DataType::PrimitiveTypeFromONNXEnum(static_cast<int>(type));
}

}  // namespace pluck::testing
