#include "pluck/dispatch/cpu_defaults.h"

#include <algorithm>
#include <array>
#include <cstdint>

namespace pluck::internal {
namespace {

constexpr int64_t kMiB = int64_t{1} << 20;
constexpr int64_t kNever = int64_t{1} << 60;

struct CpuKind {
  const char* name;
  Vendor vendor;
  int first_family;
  int last_family;
  std::array<int, 4> models;  // All, if there are none.
  // Changes what the sizes of the caches do not tell.
  void (*adjust)(const Machine& machine, Tuning& tuning);
};

// The first that matches is used.
constexpr CpuKind kKinds[] = {
    // Also Cascade Lake and Cooper Lake. Streaming gained on no output from 4
    // to 64 MB, and halved the speed of some.
    {"Intel Skylake server",
     Vendor::kIntel,
     6,
     6,
     {0x55},
     [](const Machine&, Tuning&) {}},

    // Ice Lake, Sapphire Rapids and Emerald Rapids. The last cache is shared
    // among dozens of cores, and is little faster than memory. One core can
    // count on a few times its own cache, and writes more than that faster by
    // streaming. Bags gain up to a quarter from prefetching in two steps, with
    // the second anywhere from 2 to 4 KiB ahead. Only Ice Lake was measured;
    // the others have the same kind of last cache.
    {"Intel Ice Lake to Emerald Rapids server",
     Vendor::kIntel,
     6,
     6,
     {0x6A, 0x6C, 0x8F, 0xCF},
     [](const Machine& machine, Tuning& tuning) {
       tuning.stream_min_bytes = 4 * machine.l2_bytes;
       tuning.bag_near_bytes = 3072;
     }},

    // Zen 3 to 5, of which Zen 3 and 5 were measured. The last cache is so near
    // that the core's own window of loads hides it, and prefetching from it
    // only adds instructions. Streaming pays once the output would fill much of
    // it. The string instructions that memcpy uses are no faster than vectors,
    // and at some alignments far slower.
    {"AMD Zen 3 to 5",
     Vendor::kAmd,
     0x19,
     0x1A,
     {},
     [](const Machine& machine, Tuning& tuning) {
       const int64_t last_cache = std::min(machine.last_cache_bytes, 32 * kMiB);
       tuning.prefetch_min_bytes = last_cache / 8;
       tuning.lookup_max_bytes = kNever;
       tuning.stream_min_bytes = last_cache / 2;
       tuning.memcpy_min_bytes = kNever;
       // Zen 5 follows a stream better than prefetches lead it.
       if (machine.family == 0x1A) tuning.prefetch_compress_bytes = 0;
     }},
};

// Plain stores and memcpy are what the peers use, so they cannot lose much.
constexpr CpuKind kUnknown = {
    "unknown", Vendor::kOther, 0, 0, {}, [](const Machine&, Tuning&) {}};

const CpuKind& KindOf(const Machine& machine) {
  for (const CpuKind& kind : kKinds) {
    const bool has_model = kind.models[0] == 0 ||
                           (machine.model != 0 &&
                            std::count(kind.models.begin(), kind.models.end(),
                                       machine.model) != 0);
    if (kind.vendor == machine.vendor && kind.first_family <= machine.family &&
        machine.family <= kind.last_family && has_model) {
      return kind;
    }
  }
  return kUnknown;
}

}  // namespace

const char* CpuKindOf(const Machine& machine) { return KindOf(machine).name; }

Tuning TuningFor(const Machine& machine) {
  Tuning tuning;
  tuning.prefetch_min_bytes = tuning.lookup_max_bytes = machine.l2_bytes;
  tuning.bag_prefetch_bytes = machine.l2_bytes;
  tuning.tile_bytes = machine.l2_bytes / 4;
  tuning.stream_min_bytes = kNever;
  KindOf(machine).adjust(machine, tuning);
  tuning.scatter_prefetch_bytes = tuning.scatter_split_bytes =
      tuning.prefetch_min_bytes;
  tuning.staged_stream_min_bytes = 4 * tuning.stream_min_bytes;
  return tuning;
}

}  // namespace pluck::internal
