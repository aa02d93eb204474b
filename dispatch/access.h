// The parts of Target and Context that users do not see. Internal.

#ifndef PLUCK_DISPATCH_ACCESS_H_
#define PLUCK_DISPATCH_ACCESS_H_

#include <cstdint>
#include <memory>

#include "pluck/dispatch/context.h"
#include "pluck/dispatch/tuning.h"

namespace pluck::internal {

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

  static Context WithTuning(const Context& context, const Tuning& tuning) {
    Context result = context;
    result.tuning_ = std::make_shared<const Tuning>(tuning);
    return result;
  }
};

}  // namespace pluck::internal

#endif  // PLUCK_DISPATCH_ACCESS_H_
