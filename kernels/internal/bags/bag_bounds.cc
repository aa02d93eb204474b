#include "pluck/kernels/internal/bags/bag_bounds.h"

#include <algorithm>

#include "pluck/base/status.h"

namespace pluck::internal {

absl::Status BagBounds::Check(const char* picks_name, bool is_broadcast) const {
  if (!offsets_) return absl::OkStatus();
  constexpr int64_t kStep = 256;
  int64_t read[kStep + 1];
  offsets_->ReadIntegers(0, 1, read);
  if (read[0] != 0) {
    return Invalid("offset ", offsets_->ValueOf(read[0]),
                   " at position 0 must be 0");
  }
  for (int64_t first = 0; first < bags_ && !is_broadcast; first += kStep) {
    const int64_t count = std::min(kStep, bags_ - first) + 1;
    offsets_->ReadIntegers(first, count, read);
    const int64_t* const wrong = std::adjacent_find(
        read, read + count,
        [&](int64_t a, int64_t b) { return b < a || b > picks_; });
    if (wrong == read + count) continue;
    const absl::int128 value = offsets_->ValueOf(wrong[1]);
    const int64_t position = first + (wrong + 1 - read);
    return value > picks_ ? Invalid("offset ", value, " at position ", position,
                                    " is beyond the ", picks_, " ", picks_name)
                          : Invalid("offset ", value, " at position ", position,
                                    " is below the ", wrong[0], " before it");
  }
  offsets_->ReadIntegers(bags_, 1, read);
  if (read[0] == picks_) return absl::OkStatus();
  return Invalid("offset ", read[0], " at position ", bags_,
                 " is the last, and must be the count of ", picks_name, ", ",
                 picks_,
                 ": there is one more offset than there are bags, as with "
                 "PyTorch's include_last_offset");
}

int64_t BagBounds::StartOf(int64_t bag) const {
  if (!offsets_) return bag * length_;
  int64_t start = 0;
  offsets_->ReadIntegers(bag, 1, &start);
  return std::clamp<int64_t>(start, 0, picks_);
}

void BagBounds::ReadEnds(int64_t first_bag, int64_t count, int64_t least,
                         int64_t most, int64_t* ends) const {
  if (!offsets_) {
    for (int64_t i = 0; i < count; ++i) ends[i] = (first_bag + i + 1) * length_;
    return;
  }
  offsets_->ReadIntegers(first_bag + 1, count, ends);
  for (int64_t i = 0; i < count; ++i)
    ends[i] = least = std::max(least, std::min(ends[i], most));
}

int64_t BagBounds::FirstBagOf(int64_t part, int64_t parts) const {
  if (part == 0 || part == parts) return part == 0 ? 0 : bags_;
  const absl::int128 wanted = (absl::int128(picks_) + bags_) * part / parts;
  int64_t low = 0;
  for (int64_t high = bags_; low < high;) {
    const int64_t middle = low + (high - low) / 2;
    // A bag goes to the part that its middle is in.
    if ((absl::int128(StartOf(middle)) + StartOf(middle + 1)) / 2 + middle <
        wanted) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

}  // namespace pluck::internal
