#include "pluck/tools/python_literal.h"

#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/strip.h"
#include "pluck/base/status.h"

namespace pluck::tools {
namespace {

using Kind = PythonLiteral::Kind;

constexpr int kMaxDepth = 64;

class Parser {
 public:
  explicit Parser(absl::string_view text) : rest_(text), size_(text.size()) {}

  absl::StatusOr<PythonLiteral> ParseAll() {
    PLUCK_ASSIGN_OR_RETURN(PythonLiteral literal, Parse(0));
    SkipSpaces();
    if (!rest_.empty()) return Expected("the end");
    return literal;
  }

 private:
  absl::StatusOr<PythonLiteral> Parse(int depth) {
    if (depth > kMaxDepth) return Expected("less nesting");
    SkipSpaces();
    const absl::string_view start = rest_;
    PythonLiteral literal;
    PLUCK_RETURN_IF_ERROR(ParseInto(literal, depth));
    literal.source = start.substr(0, start.size() - rest_.size());
    return literal;
  }

  absl::Status ParseInto(PythonLiteral& literal, int depth) {
    if (Consume("(")) return Items(Kind::kTuple, ")", literal, depth);
    if (Consume("[")) return Items(Kind::kList, "]", literal, depth);
    if (Consume("{")) return Items(Kind::kDict, "}", literal, depth);
    // Python 2 wrote u'text' and 10L.
    if (Consume("'") || Consume("u'")) return String('\'', literal);
    if (Consume("\"")) return String('"', literal);
    literal.number = Consume("True") ? 1 : 0;
    if (literal.number == 1 || Consume("False")) {
      literal.kind = Kind::kBool;
      return absl::OkStatus();
    }
    const absl::string_view digits =
        rest_.substr(0, rest_.find_first_not_of("-0123456789"));
    if (!absl::SimpleAtoi(digits, &literal.number)) {
      return Expected(digits.empty() ? "a value" : "a 64-bit integer");
    }
    rest_.remove_prefix(digits.size());
    absl::ConsumePrefix(&rest_, "L");
    return absl::OkStatus();
  }

  absl::Status Items(Kind kind, absl::string_view close, PythonLiteral& literal,
                     int depth) {
    literal.kind = kind;
    while (!Consume(close)) {
      PLUCK_ASSIGN_OR_RETURN(PythonLiteral item, Parse(depth + 1));
      literal.items.push_back(std::move(item));
      if (kind == Kind::kDict) {
        if (!Consume(":")) return Expected("':'");
        PLUCK_ASSIGN_OR_RETURN(PythonLiteral value, Parse(depth + 1));
        literal.items.push_back(std::move(value));
      }
      if (Consume(close)) break;
      if (!Consume(",")) return Expected("','");
    }
    return absl::OkStatus();
  }

  absl::Status String(char quote, PythonLiteral& literal) {
    for (size_t i = 0; i < rest_.size(); i += rest_[i] == '\\' ? 2 : 1) {
      if (rest_[i] != quote) continue;
      literal.kind = Kind::kString;
      literal.text = rest_.substr(0, i);
      rest_.remove_prefix(i + 1);
      return absl::OkStatus();
    }
    return Expected("a string that ends");
  }

  void SkipSpaces() { rest_ = absl::StripLeadingAsciiWhitespace(rest_); }

  bool Consume(absl::string_view token) {
    SkipSpaces();
    return absl::ConsumePrefix(&rest_, token);
  }

  absl::Status Expected(absl::string_view what) const {
    return internal::Invalid("expected ", what, " at offset ",
                             size_ - rest_.size());
  }

  absl::string_view rest_;
  size_t size_;
};

}  // namespace

absl::StatusOr<PythonLiteral> ParsePythonLiteral(absl::string_view text) {
  return Parser(text).ParseAll();
}

}  // namespace pluck::tools
