// An instruction set that the kernels can run on.
//
//   for (const Target target : Target::Supported())
//     Gather(context.WithTarget(target), data, indices);

#ifndef PLUCK_DISPATCH_TARGET_H_
#define PLUCK_DISPATCH_TARGET_H_

#include <cstdint>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace pluck {

namespace internal {
struct Access;
}  // namespace internal

// Every Target is one that this build holds and this CPU supports.
class Target {
 public:
  static Target Best();

  // The best comes first.
  static std::vector<Target> Supported();

  // In any letter case. "AVX-512" or "avx512" is the best target of that kind.
  // The error lists the choices.
  static absl::StatusOr<Target> FromName(absl::string_view name);

  // Highway's name for it: "AVX2", "NEON"...
  const char* name() const;

  friend bool operator==(Target a, Target b) { return a.bit_ == b.bit_; }
  friend bool operator!=(Target a, Target b) { return a.bit_ != b.bit_; }

 private:
  friend struct internal::Access;

  explicit Target(int64_t bit) : bit_(bit) {}

  int64_t bit_;
};

}  // namespace pluck

#endif  // PLUCK_DISPATCH_TARGET_H_
