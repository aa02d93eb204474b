#include "pluck/tests/support/placed.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

namespace pluck::testing {
namespace {

constexpr uint8_t kPattern = 0xA5;

size_t PageSize() { return sysconf(_SC_PAGESIZE); }

}  // namespace

Pages::Pages(size_t bytes) : bytes_((bytes / PageSize() + 1) * PageSize()) {
  void* const all = mmap(nullptr, bytes_ + 2 * PageSize(), PROT_NONE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  begin_ = static_cast<uint8_t*>(all) + PageSize();
  if (all == MAP_FAILED ||
      mprotect(begin_, bytes_, PROT_READ | PROT_WRITE) != 0)
    std::abort();
}

Pages::~Pages() { munmap(begin_ - PageSize(), bytes_ + 2 * PageSize()); }

Placed::Placed(const Array& array, const Placement& placement) {
  const Dims& dims = array.dims;
  const int64_t size = array.size();
  const int64_t bits = array.type->BitWidth();
  const bool strided = !placement.strides.empty() && size != 0 && bits >= 8;
  Dims byte_strides;
  int64_t origin = 0;
  int64_t extent = strided ? 1 : size;
  for (size_t k = 0; strided && k < dims.size(); ++k) {
    const int64_t reach = (dims[k] - 1) * placement.strides[k];
    origin -= std::min<int64_t>(reach, 0);
    extent += std::abs(reach);
    byte_strides.push_back(placement.strides[k] * bits / 8);
  }

  if (array.type->element_type() == ElementType::kString) {
    strings_.resize(extent, "unused");
    begin_ = reinterpret_cast<uint8_t*>(strings_.data());
  } else {
    const size_t bytes = (extent * bits + 7) / 8;
    pages_.emplace(bytes + placement.gap);
    std::fill(pages_->begin(), pages_->end(), kPattern);
    begin_ = placement.at_end ? pages_->end() - placement.gap - bytes
                              : pages_->begin() + placement.gap;
    end_ = begin_ + bytes;
  }
  view_.emplace(array.type, begin_ + origin * bits / 8, dims, byte_strides);
  if (pages_ && !strided && bits >= 8) {
    std::copy(array.bytes.begin(), array.bytes.end(), begin_);
    return;
  }

  if (strided) gaps_.assign(extent, true);
  for (int64_t i = 0; i < size; ++i) {
    int64_t at = strided ? origin : i;
    int64_t rest = i;
    for (size_t k = dims.size(); strided && k-- > 0; rest /= dims[k])
      at += rest % dims[k] * placement.strides[k];
    if (strided) gaps_[at] = false;
    if (!pages_) {
      strings_[at] = StringFor(array.bytes[i]);
    } else if (bits < 8) {
      const int64_t mask = ((1 << bits) - 1) << (at * bits % 8);
      uint8_t& byte = begin_[at * bits / 8];
      byte = (byte & ~mask) | ((array.bytes[i] << (at * bits % 8)) & mask);
    } else {
      std::copy_n(array.at(i), array.width, begin_ + at * array.width);
    }
  }
}

bool Placed::SurroundingsIntact() const {
  const auto intact = [](const uint8_t* from, const uint8_t* to) {
    return from == to || (*from == kPattern && std::equal(from + 1, to, from));
  };
  const size_t width = view_->type()->BitWidth() / 8;
  for (size_t i = 0; i < gaps_.size(); ++i) {
    if (gaps_[i] &&
        !(pages_ ? intact(begin_ + i * width, begin_ + (i + 1) * width)
                 : strings_[i] == "unused")) {
      return false;
    }
  }
  return !pages_ ||
         (intact(pages_->begin(), begin_) && intact(end_, pages_->end()));
}

}  // namespace pluck::testing
