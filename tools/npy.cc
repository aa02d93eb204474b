#include "pluck/tools/npy.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <optional>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "pluck/base/status.h"
#include "pluck/dispatch/context.h"

namespace pluck::tools {
namespace {

using internal::Invalid;

constexpr absl::string_view kMagic = "\x93NUMPY";
constexpr uint32_t kMaxHeaderBytes = 1 << 20;

absl::Status CutOff(const char* part, int64_t needed, int64_t found) {
  return Invalid("the file is cut off: its ", part, " needs ", needed,
                 " bytes, but ", found, " are left");
}

absl::Status Read(std::istream& in, const char* part, void* out, int64_t size) {
  if (size == 0 || in.read(static_cast<char*>(out), size)) {
    return absl::OkStatus();
  }
  return CutOff(part, size, in.gcount());
}

absl::Status CheckMagic(std::istream& in) {
  std::string start(kMagic.size(), '\0');
  in.read(start.data(), static_cast<std::streamsize>(start.size()));
  start.resize(in.gcount());
  if (start == kMagic) return absl::OkStatus();
  if (start.empty()) return Invalid("the file is empty");
  if (absl::StartsWith(kMagic, start)) {
    return CutOff("signature", kMagic.size(), in.gcount());
  }
  if (absl::StartsWith(start, "PK")) {
    return Invalid("this is a zip archive (.npz?), not a .npy file; unzip it");
  }
  if (start[0] == '\x80') return Invalid("this is a pickle, not a .npy file");
  return Invalid("this is not a .npy file: it does not start with \\x93NUMPY");
}

// Refuses a short file before any memory is taken. A pipe cannot say.
absl::Status CheckLength(std::istream& in, int64_t needed) {
  const std::streampos here = in.tellg();
  if (here < 0) return absl::OkStatus();
  const int64_t left = in.seekg(0, std::ios::end).tellg() - here;
  in.seekg(here);
  return left < needed ? CutOff("data", needed, left) : absl::OkStatus();
}

std::vector<int64_t> FortranStrides(const Tensor& tensor) {
  std::vector<int64_t> strides;
  if (tensor.size() == 0) return strides;
  auto stride = static_cast<int64_t>(tensor.type()->Size());
  for (const int64_t dim : tensor.shape().GetDims()) {
    strides.push_back(stride);
    stride *= dim;
  }
  return strides;
}

// 0 if there is no such file.
mode_t ModeOf(const std::string& path) {
  struct stat file = {};
  return stat(path.c_str(), &file) == 0 ? file.st_mode : 0;
}

// The `bytes` of the file from `offset` on, unless it cannot be mapped.
std::optional<Tensor> Map(const std::string& path, const NpyHeader& header,
                          int64_t offset, int64_t bytes) {
  if (offset < 0 || !S_ISREG(ModeOf(path))) return std::nullopt;
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  const auto length = static_cast<size_t>(offset + bytes);
  void* const start = mmap(nullptr, length, PROT_READ, MAP_PRIVATE, file, 0);
  close(file);
  if (start == MAP_FAILED) return std::nullopt;
  absl::StatusOr<Tensor> tensor = Tensor::Adopt(
      header.element.type, static_cast<char*>(start) + offset, header.shape,
      [=](void* /*data*/) { munmap(start, length); });
  return tensor.ok() ? std::optional(*std::move(tensor)) : std::nullopt;
}

// The elements are mapped from `path`, which `in` reads, unless it is empty.
absl::StatusOr<NpyArray> Load(std::istream& in, const std::string& path,
                              NpyUse use) {
  PLUCK_RETURN_IF_ERROR(CheckMagic(in));
  uint8_t version[2];
  PLUCK_RETURN_IF_ERROR(Read(in, "version", version, 2));
  if (version[0] < 1 || version[0] > 3 || version[1] != 0) {
    return Invalid(".npy version ", int{version[0]}, ".", int{version[1]},
                   " is not one of 1.0, 2.0 and 3.0");
  }
  uint32_t length = 0;
  PLUCK_RETURN_IF_ERROR(
      Read(in, "header length", &length, version[0] == 1 ? 2 : 4));
  if (length > kMaxHeaderBytes) {
    return Invalid("the header has ", length, " bytes, above the limit of ",
                   kMaxHeaderBytes);
  }
  std::string text(length, '\0');
  PLUCK_RETURN_IF_ERROR(Read(in, "header", text.data(), length));
  PLUCK_ASSIGN_OR_RETURN(NpyHeader header, ParseNpyHeader(text));

  const MLDataType type = header.element.type;
  PLUCK_ASSIGN_OR_RETURN(const int64_t size, header.shape.CheckedSize());
  PLUCK_ASSIGN_OR_RETURN(const int64_t bytes, type->ByteSize(size));
  PLUCK_RETURN_IF_ERROR(CheckLength(in, bytes));
  const size_t swap_bytes = header.element.swap_bytes;
  const bool reverses = swap_bytes > 1 && use == NpyUse::kValues;
  std::optional<Tensor> storage;
  if (!reverses) storage = Map(path, header, in.tellg(), bytes);
  if (!storage) {
    PLUCK_ASSIGN_OR_RETURN(storage,
                           AllocateTensor(Context(), type, header.shape));
    PLUCK_RETURN_IF_ERROR(Read(in, "data", storage->data(), bytes));
    if (reverses) ReverseBytes(*storage, swap_bytes);
  }
  TensorView view(
      type, storage->data(), header.shape,
      header.fortran_order ? FortranStrides(*storage) : std::vector<int64_t>());
  return NpyArray{std::move(header.element), version[0] == 3,
                  swap_bytes > 1 && !reverses, *std::move(storage),
                  std::move(view)};
}

absl::StatusOr<NpyArray> LoadFile(const std::string& path, bool maps,
                                  NpyUse use) {
  if (S_ISDIR(ModeOf(path))) {
    return Invalid(path, ": this is a directory, not a .npy file");
  }
  std::ifstream file(path, std::ios::binary);
  if (!file) return Invalid(path, ": ", std::generic_category().message(errno));
  return internal::WithErrorPrefix(path, Load(file, maps ? path : "", use));
}

}  // namespace

absl::StatusOr<NpyArray> ReadNpy(std::istream& in) {
  return Load(in, "", NpyUse::kValues);
}

absl::StatusOr<NpyArray> ReadNpyFile(const std::string& path) {
  return LoadFile(path, /*maps=*/false, NpyUse::kValues);
}

absl::StatusOr<NpyArray> MapNpyFile(const std::string& path, NpyUse use) {
  return LoadFile(path, /*maps=*/true, use);
}

void ReverseBytes(Tensor& tensor, size_t width) {
  auto* number = static_cast<char*>(tensor.data());
  for (char* const end = number + tensor.size() * tensor.type()->Size();
       number != end; number += width) {
    std::reverse(number, number + width);
  }
}

absl::StatusOr<std::string> NpyPreamble(const Tensor& tensor,
                                        const NpyArray* like) {
  const bool inherits = like != nullptr && like->element.type == tensor.type();
  PLUCK_ASSIGN_OR_RETURN(
      const std::string literal,
      inherits ? like->element.literal : NpyLiteral(tensor.type()));
  const auto dims = tensor.shape().GetDims();
  std::string text = absl::StrCat(
      "{'descr': ", literal, ", 'fortran_order': False, 'shape': (",
      absl::StrJoin(dims, ", "), dims.size() == 1 ? ",), }" : "), }");

  constexpr size_t kAlignment = 64;
  char version = text.size() + kAlignment <= 0xFFFF ? 1 : 2;
  if (inherits && like->utf8_header) version = 3;
  const size_t length_bytes = version == 1 ? 2 : 4;
  const size_t used = kMagic.size() + 2 + length_bytes + text.size();
  text.append(kAlignment - 1 - used % kAlignment, ' ').push_back('\n');

  std::string preamble(kMagic);
  preamble += {version, '\0'};
  for (size_t i = 0; i < length_bytes; ++i) {
    preamble.push_back(static_cast<char>(text.size() >> (8 * i)));
  }
  return preamble + text;
}

}  // namespace pluck::tools
