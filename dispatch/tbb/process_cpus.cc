#include "pluck/dispatch/tbb/process_cpus.h"

#include <dlfcn.h>
#include <link.h>

#include <algorithm>
#include <cstdlib>
#include <iterator>
#include <string>
#include <vector>

#include "absl/strings/match.h"

namespace pluck::internal {
namespace {

bool AsksOpenMpToPin() {
  constexpr const char* kVariables[] = {"OMP_PROC_BIND", "OMP_PLACES",
                                        "GOMP_CPU_AFFINITY", "KMP_AFFINITY"};
  return std::any_of(
      std::begin(kVariables), std::end(kVariables),
      [](const char* name) { return std::getenv(name) != nullptr; });
}

// The paths of GNU's, LLVM's and Intel's runtimes, if they are loaded. Wheels
// carry copies under names such as libgomp-a34b3233.so.1.
std::vector<std::string> OpenMpRuntimes() {
  std::vector<std::string> paths;
  dl_iterate_phdr(
      [](dl_phdr_info* library, size_t /*size*/, void* found) {
        for (const char* name : {"/libgomp", "/libomp", "/libiomp"}) {
          if (absl::StrContains(library->dlpi_name, name))
            static_cast<decltype(paths)*>(found)->emplace_back(
                library->dlpi_name);
        }
        return 0;
      },
      &paths);
  return paths;
}

// None if the runtime binds no threads.
std::vector<CpuSet> PlacesOf(void* runtime) {
  const auto binding =
      reinterpret_cast<int (*)()>(dlsym(runtime, "omp_get_proc_bind"));
  const auto count_places =
      reinterpret_cast<int (*)()>(dlsym(runtime, "omp_get_num_places"));
  const auto count_cpus =
      reinterpret_cast<int (*)(int)>(dlsym(runtime, "omp_get_place_num_procs"));
  const auto list_cpus = reinterpret_cast<void (*)(int, int*)>(
      dlsym(runtime, "omp_get_place_proc_ids"));
  if (binding == nullptr || count_places == nullptr || count_cpus == nullptr ||
      list_cpus == nullptr || binding() == 0) {
    return {};
  }
  std::vector<CpuSet> places(count_places());
  for (int place = 0; place < static_cast<int>(places.size()); ++place) {
    std::vector<int> cpus(count_cpus(place));
    list_cpus(place, cpus.data());
    for (const size_t cpu : cpus) {
      if (cpu < places[place].size()) places[place][cpu] = true;
    }
  }
  return places;
}

}  // namespace

CpuSet ProcessCpus() {
  const CpuSet mask = AffinityMask();
  CpuSet cpus = mask;
  if (!AsksOpenMpToPin()) return cpus;
  for (const std::string& path : OpenMpRuntimes()) {
    void* const runtime = dlopen(path.c_str(), RTLD_LAZY | RTLD_NOLOAD);
    if (runtime == nullptr) continue;
    const std::vector<CpuSet> places = PlacesOf(runtime);
    dlclose(runtime);
    if (std::find(places.begin(), places.end(), mask) == places.end()) continue;
    for (const CpuSet& place : places) cpus |= place;
  }
  return cpus;
}

}  // namespace pluck::internal
