// A hash table that numbers keys in the order in which they first come.
//
// Abseil's tables cannot report that memory has run out, nor give up on keys
// that collide.

#ifndef PLUCK_KERNELS_INTERNAL_GROUPS_KEY_TABLE_H_
#define PLUCK_KERNELS_INTERNAL_GROUPS_KEY_TABLE_H_

#include <cstdint>

#include "absl/status/status.h"
#include "pluck/dispatch/access.h"
#include "pluck/dispatch/context.h"
#include "pluck/kernels/internal/call/scratch.h"

namespace pluck::internal {

class KeyTable {
 public:
  static constexpr uint32_t kAbsent = UINT32_MAX;

  // The context must outlive this.
  explicit KeyTable(const Context& context)
      : context_(context), most_probes_(TuningOf(context).unique_probes) {}

  int64_t size() const { return size_; }

  // Whether some key has found no slot near its own. The numbers that the table
  // gives are then not to be used.
  bool is_crowded() const { return is_crowded_; }

  // Gives each of up to KeyReader::kBlock keys its number, which is size() for
  // a new one. Fails only if there is no memory.
  absl::Status Insert(const int64_t* keys, int64_t count, uint32_t* numbers);

  // After an Insert: the same, but a new key gets kAbsent. Threads may call
  // this at once.
  void Find(const int64_t* keys, int64_t count, uint32_t* numbers) const;

 private:
  struct Slot {
    int64_t key;
    uint32_t number;  // kAbsent if the slot is free.
  };

  absl::Status Grow(int64_t keys);
  template <typename Take>
  void Probe(const int64_t* keys, int64_t count, uint32_t* numbers,
             const Take& take) const;

  const Context& context_;
  const int64_t most_probes_;
  ScratchBlock blocks_[2];  // They take turns to hold the slots.
  int current_ = 0;
  int bits_ = 0;      // The log2 of the slots that a key can start at.
  int64_t room_ = 0;  // The most keys.
  int64_t size_ = 0;
  bool is_crowded_ = false;
};

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_GROUPS_KEY_TABLE_H_
