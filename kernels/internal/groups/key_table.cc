#include "pluck/kernels/internal/groups/key_table.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "absl/numeric/bits.h"
#include "pluck/base/status.h"
#include "pluck/kernels/internal/layout/stack_array.h"

namespace pluck::internal {

namespace {

// The top bits of the result depend on all the bits of the key.
uint64_t HashOf(int64_t key) {
  constexpr uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;
  const auto bits = static_cast<uint64_t>(key);
  return (bits ^ bits >> 29) * kGoldenRatio;
}

}  // namespace

// Numbers the keys that are in their first or second slot, with no branch on
// them. For each other key in turn, calls take(i, slot) with the slot that has
// it, or else the first free one, or else null. Probes go forwards, and there
// are spare slots at the end.
template <typename Take>
void KeyTable::Probe(const int64_t* keys, int64_t count, uint32_t* numbers,
                     const Take& take) const {
  constexpr int64_t kAhead = 32;
  constexpr int kCachedBits = 14;
  Slot* const slots = blocks_[current_].As<Slot>();
  const int shift = 64 - bits_;
  const auto home_of = [=](int64_t i) {
    return slots + (HashOf(keys[i]) >> shift);
  };
  PLUCK_STACK_ARRAY(uint32_t, others, count);
  int64_t listed = 0;
  const auto look = [&](int64_t i, int64_t step) {
    const Slot slot = home_of(i)[step];
    numbers[i] = slot.number;
    others[listed] = static_cast<uint32_t>(i);
    listed += static_cast<int>(slot.key != keys[i]) |
              static_cast<int>(slot.number == kAbsent);
  };
  int64_t next = 0;
  if (bits_ > kCachedBits) {
    for (int64_t i = 0; i < std::min(kAhead, count); ++i)
      __builtin_prefetch(home_of(i));
    for (; next + kAhead < count; ++next) {
      __builtin_prefetch(home_of(next + kAhead));
      look(next, 0);
    }
  }
  for (; next < count; ++next) look(next, 0);
  for (int64_t k = 0, missed = std::exchange(listed, 0); k < missed; ++k)
    look(others[k], 1);
  for (int64_t k = 0; k < listed; ++k) {
    const int64_t i = others[k];
    Slot* slot = home_of(i);
    const Slot* const last = slot + most_probes_;
    while (slot != nullptr && slot->key != keys[i] && slot->number != kAbsent)
      slot = slot == last ? nullptr : slot + 1;
    take(i, slot);
  }
}

absl::Status KeyTable::Grow(int64_t keys) {
  // A small table is kept emptier, because each collision is a mispredicted
  // branch.
  constexpr int64_t kFewKeys = 16 << 10;
  Slot* const old = blocks_[current_].As<Slot>();
  const int64_t old_slots =
      old == nullptr ? 0 : (int64_t{1} << bits_) + most_probes_;
  const int64_t room = absl::bit_ceil(static_cast<uint64_t>(
      std::max(keys, (room_ < kFewKeys / 8 ? 4 : 2) * room_)));
  const int bits =
      absl::bit_width(static_cast<uint64_t>(room)) + (room <= kFewKeys ? 1 : 0);
  const int64_t slots = (int64_t{1} << bits) + most_probes_;
  ScratchBlock& block = blocks_[1 - current_];
  PLUCK_RETURN_IF_ERROR(block.Allocate(context_, slots, sizeof(Slot)));
  Slot* const table = block.As<Slot>();
  std::memset(table, 0xFF, slots * sizeof(Slot));
  // The keys are first moved together, with no branch on the free slots.
  int64_t used = 0;
  for (int64_t i = 0; i < old_slots; ++i) {
    const Slot slot = old[i];
    old[used] = slot;
    used += slot.number != kAbsent ? 1 : 0;
  }
  for (int64_t i = 0; i < used; ++i) {
    Slot* slot = table + (HashOf(old[i].key) >> (64 - bits));
    const Slot* const last = slot + most_probes_;
    while (slot->number != kAbsent && slot != last) ++slot;
    is_crowded_ |= slot->number != kAbsent;
    *slot = old[i];
  }
  blocks_[current_].Free();
  current_ = 1 - current_;
  bits_ = bits;
  room_ = room;
  return absl::OkStatus();
}

absl::Status KeyTable::Insert(const int64_t* keys, int64_t count,
                              uint32_t* numbers) {
  if (size_ + count > room_) PLUCK_RETURN_IF_ERROR(Grow(size_ + count));
  auto size = static_cast<uint32_t>(size_);
  Probe(keys, count, numbers, [&](int64_t i, Slot* slot) {
    if (slot == nullptr) {
      is_crowded_ = true;
      return;
    }
    if (slot->number == kAbsent) *slot = {keys[i], size++};
    numbers[i] = slot->number;
  });
  size_ = size;
  return absl::OkStatus();
}

void KeyTable::Find(const int64_t* keys, int64_t count,
                    uint32_t* numbers) const {
  Probe(keys, count, numbers, [&](int64_t i, const Slot* slot) {
    numbers[i] = slot != nullptr ? slot->number : kAbsent;
  });
}

}  // namespace pluck::internal
