#include "pluck/kernels/internal/groups/key_reader.h"

#include <mutex>

#include "pluck/dispatch/tasks.h"

namespace pluck::internal {

KeyReader::KeyReader(const Context& context, const TensorView& x,
                     const KeyRule& rule)
    : context_(context),
      loops_(GetGroupLoops(TargetOf(context))),
      rule_(rule),
      data_(static_cast<const uint8_t*>(x.data())),
      width_(UnitsPerElement(x.type())),
      layout_(x) {
  if (!layout_.IsLine(width_)) {
    strided_.emplace(TargetOf(context),
                     PlanRead(layout_, width_, TuningOf(context)), layout_,
                     width_);
  }
}

void KeyReader::Read(int64_t first, int64_t count, int64_t* keys) const {
  PLUCK_STACK_ARRAY(uint8_t, copy, strided_ ? count * width_ : 0);
  if (strided_) strided_->Read(data_, first, count, copy);
  loops_.to_keys[static_cast<int>(rule_.kind)][Log2(width_)](
      rule_, strided_ ? copy : data_ + first * width_, count, keys);
}

KeyRange KeyReader::Range(int64_t tasks, uint64_t widest,
                          std::optional<int64_t> ignored) const {
  KeyRange all;
  std::mutex mutex;
  ForEachRange(
      context_, tasks, size(), kBlock, [&](int64_t begin, int64_t end) {
        KeyRange range;
        ForEachBlock(begin, end,
                     [&](int64_t* keys, int64_t count, int64_t /*position*/) {
                       if (ignored)
                         count =
                             std::remove(keys, keys + count, *ignored) - keys;
                       loops_.extend(keys, count, range);
                       return range.span() <= widest;
                     });
        const std::scoped_lock lock(mutex);
        all = {std::min(all.lowest, range.lowest),
               std::max(all.highest, range.highest)};
      });
  return all;
}

}  // namespace pluck::internal
