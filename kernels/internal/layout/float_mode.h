// Makes arithmetic the same whatever floating-point mode the host has set.

#ifndef PLUCK_KERNELS_INTERNAL_LAYOUT_FLOAT_MODE_H_
#define PLUCK_KERNELS_INTERNAL_LAYOUT_FLOAT_MODE_H_

#include <cstdint>

#if !defined(__x86_64__) && !defined(__aarch64__)
#include <cfenv>
#endif

namespace pluck::internal {

// While this object lives, the thread rounds to nearest, keeps denormals and
// traps on nothing. Each task that does arithmetic on floats holds one. It sets
// the control register directly where it can, because fegetenv takes longer
// than a small call.
class DefaultFloatMode {
 public:
  DefaultFloatMode(const DefaultFloatMode&) = delete;
  DefaultFloatMode& operator=(const DefaultFloatMode&) = delete;

#if defined(__x86_64__) || defined(__aarch64__)
  DefaultFloatMode() : hosts_(Get()) {
    if ((hosts_ & ~kFlags) != kDefault) Set(kDefault);
  }
  ~DefaultFloatMode() {
    if (Get() != hosts_) Set(hosts_);
  }

 private:
#ifdef __x86_64__
  using Mode = uint32_t;
  static constexpr Mode kDefault = 0x1F80;
  static constexpr Mode kFlags = 0x3F;  // Exception flags, not modes.
  static Mode Get() { return __builtin_ia32_stmxcsr(); }
  static void Set(Mode mode) { __builtin_ia32_ldmxcsr(mode); }
#else
  using Mode = uint64_t;
  static constexpr Mode kDefault = 0;
  static constexpr Mode kFlags = 0;
  static Mode Get() {
    Mode mode;
    asm volatile("mrs %0, fpcr" : "=r"(mode) : : "memory");
    return mode;
  }
  static void Set(Mode mode) {
    asm volatile("msr fpcr, %0" : : "r"(mode) : "memory");
  }
#endif
  const Mode hosts_;
#else
  DefaultFloatMode() {
    std::fegetenv(&hosts_);
    std::fesetenv(FE_DFL_ENV);
  }
  ~DefaultFloatMode() { std::fesetenv(&hosts_); }

 private:
  std::fenv_t hosts_;
#endif
};

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_LAYOUT_FLOAT_MODE_H_
