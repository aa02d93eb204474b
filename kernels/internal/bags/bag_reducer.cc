#include "pluck/kernels/internal/bags/bag_reducer.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "pluck/kernels/internal/layout/stack_array.h"

namespace pluck::internal {

namespace {

// The numbers of the staged rows.
constexpr auto kInOrder = [] {
  std::array<int64_t, 128> numbers = {};
  for (size_t i = 0; i < numbers.size(); ++i)
    numbers[i] = static_cast<int64_t>(i);
  return numbers;
}();

}  // namespace

BagReducer::BagReducer(const Reducing& call, const Panel& panel)
    : call_(call),
      panel_(panel),
      total_bytes_(call.table.total_bytes()),
      panel_bytes_(panel.columns * total_bytes_),
      loop_(GetBagLoops(call.target, call.plan.element)
                .reduce[static_cast<int>(call.plan.element)]
                       [static_cast<int>(call.plan.combine)]
                .For(panel.columns)
                .any_bags[1]),
      next_bag_(panel.first_bag),
      staged_row_bytes_(panel.columns * call.table.element_bytes) {
  PLUCK_PRECONDITION(panel_bytes_ <= call.plan.panel_bytes);
  if (panel.columns == 0) return;
  if (call.out.layout.width != total_bytes_ || call.writer != nullptr)
    totals_rows_ = std::min(panel.bags, call.plan.panel_bytes / panel_bytes_);
  if (call.plan.reads_a_buffer()) {
    stage_rows_ =
        std::min({panel.picks, 2 * call.plan.panel_bytes / staged_row_bytes_,
                  int64_t{kInOrder.size()}});
  }
}

void BagReducer::UseScratch(uint8_t* scratch) {
  carried_ = scratch;
  spare_ = carried_ + panel_bytes_;
  totals_ = spare_ + panel_bytes_;
  stage_ = totals_ + totals_rows_ * panel_bytes_;
}

PickedRows BagReducer::After(const PickedRows& picks, int64_t count) const {
  return {picks.rows + count,
          picks.weights == nullptr
              ? nullptr
              : picks.weights + count * call_.table.weight_bytes(),
          picks.first + count};
}

void BagReducer::Take(const PickedRows& picks, int64_t count,
                      absl::Span<const int64_t> ends) {
  if (panel_.columns == 0) return;
  if (stage_rows_ == 0) return Reduce(picks, count, ends);
  int64_t done = 0;
  do {
    const int64_t staged = std::min(stage_rows_, count - done);
    PickedRows part = After(picks, done);
    Stage(part.rows, staged);
    part.rows = kInOrder.data();
    size_t bags = 0;
    while (bags < ends.size() && ends[bags] <= part.first + staged) ++bags;
    Reduce(part, staged, ends.first(bags));
    ends.remove_prefix(bags);
    done += staged;
  } while (done < count);
}

void BagReducer::Stage(const int64_t* rows, int64_t count) const {
  const Table& table = call_.table;
  if (table.quantized != nullptr) {
    DequantizeLoopOf(call_.target, table.quantized->packing,
                     FloatFormat::kFloat32)(
        *table.quantized, {rows, static_cast<size_t>(count),
                           static_cast<size_t>(call_.plan.order.prefetch_rows),
                           panel_.first_column, panel_.columns, stage_});
    return;
  }
  for (int64_t i = 0; i < count; ++i) {
    call_.reader->Read(table.data + rows[i] * table.row_stride,
                       panel_.first_column, panel_.columns,
                       stage_ + i * staged_row_bytes_);
  }
}

void BagReducer::Reduce(PickedRows picks, int64_t count,
                        absl::Span<const int64_t> ends) {
  const int64_t last = picks.first + count;
  while (!ends.empty()) {
    // The bags of a part are evenly spaced in the output.
    const StridedLayout& rows = call_.out.layout.rows;
    const int64_t line = rows.line().size;
    int64_t most = rows.rank() == 1 ? line : line - next_bag_ % line;
    if (totals_rows_ != 0) most = std::min(most, totals_rows_);
    if (call_.out.whole_bags != nullptr) {
      most = 1;
      CountPadding(ends.front() - picks.first);
    }
    const auto part = ends.subspan(0, most);
    Finish(picks, part);
    picks = After(picks, part.back() - picks.first);
    ends.remove_prefix(part.size());
  }
  if (picks.first == last) return;
  RunLoop(picks, {&last, 1}, spare_, 0, /*divides=*/false);
  std::swap(carried_, spare_);
  carried_rows_ += last - picks.first;
}

// Makes the next bag, whose last `picks` are yet to be added, count its padding
// as rows that were carried.
void BagReducer::CountPadding(int64_t picks) {
  const BagBounds& bounds = *call_.out.whole_bags;
  if (carried_rows_ == 0) std::memset(carried_, 0, panel_bytes_);
  carried_rows_ =
      std::max(carried_rows_, bounds.StartOf(next_bag_ + 1) -
                                  bounds.StartOf(next_bag_) - picks);
}

void BagReducer::Finish(const PickedRows& picks,
                        absl::Span<const int64_t> ends) {
  const BagOutput& output = call_.out;
  const auto bags = static_cast<int64_t>(ends.size());
  const int64_t width = output.layout.width;
  const int64_t stride = output.layout.rows.line().stride;
  const auto out = [&] {
    return output.layout.RowAt(next_bag_) + panel_.first_column * width;
  };
  if (totals_rows_ == 0) {
    RunLoop(picks, ends, out(), stride, output.divides);
  } else if (call_.writer == nullptr) {
    RunLoop(picks, ends, totals_, panel_bytes_, output.divides);
    uint8_t* const to = out();
    const int64_t together = stride == panel_.columns * width ? bags : 1;
    for (int64_t i = 0; i < bags; i += together)
      Narrow(i, together * panel_.columns, to + i * stride);
  } else {
    RunLoop(picks, ends, totals_, panel_bytes_, output.divides);
    const bool narrows = width != total_bytes_;
    const int64_t count = bags * panel_.columns;
    PLUCK_STACK_ARRAY(uint8_t, narrowed, narrows ? count * width : 0);
    if (narrows) Narrow(0, count, narrowed);
    call_.writer->WriteStaged(narrows ? narrowed : totals_, next_bag_, bags,
                              {panel_.first_column, panel_.columns});
  }
  next_bag_ += bags;
  carried_rows_ = 0;
}

// Narrows `count` totals, from the start of row `bag` of `totals_`.
void BagReducer::Narrow(int64_t bag, int64_t count, uint8_t* out) const {
  const uint8_t* const totals = totals_ + bag * panel_bytes_;
  if (const MLDataType type = call_.out.layout.type; FloatFormatOf(type)) {
    return ConversionOf(call_.target, DataType::GetType<float>(), type)
        ->convert(totals, count, out);
  }
  const auto done = static_cast<int64_t>(
      GetIntegerBagLoops(call_.target).narrow_integers(totals, count, out));
  if (done == count) return;
  int64_t total = 0;
  std::memcpy(&total, totals + done * sizeof(total), sizeof(total));
  call_.out.overflow.OfResult(next_bag_ + bag + done / panel_.columns,
                              panel_.first_column + done % panel_.columns,
                              total);
}

void BagReducer::RunLoop(const PickedRows& picks,
                         absl::Span<const int64_t> ends, uint8_t* out,
                         int64_t out_stride, bool divides) const {
  const Table& table = call_.table;
  const bool is_staged = call_.plan.reads_a_buffer();
  const auto lookahead =
      static_cast<size_t>(is_staged ? 0 : call_.plan.order.prefetch_rows);
  const int64_t count = ends.back() - picks.first;
  BagWork work;
  work.table = is_staged ? stage_ : table.data;
  work.stride = is_staged ? staged_row_bytes_ : table.row_stride;
  work.limit = UINT64_MAX;
  work.scale_offset = call_.plan.source == BagSource::kFused
                          ? table.quantized->scales.data - table.data
                          : 0;
  work.indices = picks.rows;
  work.weights = picks.weights;
  work.picks = count;
  work.ends = ends.data();
  work.end_step = sizeof(int64_t);
  work.start = picks.first;
  work.length = 0;
  work.bags = ends.size();
  work.first_column = is_staged ? 0 : panel_.first_column;
  work.columns = panel_.columns;
  work.out = out;
  work.out_stride = out_stride;
  work.divides = divides;
  work.prefetching_picks = lookahead != 0 ? count : 0;
  work.lookahead = lookahead;
  work.near_rows = call_.plan.near_rows;
  work.carried = carried_;
  work.carried_rows = carried_rows_;
  const size_t overflowed = loop_(work);
  if (overflowed < ends.size())
    call_.out.overflow.OfSum(next_bag_ + static_cast<int64_t>(overflowed));
}

}  // namespace pluck::internal
