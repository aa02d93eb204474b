#include "pluck/tools/replace_file.h"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <cstdio>
#include <fstream>
#include <random>
#include <string>
#include <system_error>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "pluck/base/status.h"

namespace pluck::tools {
namespace {

using Parts = std::initializer_list<absl::string_view>;

std::error_code LastError() { return {errno, std::generic_category()}; }

std::error_code WriteAll(int file, Parts parts) {
  for (absl::string_view part : parts) {
    while (!part.empty()) {
      const ssize_t written = write(file, part.data(), part.size());
      if (written < 0) return LastError();
      part.remove_prefix(written);
    }
  }
  return {};
}

// Some file systems report a failed write only now.
std::error_code Close(int file, std::error_code error) {
  return close(file) != 0 && !error ? LastError() : error;
}

// What comes before the name of the file, which may be nothing. This file
// avoids std::filesystem, because the wheel must run on a libstdc++ that lacks
// it.
std::string FolderOf(const std::string& path) {
  return path.substr(0, path.rfind('/') + 1);
}

std::string NameOf(const std::string& path) {
  return path.substr(path.rfind('/') + 1);
}

// Links in /proc stand for files that are already open, not for their names.
bool IsInProc(const std::string& path) {
  struct statfs system = {};
  return statfs((FolderOf(path) + ".").c_str(), &system) == 0 &&
         system.f_type == PROC_SUPER_MAGIC;
}

// Where `path` leads, which need not exist. A cycle of links is left for the
// next use of the path to report.
std::string FollowLinks(std::string path) {
  constexpr int kMostLinks = 40;
  for (int i = 0; i < kMostLinks && !IsInProc(path); ++i) {
    char target[PATH_MAX];
    const ssize_t length = readlink(path.c_str(), target, sizeof(target));
    if (length <= 0) break;
    path = (target[0] == '/' ? "" : FolderOf(path)).append(target, length);
  }
  return path;
}

// Whether `path` is /proc/PID/fd/N, and that descriptor appends.
bool Appends(const std::string& path) {
  std::ifstream info(FolderOf(path) + "../fdinfo/" + NameOf(path));
  std::string word;
  while (info >> word && word != "flags:") {
  }
  int flags = 0;
  return info >> std::oct >> flags && (flags & O_APPEND) != 0;
}

// Opening one of this process's descriptors anew would lose its position.
int OpenInPlace(const std::string& path) {
  int own = -1;
  if (AreOneFile(FolderOf(path) + ".", "/proc/self/fd") &&
      absl::SimpleAtoi(NameOf(path), &own)) {
    return dup(own);
  }
  return open(path.c_str(),
              O_WRONLY | O_CLOEXEC | (Appends(path) ? O_APPEND : O_TRUNC));
}

// Gives a draft the owner and permissions of the file that it replaces.
std::error_code SetAccess(int draft, const struct stat& old) {
  mode_t mode = old.st_mode & ALLPERMS;
  // Another group must not gain what the old one was allowed.
  if (fchown(draft, old.st_uid, old.st_gid) != 0 &&
      fchown(draft, -1, old.st_gid) != 0) {
    mode = (mode & ~S_IRWXG) | (mode & S_IRWXO) << 3;
  }
  return fchmod(draft, mode) == 0 ? std::error_code() : LastError();
}

// A rehearsal takes every step but those that would touch the file itself.
std::error_code Replace(const std::string& given, Parts parts, bool rehearsal) {
  const std::string path = FollowLinks(given);
  struct stat old = {};
  const bool exists = stat(path.c_str(), &old) == 0;
  if (!exists && errno != ENOENT) return LastError();
  if (S_ISDIR(old.st_mode))
    return std::make_error_code(std::errc::is_a_directory);
  if (exists && (!S_ISREG(old.st_mode) || IsInProc(path))) {
    if (rehearsal) return {};
    const int file = OpenInPlace(path);
    return file < 0 ? LastError() : Close(file, WriteAll(file, parts));
  }
  if (exists && access(path.c_str(), W_OK) != 0) return LastError();

  // The old file may be private, so its draft is until it is whole.
  std::random_device random;
  const std::string draft =
      FolderOf(path) +
      absl::StrCat(".pluck-", absl::Hex(random()), absl::Hex(random()));
  const int file = open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                        exists ? S_IRUSR | S_IWUSR : DEFFILEMODE);
  if (file < 0) return LastError();
  std::error_code error = WriteAll(file, parts);
  if (!error && exists) error = SetAccess(file, old);
  error = Close(file, error);
  if (!error && !rehearsal && std::rename(draft.c_str(), path.c_str()) != 0)
    error = LastError();
  if (error || rehearsal) std::remove(draft.c_str());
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

bool AreOneFile(const std::string& a, const std::string& b) {
  struct stat first = {};
  struct stat second = {};
  return stat(a.c_str(), &first) == 0 && stat(b.c_str(), &second) == 0 &&
         first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

bool IsStandardOutput(const std::string& path) {
  struct stat file = {};
  struct stat output = {};
  return stat(path.c_str(), &file) == 0 && fstat(STDOUT_FILENO, &output) == 0 &&
         !S_ISCHR(file.st_mode) && file.st_dev == output.st_dev &&
         file.st_ino == output.st_ino;
}

}  // namespace pluck::tools
