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
  std::array<int, 8> models;  // All, if there are none.
  // Changes what the sizes of the caches do not tell.
  void (*adjust)(const Machine& machine, Tuning& tuning);
};

// From Zen 3 on, the last cache is so near that the core's own window of loads
// hides it, and prefetching from it only adds instructions. Eight cores share
// it, so streaming pays once a call would fill a little over half, for narrow
// rows too.
void AdjustForLaterZen(const Machine& machine, Tuning& tuning) {
  const int64_t last_cache = std::min(machine.last_cache_bytes, 32 * kMiB);
  tuning.prefetch_min_bytes = last_cache / 8;
  tuning.lookup_max_bytes = kNever;
  tuning.stream_min_bytes = tuning.staged_stream_min_bytes =
      last_cache / 16 * 9;
}

// The first that matches is used.
constexpr CpuKind kKinds[] = {
    // Also Cascade Lake and Cooper Lake. Streaming gained on no output from 4
    // to 64 MB, and halved the speed of some.
    {"Intel Skylake server",
     Vendor::kIntel,
     6,
     6,
     {0x55},
     [](const Machine&, Tuning& tuning) {
       tuning.stream_min_bytes = tuning.staged_stream_min_bytes = kNever;
     }},

    // Ice Lake, Sapphire, Emerald and Granite Rapids, Sierra Forest and
    // Clearwater Forest. The last cache is shared among dozens of cores, and is
    // little faster than memory. One core can count on a few times its own
    // cache, and writes more than that faster by streaming. Only Ice Lake was
    // measured; the others have the same kind of last cache.
    {"Intel server from Ice Lake on",
     Vendor::kIntel,
     6,
     6,
     {0x6A, 0x6C, 0x8F, 0xCF, 0xAD, 0xAE, 0xAF, 0xDD},
     [](const Machine& machine, Tuning& tuning) {
       tuning.stream_min_bytes = 6 * machine.l2_bytes;
       tuning.staged_stream_min_bytes = 4 * tuning.stream_min_bytes;
     }},

    // Zen 2 was measured. Four cores share each last cache. Streaming gains up
    // to 1.8 times once a call would fill most of it, and halves the speed of a
    // call that fits. memcpy is no faster than vectors, and cannot prefetch.
    {"AMD Zen and Zen 2",
     Vendor::kAmd,
     0x17,
     0x18,
     {},
     [](const Machine& machine, Tuning& tuning) {
       tuning.lookup_max_bytes = tuning.memcpy_min_bytes = kNever;
       tuning.stream_min_bytes = machine.last_cache_bytes / 16 * 13;
       tuning.staged_stream_min_bytes = machine.last_cache_bytes;
     }},

    // Zen 3 was measured. The string instructions that memcpy uses are no
    // faster than vectors, and at some alignments far slower.
    {"AMD Zen 3 and 4",
     Vendor::kAmd,
     0x19,
     0x19,
     {},
     [](const Machine& machine, Tuning& tuning) {
       AdjustForLaterZen(machine, tuning);
       tuning.memcpy_min_bytes = kNever;
     }},

    // Zen 5 was measured. memcpy copies rows from 3 KB on up to 1.3 times as
    // fast as vectors. The core takes a narrow row in about half the time of
    // older ones, so prefetches must run more rows ahead. It follows a stream
    // better than prefetches lead it.
    {"AMD Zen 5 and later",
     Vendor::kAmd,
     0x1A,
     0xFF,
     {},
     [](const Machine& machine, Tuning& tuning) {
       AdjustForLaterZen(machine, tuning);
       tuning.memcpy_min_bytes = 3072;
       tuning.prefetch_rows *= 2;
       tuning.bag_near_bytes *= 2;
       tuning.prefetch_slow_ns /= 2;
       tuning.prefetch_compress_bytes = 0;
     }},
};

// Desktop Intel, Arm and all others, none of which was measured. A call that
// is larger than the last cache cannot leave its output there. Streaming then
// spares it from reading each line of the output first, which is also why
// memcpy streams large copies. Some systems report no shared cache, so that
// counts as 8 MiB or more. Arm's cores see a stream of stores for themselves,
// and have less to gain from the second copy that narrow rows need.
constexpr CpuKind kOther = {
    "other",
    Vendor::kOther,
    0,
    0,
    {},
    [](const Machine& machine, Tuning& tuning) {
      tuning.stream_min_bytes = std::max(machine.last_cache_bytes, 8 * kMiB);
      tuning.staged_stream_min_bytes = 4 * tuning.stream_min_bytes;
    }};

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
  return kOther;
}

}  // namespace

const char* CpuKindOf(const Machine& machine) { return KindOf(machine).name; }

Tuning TuningFor(const Machine& machine) {
  Tuning tuning;
  tuning.prefetch_min_bytes = tuning.lookup_max_bytes = machine.l2_bytes;
  tuning.bag_prefetch_bytes = machine.l2_bytes;
  tuning.tile_bytes = machine.l2_bytes / 4;
  KindOf(machine).adjust(machine, tuning);
  tuning.scatter_prefetch_bytes = tuning.scatter_split_bytes =
      tuning.prefetch_min_bytes;
  return tuning;
}

}  // namespace pluck::internal
