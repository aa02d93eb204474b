#include "pluck/kernels/internal/ranks/rank_steps.h"

#include <cstring>
#include <mutex>
#include <utility>

#include "pluck/base/status.h"
#include "pluck/kernels/internal/ranks/run_ranks.h"

namespace pluck::internal {

namespace {

// A line of results, along either the rows or the ranks. Steps count bytes,
// except those of the positions and the output.
template <typename Key>
struct ResultLine {
  int64_t count;
  const Key* positions;
  int64_t position_step;
  const uint8_t* row;  // The first element of the first result's segment.
  int64_t row_step;
  int64_t out_step;
};

// `at` is the number of the line's first element in the outputs. With a kWidth
// of 0, no values are written.
template <typename Index, size_t kWidth, typename Key>
void WriteResults(const ResultLine<Key> line, int64_t stride,
                  const RankOutput out, int64_t origin, int64_t at) {
  for (int64_t i = 0; i < line.count; ++i, at += line.out_step) {
    const int64_t position = line.positions[i * line.position_step];
    const auto index = static_cast<Index>(kWidth == 0 && out.last != -1
                                              ? out.last - origin - position
                                              : origin + position);
    std::memcpy(out.indices + at * sizeof(Index), &index, sizeof(Index));
    if constexpr (kWidth != 0) {
      std::memcpy(out.values + at * kWidth,
                  line.row + (i * line.row_step + position * stride), kWidth);
    }
  }
}

template <typename Key>
using WriteLine = void (*)(ResultLine<Key>, int64_t, RankOutput, int64_t,
                           int64_t);

template <typename Index, typename Key>
WriteLine<Key> WriterFor(const Ranking& ranking, const RankOutput& out) {
  if (out.values == nullptr) return WriteResults<Index, 0>;
  if constexpr (sizeof(Key) == 8) {
    if (ranking.width == 8) return WriteResults<Index, 8>;
  }
  return ranking.width == 4   ? WriteLine<Key>{WriteResults<Index, 4>}
         : ranking.width == 2 ? WriteLine<Key>{WriteResults<Index, 2>}
                              : WriteLine<Key>{WriteResults<Index, 1>};
}

// Where the results of rows are among the elements of the outputs. Rows come in
// groups, within which they are evenly spaced.
struct Places {
  int64_t first;
  int64_t group_rows;
  int64_t group_step;
  int64_t row_step;
};

template <typename Key>
void WriteRows(const Ranking& ranking, const RankOutput& out,
               const Places& places, const RankedRows<Key>& found) {
  const WriteLine<Key> write = out.index_bytes == 8
                                   ? WriterFor<int64_t, Key>(ranking, out)
                                   : WriterFor<int32_t, Key>(ranking, out);
  const int64_t row_step = ranking.rows.line().stride;
  const uint8_t* const first =
      ranking.data +
      (ranking.rows.Offset(found.first_row) + found.origin * ranking.stride);
  const bool has_groups = places.group_rows != 1;
  // Each turn takes rows whose results are evenly spaced in the outputs.
  for (int64_t done = 0, rows = 0; done < found.rows; done += rows) {
    const int64_t row = found.first_row + done;
    const int64_t group = has_groups ? row / places.group_rows : row;
    const int64_t within = row - group * places.group_rows;
    rows = has_groups ? std::min(found.rows - done, places.group_rows - within)
                      : found.rows;
    const int64_t at =
        places.first + group * places.group_step + within * places.row_step;
    const Key* const positions = found.positions + done * found.row_step;
    if (rows == 1) {
      write({ranking.k, positions, found.rank_step, first + done * row_step, 0,
             out.inner},
            ranking.stride, out, found.origin, at);
      continue;
    }
    for (int64_t rank = 0; rank < ranking.k; ++rank) {
      write({rows, positions + rank * found.rank_step, found.row_step,
             first + done * row_step, row_step,
             has_groups ? places.row_step : places.group_step},
            ranking.stride, out, found.origin, at + rank * out.inner);
    }
  }
}

absl::Status RankInto(Call& call, const Ranking& ranking, const RankOutput& out,
                      const Places& places) {
  const auto write = [&](const auto& found) {
    WriteRows(ranking, out, places, found);
  };
  return PlanAndRank(call, ranking, {write, write});
}

// A job takes rows from only one line, so many lines of a few short rows would
// be many tiny jobs. It is faster to rank the first row of every line, then the
// second, and so on.
bool HasTinyLines(const Ranking& ranking, const RankOutput& out) {
  constexpr int64_t kMostRows = 7;
  constexpr int64_t kMostElements = 96;
  constexpr int64_t kFewestLines = 16;
  const StridedLayout& rows = ranking.rows;
  const int64_t line = rows.line().size;
  return rows.rank() > 1 && line <= kMostRows &&
         ranking.length <= kMostElements / line &&
         rows.dim(rows.rank() - 2).size >= kFewestLines &&
         (out.inner == 1 || out.inner % line == 0);
}

[[gnu::noinline]] absl::Status RankAcrossLines(Call& call, const Ranking& whole,
                                               const RankOutput& out) {
  const auto [line, stride] = whole.rows.line();
  Ranking part = whole;
  part.rows = whole.rows.Slice(0, whole.rows.rank() - 1);
  for (int64_t i = 0; i < line; ++i) {
    part.data = whole.data + i * stride;
    PLUCK_RETURN_IF_ERROR(
        RankInto(call, part, out,
                 out.inner == 1
                     ? Places{i * whole.k, 1, line * whole.k, 0}
                     : Places{i, out.inner / line, out.inner * whole.k, line}));
  }
  return absl::OkStatus();
}

// The best of the rows' own best elements.
class BestElement {
 public:
  explicit BestElement(const Ranking& ranking) : ranking_(ranking) {}

  template <typename Key>
  void Offer(const RankedRows<Key>& found) {
    const uint8_t* const first =
        ranking_.data + ranking_.rows.Offset(found.first_row);
    Score best = kNone;
    for (int64_t i = 0; i < found.rows; ++i) {
      const int64_t at = found.origin + found.positions[i * found.row_step];
      const int64_t key = KeyOf(
          ranking_.rule, ranking_.width,
          first + (i * ranking_.rows.line().stride + at * ranking_.stride));
      best = std::max(best,
                      {key, -((found.first_row + i) * ranking_.length + at)});
    }
    const std::scoped_lock lock(mutex_);
    best_ = std::max(best_, best);
  }

  int64_t position() const { return -best_.second; }

 private:
  using Score = std::pair<int64_t, int64_t>;  // A key, and minus its position.
  static constexpr Score kNone = {INT64_MIN, INT64_MIN};

  const Ranking& ranking_;
  std::mutex mutex_;
  Score best_ = kNone;
};

}  // namespace

absl::Status RankRows(Call& call, const Ranking& ranking,
                      const RankOutput& out) {
  if (HasTinyLines(ranking, out)) return RankAcrossLines(call, ranking, out);
  return RankInto(call, ranking, out, {0, out.inner, out.inner * ranking.k, 1});
}

absl::StatusOr<int64_t> FindBest(Call& call, const TensorView& x,
                                 const KeyRule& rule, bool finds_last) {
  // A broadcast dimension is read once. The last element is the first of the
  // reversed tensor.
  const TensorShape& shape = x.shape();
  const Strides strides(x);
  const auto* data = static_cast<const uint8_t*>(x.data());
  StridedLayout elements;
  StridedLayout places;  // Of those elements in `x`.
  for (size_t i = 0; i < shape.NumDimensions(); ++i) {
    if (strides[i] == 0) continue;
    if (finds_last) data += (shape[i] - 1) * strides[i];
    elements.Push(shape[i], finds_last ? -strides[i] : strides[i]);
    places.Push(shape[i], shape.SizeFromDimension(i + 1));
  }
  const Ranking ranking(data, UnitsPerElement(x.type()), elements, rule);
  BestElement best(ranking);
  const auto offer = [&](const auto& found) { best.Offer(found); };
  PLUCK_RETURN_IF_ERROR(PlanAndRank(call, ranking, {offer, offer}));
  const int64_t place = places.Offset(best.position());
  return finds_last ? x.size() - 1 - place : place;
}

}  // namespace pluck::internal
