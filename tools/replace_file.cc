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

std::error_code Replace(fs::path path,
                        std::initializer_list<absl::string_view> parts) {
  std::error_code ignored;
  std::error_code error;
  const fs::file_status old = fs::status(path, ignored);
  if (fs::exists(old)) {
    if (!fs::is_regular_file(old)) return Write(path, "wb", parts);
    if (access(path.c_str(), W_OK) != 0) return LastError();
    path = fs::canonical(path, error);
    if (error) return error;
  }
  const fs::path draft =
      path.parent_path() / absl::StrCat(".pluck-", getpid(), ".tmp");
  error = Write(draft, "wbx", parts);
  if (!error && fs::exists(old))
    fs::permissions(draft, old.permissions(), error);
  if (!error) fs::rename(draft, path, error);
  if (error) fs::remove(draft, ignored);
  return error;
}

}  // namespace

absl::Status ReplaceFile(const std::string& path,
                         std::initializer_list<absl::string_view> parts) {
  const std::error_code error = Replace(path, parts);
  if (!error) return absl::OkStatus();
  return internal::Invalid("cannot write ", path, ": ", error.message());
}

}  // namespace pluck::tools
