// The thresholds that planners choose strategies by: one for each decision.
// None can change a result. Internal: users see them as the keys of a profile.

#ifndef PLUCK_DISPATCH_TUNING_H_
#define PLUCK_DISPATCH_TUNING_H_

#include <cstdint>

#include "absl/types/span.h"

namespace pluck::internal {

// The largest values of `block_rows`, `prefetch_rows`, `few_pieces` and
// `chunk_words`. Arrays on the stack are sized by them.
inline constexpr int64_t kMaxBlockRows = 512;
inline constexpr int64_t kMaxPrefetchRows = 256;
inline constexpr int64_t kMaxFewPieces = 256;
inline constexpr int64_t kMaxChunkWords = 256;

// The values here suit a core with 1 MiB of L2; DefaultTuning() adjusts them to
// the machine. docs/architecture.md defines slab, row, pick, block and chunk.
struct Tuning {
  // Threads.

  // Threads are used from this much memory traffic on. Waking a sleeping worker
  // must cost a small part of the call.
  int64_t parallel_min_bytes = int64_t{512} << 10;

  // The least traffic that is worth a task.
  int64_t task_min_bytes = int64_t{128} << 10;

  // Several, so that a thread that starts late or runs slowly delays little.
  int64_t tasks_per_thread = 8;

  // Stores.

  // From this size on, an output is written past the caches. A smaller one is
  // likely to be there still when the next operator reads it. A gather adds
  // the bytes that it reads, since those need room in the cache too.
  int64_t stream_min_bytes = int64_t{16} << 20;

  // The same for an output of narrow rows, which must first be put together in
  // a buffer. Only a larger output repays that second copy.
  int64_t staged_stream_min_bytes = int64_t{64} << 20;

  // Fewer consecutive coordinates than this are stored plainly even in a large
  // output: they are mostly partial cache lines, which stream badly.
  int64_t stream_min_coordinates = 128;

  // Rows of this size or more are copied by memcpy, whose string instructions
  // write whole cache lines without reading them first.
  int64_t memcpy_min_bytes = 2048;

  // Prefetching.

  // Inputs of this size or more are prefetched: the caches near the core cannot
  // hold them.
  int64_t prefetch_min_bytes = int64_t{1} << 20;

  // Picked rows are prefetched this many rows ahead, to keep as many reads of
  // memory in flight as the core can wait for.
  int64_t prefetch_rows = 64;

  // Wide rows are prefetched only this many bytes ahead, which is as many
  // reads.
  int64_t prefetch_bytes = 4096;

  // Longer rows are not prefetched, nor are any that memcpy copies: the
  // hardware follows them by itself.
  int64_t prefetch_max_row_bytes = 16384;

  // Where it may matter, a call times this many narrow rows without
  // prefetching. It prefetches the next ones if those take `prefetch_slow_ns`,
  // which is longer than from any cache near the core. 0 means always.
  static constexpr int64_t kSampleRows = 128;
  int64_t prefetch_slow_ns = 400;

  // Slabs that are read in order are prefetched at least this far ahead, since
  // the next small slab is too near to hide the wait for memory.
  int64_t prefetch_slab_bytes = 4096;

  // A scan prefetches this far ahead, across the ends of pages, where the
  // hardware stops.
  int64_t prefetch_scan_bytes = 4096;

  // A direct lookup prefetches its indices and output this far ahead, likewise.
  int64_t prefetch_lookup_bytes = 2048;

  // So does a Compress that loads whole vectors.
  int64_t prefetch_compress_bytes = 2048;

  // Copying rows.

  // A call on plain tensors with less traffic than this is not
  // planned, since its plan would be no faster until it used threads.
  int64_t tiny_bytes = int64_t{512} << 10;

  // If its slabs share their indices, it is planned from this many rows on: a
  // plan can then read the indices once for many slabs.
  int64_t tiny_rows = 768;

  // Indices are checked this many at a time: enough to repay the calls, and few
  // enough that their offsets stay in the first cache.
  int64_t block_rows = kMaxBlockRows;

  // A block of indices is applied to slabs of this total size before the next
  // block is, so that they stay in the cache between blocks.
  int64_t tile_bytes = int64_t{256} << 10;

  // Narrow rows are looked up with no block of offsets if this many consecutive
  // picks share a table. Fewer do not repay a call of their own.
  int64_t lookup_min_picks = 64;

  // The lookups for a base at each pick, and for indices outside the axis,
  // cannot prefetch. They serve rows of up to 8 bytes in data below this size
  // even so, because the core itself keeps enough loads in flight.
  int64_t lookup_max_bytes = int64_t{1} << 20;

  // From this many slabs in a tile on, they share a block of offsets. For fewer
  // it is cheaper to look each index up again.
  int64_t shared_block_slabs = 4;

  // Strided rows of up to this many contiguous pieces are copied several at a
  // time. Longer ones repay a call of the loop each.
  int64_t few_pieces = 48;

  // Whether consecutive rows of under 32 bytes become one copy. It costs other
  // rows one comparison in 16.
  int64_t merge_rows = 1;

  // Small slabs are shuffled in registers from this many on, which repay the
  // making of the shuffle patterns.
  int64_t permute_min_slabs = 64;

  // Larger slabs are not shuffled: they gain more from prefetching.
  int64_t permute_max_slab_bytes = 128;

  // A table is held in registers if its 16-byte parts, times the bytes in a
  // row, are at most this many. Each part costs a shuffle and a blend for each
  // vector.
  int64_t register_parts = 16;

  // Strided data.

  // A reversed, stepped or broadcast line of this size or more is copied by
  // vectors. A shorter one does not fill one.
  int64_t vector_line_bytes = 17;

  // A transposed matrix of this many elements or more is copied in tiles, which
  // must repay a call of their loop.
  int64_t transpose_min_elements = 64;

  // A transposed input is scanned in the order of memory, and its bits
  // transposed, if that fills this many of the 4096 bits in each tile, whose
  // cost is fixed.
  int64_t transpose_min_bits = 384;

  // Data with narrow pieces is made contiguous first if the output is this many
  // percent of its size or more, since each element is then read several times.
  int64_t dense_min_percent = 150;

  // That copy goes to scratch if the call allocates anyway and the data is at
  // most this large, so that a call never needs much more memory than its
  // result.
  int64_t dense_scratch_bytes = int64_t{32} << 20;

  // Bitmaps.

  // A bitmap has a count for each chunk of this many 64-bit words. Tasks start
  // at chunks, and longer chunks leave less to the serial sum of the counts.
  int64_t chunk_words = kMaxChunkWords;

  // Contiguous lines of this size or more are counted where they lie. The end
  // of each is copied even so, which costs as much as copying a shorter line
  // whole.
  int64_t count_line_bytes = 1024;

  // Up to this many hits and words together, positions are stored one by one,
  // which costs less than setting up the lists that vectors work on.
  int64_t tiny_hits = 80;

  // Words that hold up to this many hits on average are decoded bit by bit,
  // whose cost follows the hits. Denser ones are decoded at a fixed cost.
  int64_t sparse_word_bits = 4;

  // Whether words are decoded by compressing vectors, on targets that can do so
  // in one instruction.
  int64_t compress_decoder = 1;

  // From this many hits in 64 on, Compress loads whole vectors of narrow rows
  // and drops the others. With fewer, it is cheaper to pick each row.
  int64_t dense_word_bits = 4;

  // Scatters.

  // A destination of this size or more is prefetched.
  int64_t scatter_prefetch_bytes = int64_t{1} << 20;

  // Each update of a table of this size or more waits for memory, so fewer
  // threads repay sorting the updates among them. Two threads need a table
  // several times as large.
  int64_t scatter_split_bytes = int64_t{1} << 20;

  // Tasks share the columns of each row if each gets this many bytes of it.
  // Within a page, the hardware would prefetch another task's columns.
  int64_t scatter_column_bytes = 4096;

  // From this many hits in 64 on, MaskedScatter works through the mask's words,
  // with no list of offsets. That is for rows of 4 bytes, and in proportion for
  // others.
  int64_t expand_word_bits = 6;

  // Bags and quantised tables.

  // The rows of a table of this size or more are prefetched.
  int64_t bag_prefetch_bytes = int64_t{1} << 20;

  // Unless this is 0, a bag's rows are prefetched in two steps. The first line
  // of a strip goes to L2 at the usual distance, which starts the translation
  // of its address early. The whole strip goes to L1 about this many bytes
  // ahead, so that it ties up L1's few buffers for less long. On Ice Lake and
  // Zen 2, that gains up to a quarter.
  int64_t bag_near_bytes = 3072;

  // Whether the loops read plain indices and offsets where they are. If not,
  // those are first resolved a block at a time.
  int64_t direct_bags = 1;

  // With fewer bags than threads, tasks share the columns of each row if each
  // gets this many bytes of it.
  int64_t bag_column_bytes = 256;

  // Unique.

  // Keys are numbered by a bitmap if their range has at most this many values
  // for each element. The bitmap then takes up to 32 bytes an element.
  int64_t unique_bitmap_bits = 128;

  // If a key finds no slot of the hash table within this many of its own, the
  // keys are sorted instead. Random keys almost never go so far.
  int64_t unique_probes = 128;

  // Keys are sorted in buckets of about this many, which a cache near the core
  // can hold.
  int64_t unique_bucket_keys = 4096;
};

// For this machine.
const Tuning& DefaultTuning();

using TuningField = int64_t Tuning::*;

struct TuningKey {
  const char* name;
  TuningField field;
  int64_t least;
  int64_t most;
  // Whether the manual and `pluck info` list it. The others do not depend on
  // the CPU, and are set by tests so that small inputs reach every strategy.
  bool is_listed;
};

// Every field, with the values that the kernels accept.
absl::Span<const TuningKey> TuningKeys();

const TuningKey& KeyOf(TuningField field);

}  // namespace pluck::internal

#endif  // PLUCK_DISPATCH_TUNING_H_
