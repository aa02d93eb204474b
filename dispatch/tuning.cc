#include "pluck/dispatch/tuning.h"

#include <algorithm>

#include "pluck/dispatch/machine.h"

namespace pluck::internal {
namespace {

Tuning FromCaches(const Machine& machine) {
  // A server's huge last cache is shared among dozens of cores. One of them can
  // count on a few times its own cache, and writes more than that faster by
  // streaming.
  constexpr int64_t kLargestUsefulCache = int64_t{32} << 20;
  Tuning tuning;
  tuning.stream_min_bytes = machine.last_cache_bytes > kLargestUsefulCache
                                ? 4 * machine.l2_bytes
                                : machine.last_cache_bytes / 2;
  tuning.prefetch_min_bytes = machine.l2_bytes;
  tuning.tile_bytes = machine.l2_bytes / 4;
  return tuning;
}

}  // namespace

const Tuning& DefaultTuning() {
  static const Tuning tuning = FromCaches(ThisMachine());
  return tuning;
}

// Stored profiles depend on these: a key may be retired, but its range may only
// widen and its name is never used for something else.
absl::Span<const TuningKey> TuningKeys() {
  constexpr int64_t kAny = int64_t{1} << 60;
  static constexpr TuningKey kKeys[] = {
      {"parallel_min_bytes", &Tuning::parallel_min_bytes, 0, kAny},
      {"task_min_bytes", &Tuning::task_min_bytes, 1, kAny},
      {"stream_min_bytes", &Tuning::stream_min_bytes, 0, kAny},
      {"prefetch_min_bytes", &Tuning::prefetch_min_bytes, 0, kAny},
      {"prefetch_rows", &Tuning::prefetch_rows, 0, 256},
      {"prefetch_bytes", &Tuning::prefetch_bytes, 0, 1 << 20},
      {"hardware_gather", &Tuning::hardware_gather, 0, 1},
      {"tile_bytes", &Tuning::tile_bytes, 1, kAny},
      {"block_rows", &Tuning::block_rows, 1, kMaxBlockRows},
      {"tiny_rows", &Tuning::tiny_rows, 0, 1024},
      {"permute_min_slabs", &Tuning::permute_min_slabs, 1, kAny},
      {"chunk_words", &Tuning::chunk_words, 1, kMaxChunkWords},
      {"sparse_word_bits", &Tuning::sparse_word_bits, 0, 64},
      {"compress_decoder", &Tuning::compress_decoder, 0, 1},
  };
  return kKeys;
}

}  // namespace pluck::internal
