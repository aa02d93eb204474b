#include "pluck/kernels/internal/groups/group_reader.h"

#include "pluck/kernels/internal/layout/packed_bits.h"
#include "pluck/kernels/internal/picks/index_picks.h"

namespace pluck::internal {

GroupReader::GroupReader(const Context& context, const TensorView& keys,
                         int64_t groups, const std::optional<IndexRule>& rule)
    : context_(context), keys_(keys), groups_(groups), rule_(rule) {
  const int64_t bytes = UnitsPerElement(keys.type());
  const ElementType type = keys.type()->element_type();
  const bool is_signed =
      type == ElementType::kInt64 || type == ElementType::kInt32 ||
      type == ElementType::kInt16 || type == ElementType::kInt8;
  // A loop would not stop at a padding index that is a group's number.
  const bool pads_inside =
      rule && rule->padding && *rule->padding >= 0 && *rule->padding < groups;
  if (keys.is_contiguous() && !pads_inside &&
      (reinterpret_cast<uintptr_t>(keys.data()) & (bytes - 1)) == 0) {
    direct_bytes_ = bytes;
    limit_ = LimitOf(groups, bytes, is_signed);
  }
}

std::optional<BadIndex> GroupReader::ByBlocks(
    int64_t begin, int64_t end,
    absl::FunctionRef<void(const volatile uint64_t*, int64_t, int64_t)> take)
    const {
  const TensorView numbers = RowNumbers({groups_});
  const IndexLayout layout = {0, 1, StridedLayout(keys_)};
  const IndexPicks picks(context_, numbers, keys_, layout, *rule_);
  PLUCK_BLOCK(block, std::min(kMaxBlockRows, end - begin));
  for (; begin < end; begin += block.capacity) {
    const int64_t count = std::min(block.capacity, end - begin);
    if (auto bad = picks.Resolve(begin, count, block)) return bad;
    if (rule_->marks()) {
      ForEachSetBit(block.fills, count,
                    [&](int64_t i) { block.offsets[i] = groups_; });
    }
    take(reinterpret_cast<const uint64_t*>(block.offsets), count, begin);
  }
  return std::nullopt;
}

absl::Status GroupReader::StatusOf(const std::optional<BadIndex>& bad) const {
  return bad ? IndexError(RowNumbers({groups_}), keys_, 0, *bad)
             : absl::OkStatus();
}

}  // namespace pluck::internal
