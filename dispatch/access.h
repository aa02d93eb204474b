// The parts of Target and Context that users do not see. Internal.

#ifndef PLUCK_DISPATCH_ACCESS_H_
#define PLUCK_DISPATCH_ACCESS_H_

#include <algorithm>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "pluck/dispatch/context.h"
#include "pluck/dispatch/tuning.h"

namespace pluck::internal {

using TraceCallback = std::function<void(const std::string&)>;

struct Access {
  // Highway's constant, such as HWY_AVX2.
  static int64_t Bit(Target target) { return target.bit_; }

  // Null if the context is serial.
  static Executor* ExecutorOf(const Context& context) {
    return context.executor_.get();
  }

  static const std::shared_ptr<Allocator>& AllocatorOf(const Context& context) {
    return context.allocator_;
  }

  static const Tuning& TuningOf(const Context& context) {
    return *context.tuning_;
  }

  // Null if the trace is off.
  static const TraceCallback* TraceOf(const Context& context) {
    return context.trace_.get();
  }

  static Context WithTuning(const Context& context, const Tuning& tuning) {
    Context result = context;
    result.tuning_ = std::make_shared<const Tuning>(tuning);
    return result;
  }
};

inline const Tuning& TuningOf(const Context& context) {
  return Access::TuningOf(context);
}

// The traffic below which a call may go unplanned. Only a plan uses threads.
inline int64_t TinyBytesOf(const Context& context) {
  const Tuning& tuning = TuningOf(context);
  return Access::ExecutorOf(context) == nullptr
             ? tuning.tiny_bytes
             : std::min(tuning.tiny_bytes, tuning.parallel_min_bytes);
}

// The argument of GetCopyLoops and its siblings.
inline int64_t TargetOf(const Context& context) {
  return Access::Bit(context.target());
}

}  // namespace pluck::internal

#endif  // PLUCK_DISPATCH_ACCESS_H_
