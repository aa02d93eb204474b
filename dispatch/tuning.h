// The thresholds that choose among strategies. None can change a result.
// Internal: users see them only as the keys of a profile.

#ifndef PLUCK_DISPATCH_TUNING_H_
#define PLUCK_DISPATCH_TUNING_H_

#include <cstdint>

#include "absl/types/span.h"

namespace pluck::internal {

// The largest values of `block_rows` and `chunk_words`, which size arrays on
// the stack.
inline constexpr int64_t kMaxBlockRows = 512;
inline constexpr int64_t kMaxChunkWords = 256;

struct Tuning {
  // Threads are used from this much memory traffic on. Waking a sleeping worker
  // must cost a small part of the call.
  int64_t parallel_min_bytes = int64_t{1} << 20;

  // The least traffic that is worth a task.
  int64_t task_min_bytes = int64_t{128} << 10;

  // From this size on, an output is written past the caches. A smaller one is
  // likely to be there still when the next operator reads it.
  int64_t stream_min_bytes = 0;

  // Rows are prefetched from a source of this size on, which the caches near
  // the core cannot hold.
  int64_t prefetch_min_bytes = 0;

  // How far ahead: this many rows, or for wide rows about this many bytes.
  int64_t prefetch_rows = 64;
  int64_t prefetch_bytes = 4096;

  // Whether rows of 4 and 8 bytes use the gather instructions, which on many
  // CPUs are slower than plain loads.
  int64_t hardware_gather = 0;

  // A block of indices is applied to slabs of this total size before the next
  // block is, so that they stay in the cache between blocks.
  int64_t tile_bytes = 0;

  // Indices are checked this many at a time.
  int64_t block_rows = kMaxBlockRows;

  // Up to this many rows are copied with no planning, which would cost more.
  int64_t tiny_rows = 16;

  // Small slabs are permuted in registers from this many on, which repay the
  // making of the shuffle patterns.
  int64_t permute_min_slabs = 64;

  // A bitmap has a count for each chunk of this many 64-bit words.
  int64_t chunk_words = kMaxChunkWords;

  // Words that hold up to this many hits on average are decoded bit by bit, and
  // denser ones by a table. Compress likewise picks narrow rows singly.
  int64_t sparse_word_bits = 4;

  // Whether words are decoded by compressing bytes, on targets that can in one
  // instruction.
  int64_t compress_decoder = 1;
};

// From this machine's cache sizes.
const Tuning& DefaultTuning();

struct TuningKey {
  const char* name;
  int64_t Tuning::*field;
  int64_t least;
  int64_t most;
};

// Every field, with the values that the kernels accept.
absl::Span<const TuningKey> TuningKeys();

}  // namespace pluck::internal

#endif  // PLUCK_DISPATCH_TUNING_H_
