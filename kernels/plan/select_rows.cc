#include "pluck/kernels/plan/select_rows.h"

#include <algorithm>
#include <cstring>

#include "pluck/kernels/plan/checks.h"
#include "pluck/kernels/plan/row_mover.h"
#include "pluck/kernels/plan/shuffle_plan.h"
#include "pluck/kernels/plan/tasks.h"
#include "pluck/kernels/plan/walk.h"

namespace pluck::internal {
namespace {

constexpr int64_t kLine = kCacheLine;

// Tasks start at multiples of this many elements, so that they share no byte of
// a packed output, and no line of an aligned one.
constexpr int64_t kGrain = 64;

// One sample of the indices speaks for this many.
constexpr int64_t kSampledPicks = 4096;

// Whether a few of the indices rise, and so slowly that the hardware will
// follow them. It is only a guess: they are read again, and checked, when they
// are used.
bool LooksSorted(const Picks::Run& run, int64_t count) {
  constexpr int64_t kSteps = 4;
  uint64_t samples[kSteps + 1] = {};
  for (int64_t i = 0; i <= kSteps; ++i) {
    std::memcpy(&samples[i],
                static_cast<const uint8_t*>(run.indices) +
                    (count - 1) * i / kSteps * run.index_bytes,
                run.index_bytes);
  }
  return std::is_sorted(samples, samples + kSteps + 1) &&
         samples[kSteps] - samples[0] <=
             static_cast<uint64_t>(count * kLine / run.axis.stride);
}

class Selector {
 public:
  Selector(const Context& context, const Selection& selection, Picks& picks,
           const MutableTensorView& out)
      : context_(context),
        tuning_(TuningOf(context)),
        selection_(selection),
        picks_(picks),
        out_(out),
        count_(selection.count),
        slabs_(selection.data, 0, selection.slab_end),
        mover_(context, selection.data, selection.row_begin, out,
               selection.fill) {
    PlanPrefetches();
  }

  absl::Status Run() {
    const int64_t rows = slabs_.size() * count_;
    const int64_t tasks = CountTasks(context_, Traffic(rows), out_.size());
    if (selection_.data.size() == 0) {
      // No pick was valid, and none was an error.
      Spread(tasks, out_.size(), kGrain, &Selector::FillElements);
    } else if (tasks > 1 && rows < tasks * kGrain &&
               mover_.row_elements() >= kGrain) {
      Spread(tasks, out_.size(), kGrain, &Selector::CopyPartsOfRows);
    } else {
      const bool few = rows < tasks * kGrain && !IsPacked(out_.type());
      Spread(tasks, rows, few ? 1 : kGrain, &Selector::CopyRows);
    }
    return mover_.Outcome();
  }

 private:
  void PlanPrefetches() {
    const TensorView& data = selection_.data;
    const int64_t bytes = data.size() * data.type()->BitWidth() / 8;
    const int64_t row = mover_.row_units();
    const bool regions = selection_.picks_per_region != 0;
    const int64_t picks = regions ? selection_.picks_per_region : count_;
    slab_bytes_ = regions ? selection_.region_bytes : bytes / slabs_.size();
    if (!mover_.has_plain_rows() || bytes < tuning_.prefetch_min_bytes) return;

    // Most lines of a small slab are needed, so the next is fetched in order.
    const bool dense = picks * std::max(row, kLine) >= slab_bytes_;
    if (data.is_contiguous() && dense && slab_bytes_ <= tuning_.tile_bytes &&
        slab_bytes_ < bytes && row < 2 * kLine) {
      source_per_pick_ =
          static_cast<double>(slab_bytes_) / static_cast<double>(picks);
    } else if (row <= 4 * tuning_.prefetch_bytes) {
      // The hardware follows a longer row by itself.
      lookahead_ = std::min(tuning_.prefetch_rows,
                            DivideUp(tuning_.prefetch_bytes, row));
    }
    scattered_ = !dense || slab_bytes_ >= tuning_.prefetch_min_bytes;
  }

  // A row that comes from afar costs a whole line, and a pick costs about as
  // much as moving 16 bytes.
  double Traffic(int64_t rows) const {
    const int64_t row = mover_.row_elements() * out_.type()->BitWidth() / 8;
    const int64_t read = scattered_ ? std::max(row, kLine / 2) : row;
    return static_cast<double>(rows) * static_cast<double>(read + row + 16);
  }

  void Spread(int64_t tasks, int64_t total, int64_t grain,
              void (Selector::*work)(int64_t, int64_t)) {
    ForEachRange(context_, tasks, total, grain,
                 [&](int64_t begin, int64_t end) {
                   (this->*work)(begin, end);
                   mover_.Flush();
                 });
  }

  void FillElements(int64_t begin, int64_t end) {
    mover_.Fill(begin, end - begin);
  }

  // Few huge rows: the task is a range of the output's elements.
  void CopyPartsOfRows(int64_t begin, int64_t end) {
    const int64_t length = mover_.row_elements();
    Block block;
    while (begin < end) {
      const int64_t row = begin / length;
      const int64_t from = begin - row * length;
      const int64_t to = std::min(length, end - row * length);
      if (!picks_.Resolve(row % count_, 1, block)) return;
      if (block.fill_count != 0) {
        mover_.Fill(begin, to - from);
      } else {
        mover_.MovePart(slabs_.Offset(row / count_) + block.offsets[0], row,
                        from, to);
      }
      begin += to - from;
    }
  }

  // The task is a range of the output's rows: the end of a slab, whole slabs,
  // and the start of a slab.
  void CopyRows(int64_t begin, int64_t end) {
    while (begin < end) {
      const int64_t slab = begin / count_;
      const int64_t first = begin - slab * count_;
      const int64_t last = std::min(count_, end - slab * count_);
      const int64_t slabs = last - first == count_ ? (end - begin) / count_ : 1;
      const bool valid =
          slabs > 1 && count_ <= tuning_.block_rows
              ? CopyShortSlabs(slab, slabs)
              : CopyTiles(slab, slabs,
                          slabs == 1 ? LookUp(slab, first, last) : first, last);
      if (!valid) return;
      begin += slabs * (last - first);
    }
  }

  // Narrow rows from a table in the cache, or in order from a larger one, are
  // so cheap to copy that a block of offsets would cost a third more. Returns
  // the first pick that is left to do.
  int64_t LookUp(int64_t slab, int64_t first, int64_t last) {
    if (!mover_.has_plain_rows() || tuning_.hardware_gather != 0) return first;
    const int64_t row_bytes = mover_.row_units();
    const auto* const data =
        static_cast<const uint8_t*>(selection_.data.data()) +
        slabs_.Offset(slab);
    while (first < last) {
      const Picks::Run run = picks_.RunAt(first);
      if (run.count == 0 || run.axis.stride != row_bytes) break;
      int64_t count = std::min(run.count, last - first);
      if (lookahead_ != 0) {
        count = std::min(count, kSampledPicks);
        if (!LooksSorted(run, count)) break;
      }
      const int64_t row = slab * count_ + first;
      const auto done = static_cast<int64_t>(
          GetCopyLoops(TargetOf(context_))
              .look_up({data + run.table_offset,
                        static_cast<uint64_t>(run.axis.size),
                        static_cast<size_t>(row_bytes), run.indices,
                        static_cast<size_t>(run.index_bytes),
                        static_cast<size_t>(count),
                        static_cast<uint8_t*>(out_.data()) + row * row_bytes,
                        NextSource(row, count, 1)}));
      first += done;
      if (done < count) break;
    }
    return first;
  }

  // Applies each block of the picks [first, last) to a tile of slabs.
  bool CopyTiles(int64_t slab, int64_t slabs, int64_t first, int64_t last) {
    const int64_t tile = std::max<int64_t>(
        1, tuning_.tile_bytes / std::max<int64_t>(slab_bytes_, 1));
    Block block;
    for (const int64_t end = slab + slabs; slab < end; slab += tile) {
      const int64_t tile_end = std::min(end, slab + tile);
      for (int64_t pick = first; pick < last; pick += tuning_.block_rows) {
        const int64_t count = std::min(tuning_.block_rows, last - pick);
        const int64_t known = std::min(count + lookahead_, last - pick);
        if (!picks_.Resolve(pick, known, block)) return false;
        std::fill(block.offsets + known, block.offsets + count + lookahead_,
                  block.offsets[known - 1]);
        for (int64_t s = slab; s < tile_end; ++s) {
          const int64_t row = s * count_ + pick;
          Prefetches prefetches = {
              lookahead_, {}, NextSource(row, count, tile_end - slab)};
          if (s == slab && pick + count < last) {
            prefetches.indices = picks_.Memory(pick + known + count, count);
          }
          mover_.Move(slabs_.Offset(s), block.offsets, count, row, prefetches);
          FillRows(block, count, row);
        }
      }
    }
    return true;
  }

  // Whole slabs whose picks fit in one block, which is then laid over several
  // slabs at a time.
  bool CopyShortSlabs(int64_t slab, int64_t slabs) {
    Block block;
    if (!picks_.Resolve(0, count_, block)) return false;
    if (block.fill_count != 0) return CopyTiles(slab, slabs, 0, count_);
    const int64_t shuffled = Shuffle(block, slab, slabs);
    slab += shuffled;
    slabs -= shuffled;

    const int64_t stride = slabs_.line_stride();
    const int64_t group =
        std::min({tuning_.block_rows / count_, slabs_.line_size(), slabs});
    for (int64_t i = count_; i < group * count_ + lookahead_; ++i) {
      // Past the end of a line these are only prefetched, and may wrap.
      block.offsets[i] = static_cast<int64_t>(
          static_cast<uint64_t>(block.offsets[i - count_]) + stride);
    }
    slabs_.ForEachLine(
        slab, slabs, [&](int64_t start, int64_t done, int64_t length) {
          for (int64_t s = 0; s < length; s += group) {
            const int64_t rows = std::min(group, length - s) * count_;
            const int64_t row = (slab + done + s) * count_;
            mover_.Move(start + s * stride, block.offsets, rows, row,
                        {lookahead_, {}, NextSource(row, rows, 1)});
          }
        });
    return true;
  }

  // Returns how many of the slabs were permuted in registers.
  int64_t Shuffle(const Block& block, int64_t slab, int64_t slabs) {
    if (slabs < tuning_.permute_min_slabs || !mover_.has_plain_rows() ||
        !selection_.data.is_contiguous()) {
      return 0;
    }
    const int64_t row = mover_.row_units();
    return ShuffleSlabs(
        GetCopyLoops(TargetOf(context_)),
        {block.offsets, static_cast<size_t>(count_)}, row, slab_bytes_, slabs,
        static_cast<const uint8_t*>(selection_.data.data()) +
            slab * slab_bytes_,
        static_cast<uint8_t*>(out_.data()) + slab * count_ * row);
  }

  // The part of the source to fetch in order while these rows are copied: the
  // part that matches them, `slabs_ahead` slabs or a few lines further on.
  Upcoming NextSource(int64_t row, int64_t rows, int64_t slabs_ahead) const {
    if (source_per_pick_ == 0) return {};
    const auto bytes = [&](int64_t picks) {
      return static_cast<size_t>(static_cast<double>(picks) * source_per_pick_);
    };
    return {reinterpret_cast<uintptr_t>(selection_.data.data()) + bytes(row) +
                std::max(slabs_ahead * slab_bytes_, tuning_.prefetch_bytes),
            bytes(rows)};
  }

  void FillRows(const Block& block, int64_t count, int64_t row) {
    if (block.fill_count == 0) return;
    mover_.Flush();  // A streamed store must not land after the fill.
    const int64_t length = mover_.row_elements();
    for (int64_t i = 0; i < block.fill_count && block.fills[i] < count; ++i) {
      mover_.Fill((row + block.fills[i]) * length, length);
    }
  }

  const Context& context_;
  const Tuning& tuning_;
  const Selection& selection_;
  Picks& picks_;
  const MutableTensorView& out_;
  const int64_t count_;
  const Walk slabs_;
  RowMover mover_;
  int64_t slab_bytes_ = 0;
  int64_t lookahead_ = 0;
  double source_per_pick_ = 0;
  bool scattered_ = false;
};

}  // namespace

absl::Status SelectRows(const Context& context, const Selection& selection,
                        Picks& picks, const MutableTensorView& out) {
  return Selector(context, selection, picks, out).Run();
}

}  // namespace pluck::internal
