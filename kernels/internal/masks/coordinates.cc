#include "pluck/kernels/internal/masks/coordinates.h"

#include <algorithm>
#include <cstring>

#include "absl/numeric/bits.h"
#include "pluck/base/precondition.h"
#include "pluck/dispatch/tasks.h"
#include "pluck/kernels/internal/layout/stack_array.h"
#include "pluck/kernels/internal/masks/tiny_mask.h"

namespace pluck::internal {
namespace {

// Hits are listed this many at a time, so that the lists stay in the L1 cache.
constexpr int64_t kBatch = 4096;

// kSpill, counted in 16-bit numbers.
constexpr int64_t kSpare = kSpill / sizeof(uint16_t);

// Lists start at multiples of this many numbers, which make a cache line.
constexpr int64_t kListAlignment = kCacheLine / sizeof(uint16_t);

static_assert(kMaxRank <= kMaxWideningPeriod);
static_assert(kListAlignment <= kSpare);

constexpr uint16_t kZeros[kBatch + kSpare] = {};

// Writes the coordinates of a bitmap's hits. All tasks share one writer.
class CoordinateWriter {
 public:
  CoordinateWriter(const DecodeLoops& loops, const CoordinatePlan& plan,
                   const Bitmap& bitmap, const TensorShape& shape, void* out)
      : loops_(loops),
        plan_(plan),
        bitmap_(bitmap),
        shape_(shape),
        by_hit_(plan.order == CoordinateOrder::kByHit),
        out_(static_cast<uint8_t*>(out)) {}

  void WriteChunk(int64_t chunk) const {
    int64_t hit = bitmap_.hits_before[chunk];
    const int64_t last = std::min(plan_.hits, bitmap_.hits_before[chunk + 1]);
    const int64_t end = bitmap_.FirstWord(chunk + 1);
    const bool fits = bitmap_.HitsIn(chunk) <= kBatch;
    PLUCK_STACK_ARRAY(uint16_t, positions,
                      std::min(kBatch, bitmap_.HitsIn(chunk)));
    for (int64_t word = bitmap_.FirstWord(chunk); hit < last;) {
      const int64_t words =
          fits ? end - word : std::min(kBatch / 64, end - word);
      const int64_t found =
          Decode(loops_, plan_.decode, bitmap_, chunk, word, words, positions);
      WritePositions(word * 64, positions, std::min(found, last - hit), hit);
      hit += found;
      word += words;
    }
  }

  // Gives every coordinate of the hits [begin, end) the value `fill`.
  void Fill(int64_t begin, int64_t end, int64_t fill) const {
    for (int64_t hit = begin; hit < end; hit += kBatch) {
      const int64_t count = std::min(kBatch, end - hit);
      for (int64_t k = 0; k < plan_.rank; ++k) {
        Widen(
            kZeros, count, &fill, 1,
            by_hit_ ? hit * plan_.rank + k * count : k * plan_.capacity + hit);
      }
    }
  }

 private:
  // Writes the hits from number `hit` on, which are at base + positions[i]. A
  // batch ends where a long dimension starts again, or where its tuples would
  // exceed kBatch coordinates.
  void WritePositions(int64_t base, const uint16_t* positions, int64_t count,
                      int64_t hit) const {
    if (plan_.order == CoordinateOrder::kPositions) {
      return Widen(positions, count, &base, 1, hit);
    }
    const int64_t most = by_hit_ ? kBatch / plan_.rank / 16 * 16 : kBatch;
    const int64_t period = plan_.cut_every;
    for (const uint16_t* const end = positions + count; positions < end;
         positions += count, hit += count) {
      count = std::min(most, end - positions);
      if (period != 0) {
        const int64_t first = base + positions[0];
        const int64_t cut = first - first % period + period - base;
        count = std::lower_bound(positions, positions + count, cut) - positions;
      }
      WriteBatch(base, positions, count, hit);
    }
  }

  // Writes each coordinate as a 16-bit number from a list, plus a constant. It
  // goes from the last dimension to the first, and divides only while the batch
  // runs over the end of a dimension. For shape {5,4,10} and hits at 57, 59 and
  // 62, the first of which is at (1,1,7):
  //
  // Dimension 2: the steps 0 2 5 from 7 pass 10, so 7 9 12 are divided by it.
  //   The list is the remainders 7 9 2, and the constant 0.
  // Dimension 1: the quotients 0 0 1 from 1 stay below 4.
  //   They are the list, and the constant is 1.
  // Dimension 0: no steps are left. The list is 0 0 0, and the constant 1.
  void WriteBatch(int64_t base, const uint16_t* positions, int64_t count,
                  int64_t hit) const {
    PLUCK_PRECONDITION(count > 0 &&
                       count * (by_hit_ ? plan_.rank : 1) <= kBatch);
    const int64_t list_room = DivideUp(count, kListAlignment) * kListAlignment;
    PLUCK_STACK_ARRAY(uint16_t, quotients, list_room);
    // Tuples need the remainders of every dimension at once.
    PLUCK_STACK_ARRAY(uint16_t, remainders,
                      list_room * (by_hit_ ? plan_.rank : 1));
    const uint16_t* lists[kMaxRank];
    int64_t constants[kMaxRank];
    uint16_t* unused = remainders;
    // Along the current dimension, hit i is steps[i] - origin past the first
    // hit, and the last hit is `span` past the first.
    const uint16_t* steps = positions;
    int64_t origin = positions[0];
    int64_t span = positions[count - 1] - origin;
    int64_t first = base + origin;
    for (int64_t k = plan_.rank - 1; k >= 0; --k) {
      const int64_t dim = shape_[k];
      const int64_t coordinate = k == 0 ? first : first % dim;
      first = k == 0 ? 0 : first / dim;
      if (span == 0 || dim == 1) {
        lists[k] = kZeros;
        constants[k] = coordinate;
      } else if (coordinate + span < dim) {
        lists[k] = steps;
        constants[k] = coordinate - origin;
        span = 0;
      } else {
        loops_.divide(steps, count, static_cast<uint16_t>(coordinate - origin),
                      static_cast<uint16_t>(dim), quotients, unused);
        lists[k] = unused;
        constants[k] = 0;
        if (by_hit_) unused += list_room;
        steps = quotients;
        origin = 0;
        span = (coordinate + span) / dim;
      }
      if (!by_hit_) {
        Widen(lists[k], count, &constants[k], 1, k * plan_.capacity + hit);
      }
    }
    if (by_hit_) WriteTuples(lists, constants, count, hit);
  }

  void WriteTuples(const uint16_t* const* lists, const int64_t* constants,
                   int64_t count, int64_t hit) const {
    const int64_t rank = plan_.rank;
    PLUCK_STACK_ARRAY(uint16_t, tuples, count * rank + 3 * kSpare);
    loops_.interleave[std::min<int64_t>(rank, 5) - 2](lists, rank, count,
                                                      tuples);
    Widen(tuples, count * rank, constants, rank, hit * rank);
  }

  // Writes `count` coordinates, from number `at` of the output on.
  void Widen(const uint16_t* list, int64_t count, const int64_t* constants,
             int64_t period, int64_t at) const {
    const bool streams = plan_.stores == StoreMode::kStreamed &&
                         count >= plan_.stream_min_coordinates;
    loops_.widen[plan_.width == 8][period > 1][streams](
        {list, static_cast<size_t>(count), constants,
         static_cast<size_t>(period), out_ + at * plan_.width});
  }

  const DecodeLoops& loops_;
  const CoordinatePlan& plan_;
  const Bitmap& bitmap_;
  const TensorShape& shape_;
  const bool by_hit_;
  uint8_t* const out_;
};

template <typename Coordinate>
void WritePositionsAs(const uint64_t* words, int64_t size, uint8_t* out) {
  ForEachHit(words, size, [&](int64_t hit) {
    const auto position = static_cast<Coordinate>(hit);
    std::memcpy(out, &position, sizeof(position));
    out += sizeof(position);
  });
}

}  // namespace

void WriteFewPositions(const uint64_t* words, int64_t size, int64_t width,
                       void* out) {
  auto* const bytes = static_cast<uint8_t*>(out);
  width == 8 ? WritePositionsAs<int64_t>(words, size, bytes)
             : WritePositionsAs<int32_t>(words, size, bytes);
}

void RunCoordinates(const Context& context, const CoordinatePlan& plan,
                    const Bitmap& bitmap, const TensorShape& shape,
                    int64_t fill, void* out) {
  if (plan.order == CoordinateOrder::kFewPositions)
    return WriteFewPositions(bitmap.words, bitmap.size, plan.width, out);
  const CopyLoops& copy_loops = GetCopyLoops(TargetOf(context));
  const CoordinateWriter writer(GetDecodeLoops(TargetOf(context)), plan, bitmap,
                                shape, out);
  ForEachChunkRange(context, bitmap, plan.hits, plan.tasks, plan.costs,
                    [&](int64_t begin, int64_t end) {
                      const StoreScope scope(copy_loops, plan.stores);
                      for (; begin < end; ++begin) writer.WriteChunk(begin);
                    });
  ForEachRange(context, plan.fill_tasks, plan.capacity - plan.hits, 1,
               [&](int64_t begin, int64_t end) {
                 const StoreScope scope(copy_loops, plan.stores);
                 writer.Fill(plan.hits + begin, plan.hits + end, fill);
               });
}

}  // namespace pluck::internal
