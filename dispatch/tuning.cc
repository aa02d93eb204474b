#include "pluck/dispatch/tuning.h"

#include <algorithm>
#include <iterator>

#include "pluck/base/once.h"
#include "pluck/dispatch/cpu_defaults.h"

namespace pluck::internal {

const Tuning& DefaultTuning() {
  return Once([] { return TuningFor(ThisMachine()); });
}

// Stored profiles depend on these: a key may be retired, but its range may only
// widen and its name is never used for something else.
absl::Span<const TuningKey> TuningKeys() {
  constexpr int64_t kAny = int64_t{1} << 60;
  constexpr int64_t kFarthest = int64_t{1} << 20;
#define PLUCK_KEY(name, least, most) \
  { #name, &Tuning::name, least, most, true }
#define PLUCK_TEST_KEY(name, least, most) \
  { #name, &Tuning::name, least, most, false }
  static constexpr TuningKey kKeys[] = {
      PLUCK_KEY(parallel_min_bytes, 0, kAny),
      PLUCK_TEST_KEY(task_min_bytes, 1, kAny),
      PLUCK_TEST_KEY(tasks_per_thread, 1, 1024),
      PLUCK_KEY(stream_min_bytes, 0, kAny),
      PLUCK_KEY(staged_stream_min_bytes, 0, 4 * kAny),
      PLUCK_TEST_KEY(stream_min_coordinates, 0, kAny),
      PLUCK_KEY(memcpy_min_bytes, 0, kAny),
      PLUCK_KEY(prefetch_min_bytes, 0, kAny),
      PLUCK_KEY(prefetch_rows, 0, kMaxPrefetchRows),
      PLUCK_KEY(prefetch_bytes, 0, kFarthest),
      PLUCK_KEY(prefetch_max_row_bytes, 0, kAny),
      PLUCK_KEY(prefetch_slow_ns, 0, kFarthest),
      PLUCK_KEY(prefetch_slab_bytes, 0, kFarthest),
      PLUCK_KEY(prefetch_scan_bytes, 0, kFarthest),
      PLUCK_TEST_KEY(prefetch_lookup_bytes, 0, kFarthest),
      PLUCK_KEY(prefetch_compress_bytes, 0, kFarthest),
      PLUCK_TEST_KEY(tiny_rows, 0, 1024),
      PLUCK_TEST_KEY(tiny_bytes, 0, kFarthest),
      PLUCK_TEST_KEY(block_rows, 1, kMaxBlockRows),
      PLUCK_KEY(tile_bytes, 1, kAny),
      PLUCK_TEST_KEY(lookup_min_picks, 1, kAny),
      PLUCK_KEY(lookup_max_bytes, 0, kAny),
      PLUCK_TEST_KEY(shared_block_slabs, 1, kAny),
      PLUCK_TEST_KEY(few_pieces, 0, kMaxFewPieces),
      PLUCK_TEST_KEY(merge_rows, 0, 1),
      PLUCK_TEST_KEY(permute_min_slabs, 1, kAny),
      PLUCK_TEST_KEY(permute_max_slab_bytes, 0, kAny),
      PLUCK_TEST_KEY(register_parts, 0, 16),
      PLUCK_TEST_KEY(vector_line_bytes, 0, kAny),
      PLUCK_TEST_KEY(transpose_min_elements, 0, kAny),
      PLUCK_TEST_KEY(transpose_min_bits, 0, kAny),
      PLUCK_TEST_KEY(dense_min_percent, 0, kFarthest),
      PLUCK_TEST_KEY(dense_scratch_bytes, 0, kAny),
      PLUCK_TEST_KEY(chunk_words, 1, kMaxChunkWords),
      PLUCK_TEST_KEY(count_line_bytes, 0, kAny),
      PLUCK_TEST_KEY(tiny_hits, 0, kAny),
      PLUCK_KEY(sparse_word_bits, 0, 64),
      PLUCK_KEY(compress_decoder, 0, 1),
      PLUCK_KEY(dense_word_bits, 0, 65),
      PLUCK_KEY(scatter_prefetch_bytes, 0, kAny),
      PLUCK_KEY(scatter_split_bytes, 0, kAny),
      PLUCK_TEST_KEY(scatter_column_bytes, 1, kAny),
      PLUCK_TEST_KEY(expand_word_bits, 0, 1024),
      PLUCK_KEY(bag_prefetch_bytes, 0, kAny),
      PLUCK_KEY(bag_near_bytes, 0, kFarthest),
      PLUCK_TEST_KEY(direct_bags, 0, 1),
      PLUCK_TEST_KEY(bag_column_bytes, 1, kAny),
      PLUCK_TEST_KEY(unique_bitmap_bits, 0, 256),
      PLUCK_TEST_KEY(unique_probes, 1, 256),
      PLUCK_TEST_KEY(unique_bucket_keys, 1, kFarthest),
  };
#undef PLUCK_KEY
#undef PLUCK_TEST_KEY
  static_assert(std::size(kKeys) * sizeof(int64_t) == sizeof(Tuning),
                "every field needs a key");
  return kKeys;
}

const TuningKey& KeyOf(TuningField field) {
  const absl::Span<const TuningKey> keys = TuningKeys();
  return *std::find_if(keys.begin(), keys.end(), [&](const TuningKey& key) {
    return key.field == field;
  });
}

}  // namespace pluck::internal
