// The C++ snippets of the README and docs/, as a test.

#include <cstdint>
#include <string>
#include <vector>

#include "pluck/dispatch/tbb_context.h"
#include "pluck/kernels/compress.h"
#include "pluck/kernels/gather.h"
#include "pluck/kernels/nonzero.h"
#include "pluck/kernels/where.h"

int main() {
  const pluck::Context context = pluck::TbbContext();
  const float table[] = {0, 1, 10, 11, 20, 0};
  const int64_t ids[] = {2, 0};
  const pluck::TensorView data(table, {3, 2});

  absl::StatusOr<pluck::Tensor> rows = pluck::Gather(context, data, {ids, {2}});
  absl::StatusOr<pluck::Tensor> where = pluck::NonZero(context, data);
  if (!rows.ok() || !where.ok()) return 1;

  float column[3];
  pluck::GatherOptions options;
  options.mode = pluck::IndexMode::kClip;
  absl::Status status = pluck::GatherInto(context, data, {ids, {}}, /*axis=*/1,
                                          {column, {3}}, options);
  if (!status.ok()) return 1;

  absl::StatusOr<pluck::NonZeroScan> scan =
      pluck::ScanWhere(context, data, {pluck::CompareOp::kGreater, 10.5F});
  if (!scan.ok()) return 1;
  const int64_t count = scan->count();
  std::vector<int64_t> coordinates(count * 2);
  std::vector<float> values(count);
  status = scan->WriteTo({coordinates.data(), {count, 2}},
                         pluck::Layout::kCountByRank);
  status.Update(pluck::CompressInto(context, data, *scan, /*axis=*/std::nullopt,
                                    {values.data(), {count}}));

  std::vector<std::string> lines;
  const pluck::Context traced = context.WithTrace(
      [&](const std::string& line) { lines.push_back(line); });
  rows = pluck::Gather(traced, data, {ids, {2}});
  if (!rows.ok() || lines.size() != 1) return 1;

  const bool right = status.ok() && rows->As<float>()->front() == 20 &&
                     where->shape() == pluck::TensorShape({2, 4}) &&
                     column[1] == 11 &&
                     coordinates == std::vector<int64_t>({1, 1, 2, 0}) &&
                     values == std::vector<float>({11, 20});
  return right ? 0 : 1;
}
