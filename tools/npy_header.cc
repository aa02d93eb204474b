#include "pluck/tools/npy_header.h"

#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "pluck/base/excerpt.h"
#include "pluck/base/status.h"
#include "pluck/tools/python_literal.h"

namespace pluck::tools {
namespace {

using internal::Invalid;
using Kind = PythonLiteral::Kind;

struct Number {
  const char* code;
  ElementType type;
};

constexpr Number kNumbers[] = {
    {"b1", ElementType::kBool},      {"i1", ElementType::kInt8},
    {"i2", ElementType::kInt16},     {"i4", ElementType::kInt32},
    {"i8", ElementType::kInt64},     {"u1", ElementType::kUInt8},
    {"u2", ElementType::kUInt16},    {"u4", ElementType::kUInt32},
    {"u8", ElementType::kUInt64},    {"f2", ElementType::kFloat16},
    {"f4", ElementType::kFloat},     {"f8", ElementType::kDouble},
    {"c8", ElementType::kComplex64}, {"c16", ElementType::kComplex128},
};

absl::Status Unknown(const char* what, const PythonLiteral& literal) {
  return Invalid("the ", what, " ", internal::Excerpt(literal.source),
                 " is not valid");
}

// A type such as '<f4' or '<M8[ns]', without its byte order.
absl::string_view Code(absl::string_view text) {
  const bool has_order = !text.empty() && absl::StrContains("<>|=", text[0]);
  return text.substr(has_order ? 1 : 0);
}

absl::StatusOr<TensorShape> ParseShape(const PythonLiteral& tuple) {
  if (tuple.kind != Kind::kTuple) return Unknown("shape", tuple);
  if (tuple.items.size() > kMaxRank) {
    return Invalid("rank ", tuple.items.size(), " is above the limit of ",
                   kMaxRank);
  }
  std::vector<int64_t> dims;
  for (const PythonLiteral& dim : tuple.items) {
    if (dim.kind != Kind::kInteger || dim.number < 0) {
      return Unknown("shape", tuple);
    }
    dims.push_back(dim.number);
  }
  return TensorShape(dims);
}

absl::StatusOr<int64_t> ItemSize(const PythonLiteral& descr);

absl::StatusOr<int64_t> SubarraySize(const PythonLiteral& descr,
                                     const PythonLiteral& dims) {
  PLUCK_ASSIGN_OR_RETURN(int64_t size, ItemSize(descr));
  PLUCK_ASSIGN_OR_RETURN(const TensorShape shape, ParseShape(dims));
  PLUCK_ASSIGN_OR_RETURN(const int64_t repeats, shape.CheckedSize());
  if (__builtin_mul_overflow(size, repeats, &size))
    return Unknown("shape", dims);
  return size;
}

// `descr` is a string, a subarray (descr, shape), or a list of the fields
// (name, descr) and (name, descr, shape).
absl::StatusOr<int64_t> ItemSize(const PythonLiteral& descr) {
  if (descr.kind == Kind::kTuple && descr.items.size() == 2) {
    return SubarraySize(descr.items[0], descr.items[1]);
  }
  if (descr.kind == Kind::kString) {
    const absl::string_view code = Code(descr.text);
    if (absl::StartsWith(code, "O")) {
      return Invalid("it holds pickled Python objects, which are not read");
    }
    int32_t count = 0;
    if (code.empty() || !absl::StrContains("biufcmMSUV", code[0]) ||
        !absl::SimpleAtoi(code.substr(1, code.find('[') - 1), &count) ||
        count < 0) {
      return Unknown("type", descr);
    }
    return int64_t{count} * (code[0] == 'U' ? 4 : 1);
  }
  if (descr.kind != Kind::kList) return Unknown("type", descr);
  int64_t total = 0;
  for (const PythonLiteral& field : descr.items) {
    if (field.kind != Kind::kTuple || field.items.size() < 2 ||
        field.items.size() > 3) {
      return Unknown("field", field);
    }
    PLUCK_ASSIGN_OR_RETURN(const int64_t size,
                           field.items.size() == 2
                               ? ItemSize(field.items[1])
                               : SubarraySize(field.items[1], field.items[2]));
    if (__builtin_add_overflow(total, size, &total))
      return Unknown("field", field);
  }
  return total;
}

absl::StatusOr<NpyType> ParseType(const PythonLiteral& descr) {
  // NumPy moves the dimensions of such a type into the shape.
  if (descr.kind == Kind::kTuple) return Unknown("type", descr);
  PLUCK_ASSIGN_OR_RETURN(const int64_t size, ItemSize(descr));
  const absl::string_view code = Code(descr.text);
  NpyType element;
  element.kind = descr.kind == Kind::kString ? code[0] : 'V';
  for (const Number& number : kNumbers) {
    if (code != number.code) continue;
    element.type =
        *DataType::PrimitiveTypeFromONNXEnum(static_cast<int>(number.type));
    element.literal = *NpyLiteral(element.type);
    if (descr.text[0] == '>') {
      element.swap_bytes = element.kind == 'c' ? size / 2 : size;
    }
    return element;
  }
  if (absl::StrContains("biu", element.kind)) return Unknown("type", descr);
  element.literal = std::string(descr.source);
  PLUCK_ASSIGN_OR_RETURN(element.type, DataType::GetBytesType(size));
  return element;
}

absl::StatusOr<const PythonLiteral*> Lookup(const PythonLiteral& dict,
                                            absl::string_view key) {
  if (dict.kind == Kind::kDict) {
    for (size_t i = 0; i < dict.items.size(); i += 2) {
      if (dict.items[i].text == key) return &dict.items[i + 1];
    }
  }
  return Invalid("the header has no '", key, "'");
}

}  // namespace

absl::StatusOr<NpyHeader> ParseNpyHeader(absl::string_view text) {
  PLUCK_ASSIGN_OR_RETURN(const PythonLiteral dict,
                         internal::WithErrorPrefix("the header is malformed",
                                                   ParsePythonLiteral(text)));
  PLUCK_ASSIGN_OR_RETURN(const auto* descr, Lookup(dict, "descr"));
  PLUCK_ASSIGN_OR_RETURN(const auto* order, Lookup(dict, "fortran_order"));
  PLUCK_ASSIGN_OR_RETURN(const auto* shape, Lookup(dict, "shape"));
  if (order->kind != Kind::kBool) return Unknown("fortran_order", *order);
  NpyHeader header;
  header.fortran_order = order->number != 0;
  PLUCK_ASSIGN_OR_RETURN(header.element, ParseType(*descr));
  PLUCK_ASSIGN_OR_RETURN(header.shape, ParseShape(*shape));
  return header;
}

absl::StatusOr<std::string> NpyLiteral(MLDataType type) {
  for (const Number& number : kNumbers) {
    if (number.type != type->element_type()) continue;
    return absl::StrCat(type->Size() == 1 ? "'|" : "'<", number.code, "'");
  }
  return Invalid("NumPy has no type ", DataType::ToString(type));
}

}  // namespace pluck::tools
