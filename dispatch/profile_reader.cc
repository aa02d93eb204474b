#include "pluck/dispatch/profile_reader.h"

#include <cerrno>
#include <cstdio>
#include <map>
#include <system_error>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "pluck/base/excerpt.h"
#include "pluck/base/status.h"
#include "pluck/dispatch/tuning.h"

namespace pluck::internal {
namespace {

constexpr int64_t kFormatVersion = 1;
constexpr size_t kMaxBytes = 64 << 10;

class ProfileReader {
 public:
  explicit ProfileReader(Target target) : target_(target) {}

  absl::Status ReadLine(int number, absl::string_view line) {
    line = absl::StripAsciiWhitespace(line.substr(0, line.find('#')));
    if (line.empty()) return absl::OkStatus();
    const size_t equals = line.find('=');
    const std::string key = absl::AsciiStrToLower(
        absl::StripAsciiWhitespace(line.substr(0, equals)));
    const absl::string_view value =
        absl::StripAsciiWhitespace(line.substr(equals + 1));
    if (equals == absl::string_view::npos || !IsName(key) || value.empty()) {
      return Invalid("expected \"key = value\", not \"", Excerpt(line), "\"");
    }
    if (const auto [it, is_new] = lines_.emplace(key, number); !is_new) {
      return Invalid(key, " was already set on line ", it->second);
    }
    return Set(number, key, value);
  }

  absl::StatusOr<Profile> Finish(std::vector<std::string>* warnings) const {
    if (lines_.count("version") == 0) {
      return Invalid("not a pluck profile: no line says \"version = ",
                     kFormatVersion, "\"");
    }
    if (warnings != nullptr) {
      warnings->insert(warnings->end(), warnings_.begin(), warnings_.end());
    }
    return Profile{target_, tuning_};
  }

 private:
  static bool IsName(absl::string_view text) {
    for (const char c : text) {
      if (!absl::ascii_isalnum(c) && c != '_') return false;
    }
    return !text.empty();
  }

  absl::Status Set(int line, const std::string& key, absl::string_view value) {
    int64_t number = 0;
    const bool is_number = absl::SimpleAtoi(value, &number);
    if (key == "version") {
      if (is_number && number == kFormatVersion) return absl::OkStatus();
      return Invalid("version ", Excerpt(value),
                     " is not known; this pluck reads version ",
                     kFormatVersion);
    }
    if (key == "target") {
      if (!IsName(value) && !absl::EqualsIgnoreCase(value, "AVX-512")) {
        return Invalid("\"", Excerpt(value), "\" is not the name of a target");
      }
      const absl::StatusOr<Target> target = Target::FromName(value);
      if (target.ok()) {
        target_ = *target;
      } else {
        Warn(line, absl::StrCat(target.status().message(), "; using ",
                                target_.name()));
      }
      return absl::OkStatus();
    }
    for (const TuningKey& known : TuningKeys()) {
      if (key != known.name) continue;
      if (!is_number || number < known.least || number > known.most) {
        return Invalid(key, " must be a whole number in [", known.least, ", ",
                       known.most, "], not \"", Excerpt(value), "\"");
      }
      tuning_.*known.field = number;
      return absl::OkStatus();
    }
    // Stored profiles have these keys, which no longer steer anything.
    if (key != "hardware_gather" && key != "tiny_lookup_rows" &&
        key != "scatter_filter_tasks")
      Warn(line, absl::StrCat(Excerpt(key), " is unknown; ignored"));
    return absl::OkStatus();
  }

  void Warn(int line, absl::string_view text) {
    warnings_.push_back(absl::StrCat("line ", line, ": ", text));
  }

  Target target_;
  Tuning tuning_ = DefaultTuning();
  std::map<std::string, int> lines_;
  std::vector<std::string> warnings_;
};

absl::StatusOr<std::string> ReadStart(const std::string& path, size_t most) {
  std::string text(most, '\0');
  std::FILE* const file = std::fopen(path.c_str(), "rb");
  if (file == nullptr) return Invalid(std::generic_category().message(errno));
  text.resize(std::fread(text.data(), 1, most, file));
  const int error = std::ferror(file) != 0 ? errno : 0;
  std::fclose(file);
  if (error != 0) return Invalid(std::generic_category().message(error));
  return text;
}

}  // namespace

absl::StatusOr<Profile> ReadProfileText(absl::string_view text, Target fallback,
                                        std::vector<std::string>* warnings) {
  if (text.size() > kMaxBytes) {
    return Invalid("a profile has at most ", kMaxBytes, " bytes");
  }
  if (absl::StrContains(text, '\0')) {
    return Invalid("line 1: this is UTF-16 or binary; save it as UTF-8");
  }
  absl::ConsumePrefix(&text, "\xEF\xBB\xBF");
  const std::string lines =
      absl::StrReplaceAll(text, {{"\r\n", "\n"}, {"\r", "\n"}});
  ProfileReader reader(fallback);
  int number = 0;
  for (const absl::string_view line : absl::StrSplit(lines, '\n')) {
    ++number;
    PLUCK_RETURN_IF_ERROR(WithErrorPrefix(absl::StrCat("line ", number),
                                          reader.ReadLine(number, line)));
  }
  return reader.Finish(warnings);
}

absl::StatusOr<Profile> ReadProfileFile(const std::string& path,
                                        Target fallback,
                                        std::vector<std::string>* warnings) {
  PLUCK_ASSIGN_OR_RETURN(const std::string text,
                         ReadStart(path, kMaxBytes + 1));
  return ReadProfileText(text, fallback, warnings);
}

}  // namespace pluck::internal
