// DataType's calls that read, check and print the names of types.

#include <algorithm>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "pluck/base/excerpt.h"
#include "pluck/base/status.h"
#include "pluck/types/data_type.h"
#include "pluck/types/type_factory.h"

namespace pluck {
namespace {

using internal::Invalid;
using internal::TypeFactory;
using Kind = DataType::GeneralType;

constexpr int kMaxDepth = 16;
constexpr size_t kMaxWord = 256;

bool IsWordCharacter(char c) {
  return absl::ascii_isalnum(c) || c == '_' || c == '.' || c == ':' || c == '-';
}

bool IsWord(absl::string_view text) {
  return text.size() <= kMaxWord &&
         std::all_of(text.begin(), text.end(), IsWordCharacter);
}

std::string Quote(absl::string_view text) {
  return absl::StrCat("\"", internal::Excerpt(text), "\"");
}

std::string OpaqueName(absl::string_view domain, absl::string_view name) {
  return absl::StrCat("opaque(", domain, domain.empty() ? "" : ",", name, ")");
}

bool IsMapKey(MLDataType type) {
  using E = ElementType;
  constexpr E kKeys[] = {E::kInt8,   E::kInt16,  E::kInt32,
                         E::kInt64,  E::kUInt8,  E::kUInt16,
                         E::kUInt32, E::kUInt64, E::kString};
  return std::count(kKeys, std::end(kKeys), type->element_type()) != 0;
}

// Recursive descent. Spaces may stand around any word or bracket.
class Parser {
 public:
  explicit Parser(absl::string_view text) : text_(text), rest_(text) {}

  absl::StatusOr<MLDataType> ParseAll() {
    PLUCK_ASSIGN_OR_RETURN(const MLDataType type, Parse(1));
    SkipSpaces();
    if (!rest_.empty()) return Expected("the end");
    return type;
  }

 private:
  absl::StatusOr<MLDataType> Parse(int depth) {
    const absl::string_view word = Word();
    if (word.empty()) return Expected("a type");
    if (!Consume("(")) return Primitive(word);
    if (depth > kMaxDepth) {
      return Invalid("types nest deeper than the limit of ", kMaxDepth);
    }
    PLUCK_ASSIGN_OR_RETURN(const MLDataType type, Arguments(word, depth + 1));
    if (!Consume(")")) return Expected("')'");
    return type;
  }

  absl::StatusOr<MLDataType> Arguments(absl::string_view word, int depth) {
    if (word == "opaque") return Opaque();
    if (word == "bytes") return Bytes();
    PLUCK_ASSIGN_OR_RETURN(const MLDataType inner, Parse(depth));
    if (word == "map") return Map(inner, depth);
    const bool is_element = inner->IsPrimitiveDataType();
    if (word == "tensor" || word == "sparse_tensor") {
      if (is_element) {
        return TypeFactory::Wrap(
            word == "tensor" ? Kind::kTensor : Kind::kSparseTensor, inner);
      }
    } else if (word == "seq") {
      if (inner->IsTensorType()) {
        return TypeFactory::Wrap(Kind::kTensorSequence,
                                 inner->GetElementType());
      }
      if (!is_element) return TypeFactory::Sequence(inner);
    } else if (word == "optional") {
      if (!is_element && !inner->IsOptionalType()) {
        return TypeFactory::Wrap(Kind::kOptional, inner);
      }
    } else {
      return Invalid(Quote(word), " is not a kind of type");
    }
    return Invalid(word, " cannot hold ", DataType::ToString(inner));
  }

  absl::StatusOr<MLDataType> Map(MLDataType key, int depth) {
    if (!IsMapKey(key)) {
      return Invalid("a map's key is an integer or a string, not ",
                     DataType::ToString(key));
    }
    if (!Consume(",")) return Expected("','");
    PLUCK_ASSIGN_OR_RETURN(MLDataType value, Parse(depth));
    // ONNX-ML's schemas write map(int64, float) for map(int64,tensor(float)).
    if (value->IsPrimitiveDataType()) {
      if (depth > kMaxDepth) return Expected("a type within the depth limit");
      value = TypeFactory::Wrap(Kind::kTensor, value);
    }
    return TypeFactory::Map(key, value);
  }

  absl::StatusOr<MLDataType> Opaque() {
    const absl::string_view first = Word();
    const std::string name =
        Consume(",") ? OpaqueName(first, Word()) : OpaqueName("", first);
    if (const MLDataType type = TypeFactory::Find(name)) return type;
    return Invalid(Quote(name), " has not been registered");
  }

  absl::StatusOr<MLDataType> Bytes() {
    int64_t size = 0;
    if (!absl::SimpleAtoi(Word(), &size)) return Expected("a size");
    return DataType::GetBytesType(size);
  }

  static absl::StatusOr<MLDataType> Primitive(absl::string_view word) {
    for (const DataType& type : internal::kPrimitiveTypes) {
      if (word == DataType::ToString(&type)) return &type;
    }
    return Invalid(Quote(word), " is not an element type that pluck supports");
  }

  void SkipSpaces() { rest_ = absl::StripLeadingAsciiWhitespace(rest_); }

  absl::string_view Word() {
    SkipSpaces();
    const size_t length =
        std::find_if_not(rest_.begin(), rest_.end(), IsWordCharacter) -
        rest_.begin();
    const absl::string_view word = rest_.substr(0, length);
    rest_.remove_prefix(length);
    return word;
  }

  bool Consume(absl::string_view token) {
    SkipSpaces();
    return absl::ConsumePrefix(&rest_, token);
  }

  absl::Status Expected(absl::string_view what) const {
    return Invalid("expected ", what, " at offset ",
                   text_.size() - rest_.size());
  }

  absl::string_view text_;
  absl::string_view rest_;
};

}  // namespace

std::vector<std::string> DataType::ToString(
    const std::vector<MLDataType>& types) {
  std::vector<std::string> names;
  names.reserve(types.size());
  for (const MLDataType type : types) names.emplace_back(ToString(type));
  return names;
}

absl::StatusOr<MLDataType> DataType::GetDataType(absl::string_view name) {
  if (const MLDataType type = TypeFactory::Find(name)) return type;
  // A name with no bracket is an element type, which needs no room.
  if (name.find('(') != absl::string_view::npos) {
    PLUCK_RETURN_IF_ERROR(TypeFactory::CheckRoom());
  }
  return internal::WithErrorPrefix(absl::StrCat("type ", Quote(name)),
                                   Parser(name).ParseAll());
}

absl::StatusOr<MLDataType> DataType::Register(const internal::ValueClass& value,
                                              absl::string_view domain,
                                              absl::string_view name) {
  if (name.empty() || !IsWord(name) || !IsWord(domain)) {
    return Invalid("RegisterDataType: domain ", Quote(domain), " and name ",
                   Quote(name), " must be up to ", kMaxWord,
                   " letters, digits or \"_.:-\", and the name not empty");
  }
  return internal::WithErrorPrefix(
      "RegisterDataType", TypeFactory::Opaque(value, OpaqueName(domain, name)));
}

}  // namespace pluck
