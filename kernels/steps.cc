#include "pluck/kernels/steps.h"

#include <utility>

#include "pluck/base/status.h"
#include "pluck/kernels/layout/checks.h"
#include "pluck/kernels/masks/scan.h"
#include "pluck/kernels/masks/transpose_bits.h"
#include "pluck/kernels/rows/bitmap_picks.h"
#include "pluck/kernels/rows/index_picks.h"
#include "pluck/kernels/rows/run_copy.h"

namespace pluck::internal {
namespace {

// Plans and copies some rows of the output, from `data`.
absl::Status CopyRange(Call& call, const Gathering& gathering,
                       const TensorView& data, const IndexedRows& selection,
                       RowRange range, FirstBadIndex& first_bad) {
  const Addressing& rows = selection.rows;
  const IndexPicks picks(call.context, data, gathering.indices,
                         selection.indices, gathering.mode);
  const CopyBuffers buffers(data, gathering.out, gathering.fill);
  const bool is_large =
      rows.data_bytes >= call.resources.tuning.prefetch_min_bytes;
  const CopyPlan plan =
      PlanCopy(rows, picks.Traits(is_large), buffers.alignment(),
               call.resources, range.last - range.first == rows.out_rows());
  if (range.first == 0) call.copy = plan;
  return RunCopy(call.context, plan, rows, picks, buffers, range, first_bad);
}

// Sets call.dense if strided data is better made contiguous first, and returns
// the scratch for that. Scratch only saves time, so a call goes on without it.
Tensor PlanDense(Call& call, const Gathering& gathering,
                 const Addressing& rows) {
  const TensorView& data = gathering.data;
  const StridedLayout elements(data);
  call.dense =
      PlanDenseCopy(rows, elements, gathering.may_allocate, call.resources);
  if (!call.dense || !call.dense->uses_scratch) return {};
  absl::StatusOr<Tensor> scratch =
      AllocateTensor(call.context, data.type(), data.shape());
  if (scratch.ok()) return *std::move(scratch);
  call.dense =
      PlanDenseCopy(rows, elements, /*may_allocate=*/false, call.resources);
  return {};
}

// Copies strided data, by way of a contiguous copy if that is faster.
[[gnu::noinline]] absl::Status CopyStrided(
    Call& call, const Gathering& gathering, const IndexedRows& strided,
    absl::FunctionRef<IndexedRows(const TensorView&)> describe,
    FirstBadIndex& first_bad) {
  const TensorView& data = gathering.data;
  const Addressing& rows = strided.rows;
  Tensor scratch = PlanDense(call, gathering, rows);
  if (!call.dense)
    return CopyRange(call, gathering, data, strided, {0, rows.out_rows()},
                     first_bad);
  int64_t dense_rows = rows.out_rows();
  if (!call.dense->uses_scratch) dense_rows -= data.size() / rows.row.size();
  uint8_t* const copy = call.dense->uses_scratch
                            ? static_cast<uint8_t*>(scratch.data())
                            : static_cast<uint8_t*>(gathering.out) +
                                  dense_rows * rows.row_units();
  RunDenseCopy(call.context, *call.dense, StridedLayout(data), rows.width,
               data.data(), copy);
  call.resources.awake = call.dense->tasks > 1;
  const TensorView dense(data.type(), copy, data.shape());
  PLUCK_RETURN_IF_ERROR(CopyRange(call, gathering, dense, describe(dense),
                                  {0, dense_rows}, first_bad));
  if (dense_rows == rows.out_rows()) return absl::OkStatus();
  return CopyRange(call, gathering, data, strided,
                   {dense_rows, rows.out_rows()}, first_bad);
}

void ScanInOrder(Call& call, const TensorView& x, const StridedLayout& elements,
                 const HitRule& rule, const Bitmap& bitmap) {
  call.scan = PlanScan(elements, x.type(), rule, call.resources);
  RunScan(call.context, *call.scan, x, elements, bitmap);
}

[[gnu::noinline]] void ScanStrided(Call& call, const TensorView& x,
                                   const HitRule& rule, const Bitmap& bitmap) {
  if (x.size() < call.resources.tuning.transpose_min_bits)
    return ScanInOrder(call, x, StridedLayout(x), rule, bitmap);
  const StridedLayout positions = StridedLayout::PositionsInMemory(x);
  const std::optional<uint8_t> dim =
      ChooseTransposedDim(positions, call.resources.tuning);
  if (!dim) return ScanInOrder(call, x, StridedLayout(x), rule, bitmap);
  const StridedLayout elements = StridedLayout::InMemoryOrder(x);
  BitmapStorage in_memory;
  // The second bitmap only saves time, so a call goes on without it.
  if (!in_memory
           .Reserve(*Access::AllocatorOf(call.context), elements.size(),
                    bitmap.chunk_words)
           .ok()) {
    return ScanInOrder(call, x, StridedLayout(x), rule, bitmap);
  }
  ScanInOrder(call, x, elements, rule, in_memory.bitmap());
  call.scan->transposed_dim = dim;
  TransposeBits(call.context, *call.scan, positions, in_memory.bitmap(),
                bitmap);
}

}  // namespace

absl::Status CopyByIndices(
    Call& call, const Gathering& gathering,
    absl::FunctionRef<IndexedRows(const TensorView&)> describe) {
  const TensorView& data = gathering.data;
  const IndexedRows selection = describe(data);
  FirstBadIndex first_bad;
  PLUCK_RETURN_IF_ERROR(
      data.is_contiguous()
          ? CopyRange(call, gathering, data, selection,
                      {0, selection.rows.out_rows()}, first_bad)
          : CopyStrided(call, gathering, selection, describe, first_bad));
  return IndexStatus(data, gathering.indices, selection.indices,
                     first_bad.get());
}

absl::Status CopyByBitmap(Call& call, const TensorView& data, size_t begin,
                          size_t end, const Bitmap& bitmap, void* out) {
  if (data.size() == 0 || bitmap.hits() == 0) return absl::OkStatus();
  const MaskedRows selection =
      DescribeCompress(data, begin, end, bitmap.hits());
  const CopyBuffers buffers(data, out);
  call.copy =
      PlanCopy(selection.rows,
               TraitsOf(bitmap, selection.candidates, TargetOf(call.context)),
               buffers.alignment(), call.resources);
  return RunCopy(call.context, *call.copy, selection, bitmap, buffers);
}

absl::Status ScanHits(Call& call, const char* name, const TensorView& x,
                      const Comparison* comparison, BitmapStorage& storage) {
  PLUCK_RETURN_IF_ERROR(CheckInput(name, x));
  PLUCK_ASSIGN_OR_RETURN(const HitRule rule,
                         MakeHitRule(name, x.type(), comparison));
  PLUCK_RETURN_IF_ERROR(storage.Reserve(*Access::AllocatorOf(call.context),
                                        x.size(),
                                        call.resources.tuning.chunk_words));
  if (x.size() != 0 && IsSmallScan(x, rule, call.resources.tuning)) {
    call.scan = ScanPlan{ScanSource::kInPlace, rule};
    RunSmallScan(TargetOf(call.context), *call.scan, x, storage.bitmap());
  } else if (x.size() != 0) {
    if (x.is_contiguous()) {
      ScanInOrder(call, x, StridedLayout(x), rule, storage.bitmap());
    } else {
      ScanStrided(call, x, rule, storage.bitmap());
    }
    call.resources.awake = call.scan->tasks > 1;
  }
  call.hits = storage.bitmap().hits();
  return absl::OkStatus();
}

absl::StatusOr<int64_t> CountHits(Call& call, const TensorView& x,
                                  const Comparison* comparison) {
  PLUCK_RETURN_IF_ERROR(CheckInput("x", x));
  PLUCK_ASSIGN_OR_RETURN(const HitRule rule,
                         MakeHitRule("x", x.type(), comparison));
  if (x.size() == 0) return 0;
  // Order does not matter to a count: memory's own is the fastest, and a
  // broadcast dimension only multiplies.
  StridedLayout elements =
      x.is_contiguous() ? StridedLayout(x) : StridedLayout::InMemoryOrder(x);
  const int64_t origin = x.is_contiguous() ? 0 : elements.MakeAscending();
  call.scan =
      PlanScan(elements, x.type(), rule, call.resources, /*only_counts=*/true);
  call.hits = RunCount(call.context, *call.scan, x, elements, origin) *
              (x.size() / elements.size());
  return *call.hits;
}

}  // namespace pluck::internal
