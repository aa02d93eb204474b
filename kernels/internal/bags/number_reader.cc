#include "pluck/kernels/internal/bags/number_reader.h"

#include <cstring>
#include <type_traits>

namespace pluck::internal {

NumberReader::NumberReader(const TensorView& view)
    : type_(view.type()), data_(static_cast<const uint8_t*>(view.data())) {
  if (view.size() != 0) layout_ = StridedLayout(view);
}

template <typename From, typename To>
void NumberReader::ReadAs(int64_t first, int64_t count, void* out) const {
  if (count == 0) return;
  const int64_t stride = layout_.line().stride;
  layout_.ForEachLine(
      first, count, [&](int64_t start, int64_t done, int64_t length) {
        const uint8_t* const from = data_ + start;
        To* const to = static_cast<To*>(out) + done;
        if (std::is_same_v<From, To> && stride == sizeof(From)) {
          std::memcpy(to, from, length * sizeof(From));
          return true;
        }
        for (int64_t i = 0; i < length; ++i) {
          From value;
          std::memcpy(&value, from + i * stride, sizeof(From));
          // NOLINTNEXTLINE(bugprone-signed-char-misuse): int8 is a number here.
          to[i] = value;
        }
        return true;
      });
}

void NumberReader::ReadIntegers(int64_t first, int64_t count,
                                int64_t* out) const {
  switch (type_->element_type()) {
    case ElementType::kInt8:
      return ReadAs<int8_t, int64_t>(first, count, out);
    case ElementType::kInt16:
      return ReadAs<int16_t, int64_t>(first, count, out);
    case ElementType::kInt32:
      return ReadAs<int32_t, int64_t>(first, count, out);
    case ElementType::kUInt8:
      return ReadAs<uint8_t, int64_t>(first, count, out);
    case ElementType::kUInt16:
      return ReadAs<uint16_t, int64_t>(first, count, out);
    case ElementType::kUInt32:
      return ReadAs<uint32_t, int64_t>(first, count, out);
    default:
      return ReadAs<int64_t, int64_t>(first, count, out);
  }
}

const uint8_t* NumberReader::Read(int64_t first, int64_t count,
                                  uint8_t* room) const {
  const int64_t width = UnitsPerElement(type_);
  if (layout_.IsLine(width)) return data_ + first * width;
  if (width == 2) ReadAs<uint16_t, uint16_t>(first, count, room);
  if (width == 4) ReadAs<uint32_t, uint32_t>(first, count, room);
  if (width == 8) ReadAs<int64_t, int64_t>(first, count, room);
  return room;
}

}  // namespace pluck::internal
