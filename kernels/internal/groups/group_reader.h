// Reads a tensor of integer keys as the numbers of groups, by a scatter's
// rules.

#ifndef PLUCK_KERNELS_INTERNAL_GROUPS_GROUP_READER_H_
#define PLUCK_KERNELS_INTERNAL_GROUPS_GROUP_READER_H_

#include <algorithm>
#include <cstdint>
#include <optional>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "pluck/dispatch/context.h"
#include "pluck/kernels/internal/picks/picks.h"
#include "pluck/types/tensor_view.h"

namespace pluck::internal {

// All tasks share one.
class GroupReader {
 public:
  // The context and the keys must outlive this. With no rule, any key that the
  // loops cannot take where it lies counts as bad.
  GroupReader(const Context& context, const TensorView& keys, int64_t groups,
              const std::optional<IndexRule>& rule);

  int64_t keys() const { return keys_.size(); }
  int64_t groups() const { return groups_; }

  // Hands the keys [begin, end) to take(numbers, count, position, limit), as
  // arrays of an unsigned type. It must stop at the first number that is not
  // below `limit`, and return how many it took. A key that is left out has the
  // number groups().
  template <typename Take>
  std::optional<BadIndex> Visit(int64_t begin, int64_t end,
                                const Take& take) const {
    // Setting up blocks takes as long as a few hundred keys.
    constexpr int64_t kKeysByBlocks = 8192;
    while (begin < end) {
      const auto direct = [&](auto type) {
        return take(
            static_cast<const volatile decltype(type)*>(keys_.data()) + begin,
            end - begin, begin, limit_);
      };
      begin += direct_bytes_ == 8   ? direct(uint64_t{})
               : direct_bytes_ == 4 ? direct(uint32_t{})
               : direct_bytes_ == 2 ? direct(uint16_t{})
               : direct_bytes_ == 1 ? direct(uint8_t{})
                                    : 0;
      if (begin == end) break;
      if (!rule_) return BadIndex{begin, 0};
      const int64_t stop = std::min(end, begin + kKeysByBlocks);
      if (auto bad = ByBlocks(begin, stop,
                              [&](const volatile uint64_t* numbers,
                                  int64_t count, int64_t position) {
                                take(numbers, count, position,
                                     static_cast<uint64_t>(groups_) + 1);
                              })) {
        return bad;
      }
      begin = stop;
    }
    return std::nullopt;
  }

  // The error for a key that Visit returned, or OK if there is none.
  absl::Status StatusOf(const std::optional<BadIndex>& bad) const;

 private:
  std::optional<BadIndex> ByBlocks(
      int64_t begin, int64_t end,
      absl::FunctionRef<void(const volatile uint64_t*, int64_t, int64_t)> take)
      const;

  const Context& context_;
  const TensorView& keys_;
  const int64_t groups_;
  const std::optional<IndexRule> rule_;
  int64_t direct_bytes_ = 0;  // In a key, or 0 unless the loops can read them.
  uint64_t limit_ = 0;
};

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_GROUPS_GROUP_READER_H_
