#include "pluck/kernels/internal/keys/sort_keys.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "absl/numeric/bits.h"

namespace pluck::internal {

namespace {

// Longer digits take fewer passes, but have more counts to sum.
constexpr int64_t kManyItems = 1024;

int DigitBitsFor(int64_t count) { return count >= kManyItems ? 11 : 8; }

// Whole digits that have many times as many values as there are keys, since
// the keys of floats are spread unevenly.
int BitsToSort(size_t count) {
  const int digit = DigitBitsFor(static_cast<int64_t>(count));
  return std::min(32, (absl::bit_width(count) + 6 + digit - 1) / digit * digit);
}

// For rising keys. Equal keys stay in their order.
template <typename Key>
void ReverseRuns(const KeyList<Key>& list) {
  for (size_t first = 0, next = 1; first < list.count; first = next++) {
    while (next < list.count && list.keys[next] == list.keys[first]) ++next;
    std::reverse(list.positions + first, list.positions + next);
  }
  std::reverse(list.positions, list.positions + list.count);
  std::reverse(list.keys, list.keys + list.count);
}

template <typename Key>
void SortByInsertion(const KeyList<Key>& list) {
  for (size_t i = 1; i < list.count; ++i) {
    for (size_t j = i; j > 0 && list.keys[j] > list.keys[j - 1]; --j) {
      std::swap(list.keys[j], list.keys[j - 1]);
      std::swap(list.positions[j], list.positions[j - 1]);
    }
  }
}

// Puts the values in the order of the items, by way of `room`.
template <typename Key>
void Permute(const uint64_t* items, size_t count, Key* values, uint64_t* room) {
  for (size_t i = 0; i < count; ++i)
    room[i] = values[static_cast<uint32_t>(items[i])];
  for (size_t i = 0; i < count; ++i) values[i] = static_cast<Key>(room[i]);
}

}  // namespace

KeySorter::KeySorter(int64_t most, Scratch& scratch)
    : items_(scratch.Take<uint64_t>(most)),
      spare_(scratch.Take<uint64_t>(most)),
      counts_(scratch.Take<uint32_t>(most == 0 ? 0 : 4 << DigitBitsFor(most))) {
}

// Sorts by the low `bits` of the items' upper halves, and returns where the
// items then are.
uint64_t* KeySorter::SortItems(size_t count, int bits) const {
  const int most = DigitBitsFor(static_cast<int64_t>(count));
  const int passes = (bits + most - 1) / most;
  const int digit_bits = (bits + passes - 1) / passes;
  const size_t digits = size_t{1} << digit_bits;
  uint64_t* from = items_;
  uint64_t* to = spare_;
  std::fill_n(counts_, passes * digits, 0);
  for (size_t i = 0; i < count; ++i) {
    uint64_t rest = from[i] >> 32;
    for (int pass = 0; pass < passes; ++pass, rest >>= digit_bits)
      ++counts_[pass * digits + (rest & (digits - 1))];
  }
  for (int pass = 0; pass < passes; ++pass) {
    const int shift = 32 + pass * digit_bits;
    uint32_t* const next = counts_ + pass * digits;
    if (next[from[0] >> shift & (digits - 1)] == count) continue;
    for (uint32_t digit = 0, start = 0; digit < digits; ++digit)
      start += std::exchange(next[digit], start);
    for (size_t i = 0; i < count; ++i)
      to[next[from[i] >> shift & (digits - 1)]++] = from[i];
    std::swap(from, to);
  }
  return from;
}

// Only the top bits in which the keys differ are sorted at once. Keys that
// agree in those are few, and are then sorted among themselves.
template <typename Key>
void KeySorter::Sort(const KeyList<Key>& list, bool moves_keys) const {
  constexpr size_t kFew = 24;
  if (list.count <= kFew) return SortByInsertion(list);
  Key* const keys = list.keys;
  Key* const end = keys + list.count;
  if (std::is_sorted(keys, end, std::greater<>())) return;
  if (std::is_sorted(keys, end)) return ReverseRuns(list);
  Key best = keys[0];
  Key worst = keys[0];
  Key varying = 0;
  for (size_t i = 1; i < list.count; ++i) {
    best = std::max(best, keys[i]);
    worst = std::min(worst, keys[i]);
    varying |= keys[i] ^ keys[0];
  }
  const auto below_best = [best](Key key) {
    return static_cast<uint64_t>(best) - static_cast<uint64_t>(key);
  };
  const int bits = absl::bit_width(below_best(worst));
  const int constant = absl::countr_zero(static_cast<uint64_t>(varying));
  const int shift = std::max(constant, bits - BitsToSort(list.count));
  for (size_t i = 0; i < list.count; ++i)
    items_[i] = below_best(keys[i]) >> shift << 32 | i;
  const uint64_t* const sorted = SortItems(list.count, bits - shift);
  uint64_t* const room = sorted == items_ ? spare_ : items_;
  Permute(sorted, list.count, list.positions, room);
  if (shift != constant || moves_keys) Permute(sorted, list.count, keys, room);
  if (shift == constant) return;
  // Only a key that is out of order takes a branch, as equal keys are common.
  for (size_t next = 1; next < list.count; ++next) {
    if (keys[next] <= keys[next - 1]) continue;
    const uint64_t top = below_best(keys[next]) >> shift;
    size_t first = next;
    while (first > 0 && below_best(keys[first - 1]) >> shift == top) --first;
    while (next < list.count && below_best(keys[next]) >> shift == top) ++next;
    Sort<Key>({keys + first, list.positions + first, next - first}, moves_keys);
  }
}

template void KeySorter::Sort(const KeyList<int32_t>&, bool) const;
template void KeySorter::Sort(const KeyList<int64_t>&, bool) const;

}  // namespace pluck::internal
