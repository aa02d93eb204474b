#include "pluck/python/native/settings.h"

#include <vector>

#include "absl/strings/str_cat.h"
#include "nanobind/stl/string.h"
#include "pluck/dispatch/access.h"
#include "pluck/dispatch/profile.h"
#include "pluck/dispatch/tbb_context.h"

namespace pluck::python {
namespace {

Settings Holding(const Context& context) {
  const auto* const held = new Context(context);
  return {nb::capsule(
              held, [](void* p) noexcept { delete static_cast<Context*>(p); }),
          held};
}

Settings& Current() {
  static Settings& settings = *new Settings(Holding(TbbContext(0)));
  return settings;
}

const Context& CurrentContext() { return *Current().context; }

nb::typed<nb::list, nb::str> Targets() {
  nb::list names;
  for (const Target target : Target::Supported()) names.append(target.name());
  return names;
}

void SetTarget(const std::string& name) {
  Current() =
      Holding(CurrentContext().WithTarget(Checked(Target::FromName(name))));
}

void SetThreads(int64_t n) {
  if (n < 1)
    Raise(PyExc_ValueError,
          absl::StrCat("the number of threads must be at least 1, not ", n));
  const Context& context = CurrentContext();
  Current() = Holding(
      internal::Access::WithTuning(TbbContext(n).WithTarget(context.target()),
                                   internal::Access::TuningOf(context)));
}

void Load(nb::handle path) {
  const auto name =
      nb::cast<nb::bytes>(nb::module_::import_("os").attr("fsencode")(path));
  std::vector<std::string> warnings;
  Current() =
      Holding(Checked(LoadProfile(CurrentContext(), name.c_str(), &warnings)));
  for (const std::string& warning : warnings) {
    if (PyErr_WarnFormat(PyExc_UserWarning, 1, "%s: %s", name.c_str(),
                         warning.c_str()) != 0)
      throw nb::python_error();
  }
}

}  // namespace

const Settings& CurrentSettings() { return Current(); }

void BindSettings(nb::module_& m) {
  m.def(
      "targets", Targets,
      "The names of the SIMD targets that this CPU supports, the best first.");
  m.def(
      "get_target", [] { return CurrentContext().target().name(); },
      "The name of the SIMD target in use.");
  m.def("set_target", SetTarget, nb::arg("name"),
        "Runs later calls on one of targets(), named in any letter case.");
  m.def(
      "get_num_threads", [] { return CurrentContext().Concurrency(); },
      "The most threads that a call uses. In a forked child it is 1.");
  m.def("set_num_threads", SetThreads, nb::arg("n"),
        "Runs later calls on at most n threads, and on no more than the "
        "process may use.");
  m.def("load_profile", Load, nb::arg("path"),
        "Takes thresholds and a target from a profile that `pluck tune` "
        "wrote.\n\nWhat it must skip gives a UserWarning. No profile changes a "
        "result.");
}

}  // namespace pluck::python
