#include "pluck/python/native/settings.h"

#include <pthread.h>

#include <algorithm>
#include <cstdlib>
#include <new>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "pluck/dispatch/access.h"
#include "pluck/dispatch/environment.h"
#include "pluck/dispatch/profile.h"
#include "pluck/dispatch/tbb_context.h"
#include "pluck/dispatch/usable_cpus.h"
#include "pluck/python/native/function.h"
#include "pluck/python/native/into_python.h"

namespace pluck::python {
namespace {

Shared<size_t> threads_that_were_set = 0;

// It guards the settings if there is no GIL.
nb::ft_mutex settings_mutex;

Settings Holding(const Context& context) {
  const auto* const held = new Context(context);
  return {nb::capsule(
              held, [](void* p) noexcept { delete static_cast<Context*>(p); }),
          held};
}

// Process pools and schedulers set OMP_NUM_THREADS to hold Python's numerical
// libraries back. It may be a list, whose first number is for the outer level.
size_t DefaultThreads() {
  const absl::string_view list =
      absl::NullSafeStringView(std::getenv("OMP_NUM_THREADS"));
  size_t threads = 0;
  const bool applies =
      internal::ThisEnvironment().threads == 0 &&
      absl::SimpleAtoi(list.substr(0, list.find(',')), &threads);
  return applies ? std::min(threads, internal::CpuQuota()) : 0;
}

// Only while holding the mutex.
Settings& Current() {
  static Settings* settings = nullptr;
  if (settings == nullptr)
    settings = new Settings(Holding(TbbContext(DefaultThreads())));
  return *settings;
}

// Replaces the context by change(context), which must run no Python code.
template <typename Change>
void ChangeContext(const Change& change) {
  const nb::ft_lock_guard lock(settings_mutex);
  Current() = Holding(change(*Current().context));
}

nb::object Targets(const Arguments& /*none*/) {
  nb::list names;
  for (const Target target : Target::Supported()) names.append(target.name());
  return std::move(names);
}

nb::object GetTarget(const Arguments& /*none*/) {
  return nb::str(CurrentSettings().context->target().name());
}

nb::object SetTarget(const Arguments& a) {
  const Target target = Checked(Target::FromName(a.String(0)));
  ChangeContext(
      [&](const Context& context) { return context.WithTarget(target); });
  return nb::none();
}

nb::object GetThreads(const Arguments& /*none*/) {
  return nb::int_(CurrentSettings().context->Concurrency());
}

nb::object SetThreads(const Arguments& a) {
  const int64_t n = a.Integer(0);
  if (n < 1)
    Raise(PyExc_ValueError,
          absl::StrCat("the number of threads must be at least 1, not ", n));
  ChangeContext([&](const Context& context) {
    threads_that_were_set = n;
    return internal::Access::WithTuning(
        TbbContext(n).WithTarget(context.target()),
        internal::Access::TuningOf(context));
  });
  return nb::none();
}

nb::object Load(const Arguments& a) {
  static PythonFunction encode("os", "fsencode");
  const auto name = nb::cast<nb::bytes>(encode(a[0]));
  std::vector<std::string> warnings;
  absl::Status status;
  ChangeContext([&](const Context& context) {
    const absl::StatusOr<Context> loaded =
        LoadProfile(context, name.c_str(), &warnings);
    status = loaded.status();
    return loaded.value_or(context);
  });
  Check(status);
  for (const std::string& warning : warnings) {
    const auto warn = [&] {
      return PyErr_WarnFormat(PyExc_UserWarning, 1, "%s: %s", name.c_str(),
                              warning.c_str());
    };
    if (IntoPython(warn) != 0) throw nb::python_error();
  }
  return nb::none();
}

nb::object ReleaseSpares(const Arguments& /*none*/) {
  return nb::int_(ReleaseSpareMemory());
}

}  // namespace

Settings CurrentSettings() {
  const nb::ft_lock_guard lock(settings_mutex);
  return Current();
}

size_t ChosenThreads() {
  const size_t threads = threads_that_were_set;
  return threads != 0 ? threads : internal::ThisEnvironment().threads;
}

void BindSettings(nb::module_& m) {
  // A thread that a forked child lacks may have just been handed the mutex.
  pthread_atfork(nullptr, nullptr, [] { new (&settings_mutex) nb::ft_mutex; });
  Define<Targets>(
      m, "targets() -> list[str]",
      "The names of the SIMD targets that this CPU supports, the best first.");
  Define<GetTarget>(m, "get_target() -> str",
                    "The name of the SIMD target in use.");
  Define<SetTarget>(
      m, "set_target(name: str) -> None",
      "Runs later calls on one of targets(), named in any letter case.");
  Define<GetThreads>(
      m, "get_num_threads() -> int",
      "The most threads that a call uses. In a forked child it is 1.");
  Define<SetThreads>(m, "set_num_threads(n: int) -> None",
                     "Runs later calls on at most n threads, and on no more "
                     "CPUs than the process may use now.");
  Define<Load>(
      m, "load_profile(path: str | PathLike[str]) -> None",
      "Takes thresholds and a target from a profile that `pluck tune` "
      "wrote.\n\nWhat it must skip gives a UserWarning. No profile changes a "
      "result.");
  Define<ReleaseSpares>(m, "release_spare_memory() -> int",
                        "Frees the memory of large results that is kept for "
                        "reuse, and returns its bytes.");
}

}  // namespace pluck::python
