#include "pluck/kernels/internal/layout/piece_pairs.h"

#include <algorithm>
#include <numeric>

#include "pluck/kernels/internal/layout/offset_pattern.h"
#include "pluck/kernels/internal/layout/stack_array.h"

namespace pluck::internal {

namespace {

StridedLayout PiecesOf(const StridedLayout& row, int64_t elements) {
  StridedLayout pieces = row.Slice(0, row.rank() - 1);
  pieces.Push(row.line().size / elements, row.line().stride * elements);
  return pieces;
}

}  // namespace

int64_t PiecePairs::ElementsInPiece(const RowSide& to, const RowSide& from) {
  const StridedLayout::Dim a = to.elements.line();
  const StridedLayout::Dim b = from.elements.line();
  return a.stride == to.width && b.stride == from.width
             ? std::gcd(a.size, b.size)
             : 1;
}

// Calls visit(to, from, length) for each run of the columns that stays within a
// line of both rows.
template <typename Visit>
void PiecePairs::ForEachLinePair(Columns columns, const Visit& visit) const {
  const int64_t to_step = to_.elements.line().stride;
  to_.elements.ForEachLine(
      columns.first, columns.count, [&](int64_t to, int64_t before, int64_t n) {
        from_.elements.ForEachLine(
            columns.first + before, n,
            [&](int64_t from, int64_t done, int64_t length) {
              visit(to + done * to_step, from, length);
              return true;
            });
        return true;
      });
}

void PiecePairs::ForEachList(const RowPairs& rows, Columns columns,
                             Take take) const {
  constexpr int64_t kShortestLine = 4;
  const auto row_count = static_cast<int64_t>(rows.count);
  const bool by_columns = by_columns_ && row_count > kFewPieces;
  // A call for each short line needs several rows to repay it.
  const int64_t line =
      std::min(to_.elements.line().size, from_.elements.line().size);
  if (lines_ != nullptr && elements_ == 1 && !by_columns &&
      line >= kShortestLine && line * row_count >= 8 * kShortestLine) {
    return ByLines(rows, columns);
  }
  auto [column, count] = columns;
  if (const int64_t skipped = column % elements_; skipped != 0) {
    const int64_t head = std::min(count, elements_ - skipped);
    TakePart(rows, {column, head}, take);
    column += head;
    count -= head;
  }
  const int64_t pieces = count / elements_;
  const Columns whole = {column, pieces * elements_};
  if (pieces == 1) {
    TakePart(rows, whole, take);
  } else if (pieces <= kFewPieces || by_columns ||
             pieces * row_count <= kTinyElements) {
    if (pieces != 0) ByColumns(rows, whole, take);
  } else {
    ByRows(rows, whole, take);
  }
  if (count != whole.count)
    TakePart(rows, {column + whole.count, count - whole.count}, take);
}

// The columns are all in one piece.
void PiecePairs::TakePart(const RowPairs& rows, Columns part, Take take) const {
  RowPairs list = rows;
  list.to += to_.elements.Offset(part.first);
  list.from += from_.elements.Offset(part.first);
  list.row_bytes = part.count * to_.width;
  take(list);
}

void PiecePairs::ByLines(const RowPairs& rows, Columns columns) const {
  LinePairs lines = {rows, 0, to_.elements.line().stride,
                     from_.elements.line().stride};
  ForEachLinePair(columns, [&](int64_t to, int64_t from, int64_t length) {
    lines.rows.to = rows.to + to;
    lines.rows.from = rows.from + from;
    lines.elements = length;
    lines_(lines);
  });
}

void PiecePairs::ByColumns(const RowPairs& rows, Columns whole,
                           Take take) const {
  // The L1 cache can hold one cache line from each of this many rows.
  constexpr size_t kRows = 128;
  const int64_t to_step = to_.elements.line().stride;
  const int64_t from_step = from_.elements.line().stride;
  for (size_t first = 0; first < rows.count; first += kRows) {
    RowPairs list = {nullptr,
                     rows.to_offsets + first,
                     nullptr,
                     rows.from_offsets + first,
                     std::min(kRows, rows.count - first),
                     piece_bytes(),
                     rows.lookahead};
    ForEachLinePair(whole, [&](int64_t to, int64_t from, int64_t length) {
      for (int64_t i = 0; i < length; i += elements_) {
        list.to = rows.to + (to + i * to_step);
        list.from = rows.from + (from + i * from_step);
        take(list);
        // Short pieces share their cache lines with the next columns.
        if (list.row_bytes < kCacheLine) list.lookahead = 0;
      }
    });
  }
}

// Not inlined, so that other calls do not pay for this stack frame.
[[gnu::noinline]] void PiecePairs::ByRows(const RowPairs& rows, Columns whole,
                                          Take take) const {
  const StridedLayout to_pieces = PiecesOf(to_.elements, elements_);
  const StridedLayout from_pieces = PiecesOf(from_.elements, elements_);
  const OffsetPattern to_pattern(to_pieces);
  const OffsetPattern from_pattern(from_pieces);
  const int64_t first = whole.first / elements_;
  to_pattern.ForEachRun(
      first, whole.count / elements_,
      [&](int64_t to, int64_t to_start, int64_t before, int64_t n) {
        from_pattern.ForEachRun(
            first + before, n,
            [&](int64_t from, int64_t start, int64_t done, int64_t length) {
              for (size_t i = 0; i < rows.count; ++i) {
                take({rows.to + (to + rows.to_offsets[i]),
                      to_pattern.offsets() + to_start + done,
                      rows.from + (from + rows.from_offsets[i]),
                      from_pattern.offsets() + start,
                      static_cast<size_t>(length), piece_bytes()});
              }
            });
      });
}

}  // namespace pluck::internal
