#include "pluck/kernels/internal/layout/row_writer.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "pluck/kernels/internal/layout/conversion.h"
#include "pluck/kernels/internal/layout/float_mode.h"
#include "pluck/kernels/internal/layout/row_copier.h"

namespace pluck::internal {

namespace {

bool IsTransposed(const RowLayout& out) {
  return out.rows.size() > 1 &&
         std::abs(out.rows.line().stride) < std::abs(out.row.line().stride);
}

}  // namespace

void FillWith(const uint8_t* element, int64_t width, int64_t bytes,
              uint8_t* to) {
  if (element == nullptr) return void(std::memset(to, 0, bytes));
  std::memcpy(to, element, width);
  for (int64_t done = width; done < bytes; done *= 2)
    std::memcpy(to + done, to, std::min(done, bytes - done));
}

RowWriter::RowWriter(int64_t target, const Tuning& tuning, const RowLayout& out,
                     const StridedLayout& row, MLDataType type)
    : target_(target),
      tuning_(tuning),
      out_(out),
      from_width_(UnitsPerElement(type)),
      conversion_(ConversionOf(target, type, out.type)),
      transposes_(conversion_ == nullptr && IsLaneWidth(out.width) &&
                  row.IsLine(out.width) &&
                  out.rows.line().stride == out.width &&
                  out.rows.line().size * out.width >= kTileSideBytes &&
                  out.row.line().size * out.width >= kTileSideBytes &&
                  out.row.line().stride > 0),
      from_row_(row),
      rows_(out.rows),
      pieces_(
          {out.row, out.width}, {from_row_, from_width_}, IsTransposed(out),
          conversion_ == nullptr ? LinePairLoopOf(target, out.width) : nullptr),
      loop_(LoopFor(pieces_.piece_bytes())) {}

PairLoop RowWriter::LoopFor(size_t bytes) const {
  if (conversion_ != nullptr) return conversion_->pairs;
  return GetCopyLoops(target_).pairs[static_cast<int>(
      ChooseRowLoop(tuning_, static_cast<int64_t>(bytes), StoreMode::kPlain))];
}

void RowWriter::Write(const uint8_t* from, const int64_t* offsets,
                      int64_t first, int64_t count, Columns columns,
                      size_t lookahead) const {
  if (transposes_) return Transpose(from, offsets, first, count, columns);
  const DefaultFloatMode mode;
  const auto take = [&](const RowPairs& list) {
    (list.row_bytes == pieces_.piece_bytes() ? loop_
                                             : LoopFor(list.row_bytes))(list);
  };
  rows_.ForEachRun(
      first, count,
      [&](int64_t base, int64_t start, int64_t done, int64_t length) {
        pieces_.ForEachList(
            {const_cast<uint8_t*>(out_.data) + base, rows_.offsets() + start,
             from, offsets + done, static_cast<size_t>(length), 0, lookahead},
            columns, take);
      });
}

void RowWriter::WriteStaged(const uint8_t* stage, int64_t first, int64_t count,
                            Columns columns) const {
  constexpr int64_t kRows = 64;
  int64_t offsets[kRows];
  for (int64_t done = 0; done < count; done += kRows) {
    const int64_t rows = std::min(kRows, count - done);
    for (int64_t i = 0; i < rows; ++i)
      offsets[i] = ((done + i) * columns.count - columns.first) * from_width_;
    Write(stage, offsets, first + done, rows, columns);
  }
}

void RowWriter::Transpose(const uint8_t* from, const int64_t* offsets,
                          int64_t first, int64_t count, Columns columns) const {
  // The L1 cache must hold a cache line of each row.
  constexpr int64_t kRows = 64;
  const auto transpose = GetStridedLoops(target_).transpose[Log2(out_.width)];
  out_.rows.ForEachLine(
      first, count, [&](int64_t to, int64_t before, int64_t rows) {
        for (int64_t row = 0; row < rows; row += kRows) {
          out_.row.ForEachLine(
              columns.first, columns.count,
              [&](int64_t start, int64_t done, int64_t length) {
                transpose({from + (columns.first + done) * out_.width,
                           offsets + before + row,
                           static_cast<size_t>(std::min(kRows, rows - row)),
                           static_cast<size_t>(length),
                           const_cast<uint8_t*>(out_.data) +
                               (to + start + row * out_.width),
                           static_cast<size_t>(out_.row.line().stride)});
                return true;
              });
        }
        return true;
      });
}

void RowWriter::Fill(const uint8_t* value, int64_t row, Columns columns) const {
  uint8_t* const to = out_.RowAt(row);
  const int64_t width = out_.width;
  const int64_t stride = out_.row.line().stride;
  out_.row.ForEachLine(columns.first, columns.count,
                       [&](int64_t start, int64_t /*done*/, int64_t length) {
                         const int64_t run = stride == width ? length : 1;
                         for (int64_t i = 0; i < length; i += run)
                           FillWith(value, width, run * width,
                                    to + (start + i * stride));
                         return true;
                       });
}

}  // namespace pluck::internal
