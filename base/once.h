// A value that is made on first use and never destroyed. Internal.
//
//   const Table& TheTable() { return Once([] { return MakeTable(); }); }
//
// A function's `static` variable would take a lock while it is made. If another
// thread forks at that moment, the child inherits the lock and waits for ever.
// So here threads that race each make a value, and all but one are dropped.

#ifndef PLUCK_BASE_ONCE_H_
#define PLUCK_BASE_ONCE_H_

#include <atomic>

namespace pluck::internal {

// There is one value for each lambda. `then` runs once, on the value that is
// kept, and other threads do not wait for it.
template <typename Make, typename Then>
auto& Once(Make make, Then then) {
  using T = decltype(make());
  static std::atomic<T*> kept = nullptr;  // Constant, so it has no lock.
  T* value = kept.load(std::memory_order_acquire);
  if (value != nullptr) return *value;
  T* const made = new T(make());
  if (kept.compare_exchange_strong(value, made, std::memory_order_acq_rel)) {
    then(*made);
    return *made;
  }
  delete made;
  return *value;
}

template <typename Make>
auto& Once(Make make) {
  return Once(make, [](const auto& /*value*/) {});
}

}  // namespace pluck::internal

#endif  // PLUCK_BASE_ONCE_H_
