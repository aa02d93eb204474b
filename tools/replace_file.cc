#include "pluck/tools/replace_file.h"

#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <system_error>

#include "absl/strings/str_cat.h"
#include "pluck/base/status.h"

namespace pluck::tools {
namespace {

namespace fs = std::filesystem;

std::error_code LastError() { return {errno, std::generic_category()}; }

std::error_code Write(const fs::path& path, const char* mode,
                      std::initializer_list<absl::string_view> parts) {
  std::FILE* const file = std::fopen(path.c_str(), mode);
  if (file == nullptr) return LastError();
  std::error_code error;
  for (const absl::string_view part : parts) {
    if (!part.empty() && std::fwrite(part.data(), part.size(), 1, file) != 1) {
      error = LastError();
      break;
    }
  }
  if (std::fclose(file) != 0 && !error) error = LastError();
  return error;
}

// A rehearsal takes every step but those that would touch `path` itself.
std::error_code Replace(fs::path path,
                        std::initializer_list<absl::string_view> parts,
                        bool rehearsal) {
  std::error_code error;
  const fs::file_status old = fs::status(path, error);
  if (error == std::errc::filename_too_long) return error;
  if (fs::exists(old)) {
    if (fs::is_directory(old))
      return std::make_error_code(std::errc::is_a_directory);
    if (access(path.c_str(), W_OK) != 0) return LastError();
    if (!fs::is_regular_file(old))
      return rehearsal ? error : Write(path, "wb", parts);
    path = fs::canonical(path, error);
    if (error) return error;
  }
  const fs::path draft =
      path.parent_path() / absl::StrCat(".pluck-", getpid(), ".tmp");
  error = Write(draft, "wbx", parts);
  if (!error && fs::exists(old))
    fs::permissions(draft, old.permissions(), error);
  if (!error && !rehearsal) fs::rename(draft, path, error);
  std::error_code ignored;
  if (error || rehearsal) fs::remove(draft, ignored);
  return error;
}

absl::Status ToStatus(const std::string& path, std::error_code error) {
  if (!error) return absl::OkStatus();
  return internal::Invalid("cannot write ", path, ": ", error.message());
}

}  // namespace

absl::Status ReplaceFile(const std::string& path,
                         std::initializer_list<absl::string_view> parts) {
  return ToStatus(path, Replace(path, parts, /*rehearsal=*/false));
}

absl::Status CheckWritable(const std::string& path) {
  return ToStatus(path, Replace(path, {}, /*rehearsal=*/true));
}

}  // namespace pluck::tools
