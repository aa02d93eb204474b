// Reads the elements of any layout as 64-bit keys, a block at a time.

#ifndef PLUCK_KERNELS_INTERNAL_GROUPS_KEY_READER_H_
#define PLUCK_KERNELS_INTERNAL_GROUPS_KEY_READER_H_

#include <algorithm>
#include <cstdint>
#include <optional>

#include "pluck/dispatch/context.h"
#include "pluck/kernels/internal/keys/key_rule.h"
#include "pluck/kernels/internal/layout/stack_array.h"
#include "pluck/kernels/internal/layout/strided_reader.h"
#include "pluck/kernels/internal/simd/group_loops.h"
#include "pluck/types/tensor_view.h"

namespace pluck::internal {

// All tasks share one.
class KeyReader {
 public:
  static constexpr int64_t kBlock = 512;

  // `x` is not empty. The context and its elements must outlive this.
  KeyReader(const Context& context, const TensorView& x, const KeyRule& rule);

  int64_t size() const { return layout_.size(); }
  const KeyRule& rule() const { return rule_; }
  int64_t width() const { return width_; }
  const uint8_t* ElementAt(int64_t position) const {
    return data_ + layout_.Offset(position);
  }
  int64_t KeyAt(int64_t position) const {
    return KeyOf(rule_, width_, ElementAt(position));
  }

  // Calls take(keys, count, position) for each block of [begin, end), until it
  // returns false. It may change the keys.
  template <typename Take>
  void ForEachBlock(int64_t begin, int64_t end, const Take& take) const {
    PLUCK_STACK_ARRAY(int64_t, keys, std::min(kBlock, end - begin));
    for (; begin < end; begin += kBlock) {
      const int64_t count = std::min(kBlock, end - begin);
      Read(begin, count, keys);
      if (!take(keys, count, begin)) return;
    }
  }

  // Reads up to kBlock keys. It may write kSpill bytes past them.
  void Read(int64_t first, int64_t count, int64_t* keys) const;

  // The range of the keys other than `ignored`. Once it proves wider than
  // `widest`, the result is only some range that is wider too.
  KeyRange Range(int64_t tasks, uint64_t widest,
                 std::optional<int64_t> ignored = std::nullopt) const;

 private:
  const Context& context_;
  const GroupLoops& loops_;
  const KeyRule rule_;
  const uint8_t* const data_;
  const int64_t width_;
  const StridedLayout layout_;
  std::optional<StridedReader> strided_;
};

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_GROUPS_KEY_READER_H_
