#include "pluck/benchmarks/memory_limit.h"

#include <algorithm>

#include "oneapi/tbb/parallel_for.h"
#include "oneapi/tbb/partitioner.h"
#include "pluck/dispatch/compiled_targets.h"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "benchmarks/pluck_memory_limit.cc"
#include "hwy/foreach_target.h"
#include "hwy/cache_control.h"
#include "hwy/highway.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace pluck::benchmarks::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Moves whole lines, in `steps` rounds of reading and then writing.
void MoveLines(const uint8_t* in, size_t in_lines, uint8_t* out,
               size_t out_lines, size_t steps, bool stream) {
  const hn::CappedTag<uint8_t, 64> d;
  const size_t reads = in_lines / steps + 1;
  const size_t writes = out_lines / steps + 1;
  auto sum = hn::Zero(d);
  for (size_t read = 0, written = 0;
       read < in_lines * 64 || written < out_lines * 64;) {
    const size_t read_end = std::min(in_lines * 64, read + reads * 64);
    const size_t write_end = std::min(out_lines * 64, written + writes * 64);
    HWY_UNROLL(4)
    for (; read < read_end; read += hn::Lanes(d))
      sum = hn::Xor(sum, hn::Load(d, in + read));
    for (; written < write_end; written += hn::Lanes(d)) {
      stream ? hn::Stream(sum, d, out + written)
             : hn::Store(sum, d, out + written);
    }
  }
  if (stream) hwy::FlushStream();
  hwy::PreventElision(hn::GetLane(sum));
}

}  // namespace pluck::benchmarks::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pluck::benchmarks {

HWY_EXPORT(MoveLines);

namespace {

// Calls `visit` with one address in each cache line of the row.
template <typename Visit>
void ForEachLine(const uint8_t* row, size_t bytes, const Visit& visit) {
  visit(row);
  const size_t second = 64 - reinterpret_cast<uintptr_t>(row) % 64;
  for (size_t at = second; at < bytes; at += 64) visit(row + at);
}

// The first and last byte of a row of up to 64 bytes are in all of its lines.
// Visiting both costs less than a branch that cannot be predicted.
template <typename Visit>
void ForBothEnds(const uint8_t* row, size_t bytes, const Visit& visit) {
  visit(row);
  visit(row + bytes - 1);
}

template <bool kNarrow>
void ReadSomeRows(const uint8_t* table, const int64_t* offsets, size_t rows,
                  size_t row_bytes, size_t ahead) {
  const auto visit_row = [&](size_t i, const auto& visit) {
    kNarrow ? ForBothEnds(table + offsets[i], row_bytes, visit)
            : ForEachLine(table + offsets[i], row_bytes, visit);
  };
  uint32_t sum = 0;
  for (size_t i = 0; i < rows; ++i) {
    if (ahead != 0 && i + ahead < rows) {
      visit_row(i + ahead,
                [](const uint8_t* at) { __builtin_prefetch(at, 0, 2); });
    }
    visit_row(i, [&](const uint8_t* at) { sum += *at; });
  }
  hwy::PreventElision(sum);
}

}  // namespace

extern "C" void ReadRows(const uint8_t* table, const int64_t* offsets,
                         size_t rows, size_t row_bytes, int ahead,
                         int threads) {
  const auto loop = row_bytes <= 64 ? ReadSomeRows<true> : ReadSomeRows<false>;
  const auto read = [&](int i) {
    const size_t begin = rows * i / threads;
    const size_t end = rows * (i + 1) / threads;
    loop(table, offsets + begin, end - begin, row_bytes, ahead);
  };
  threads == 1 ? read(0)
               : tbb::parallel_for(0, threads, read, tbb::static_partitioner());
}

extern "C" void MoveMemory(const uint8_t* in, size_t in_bytes, uint8_t* out,
                           size_t out_bytes, int way, int threads) {
  const size_t in_lines = in_bytes / 64 / threads;
  const size_t out_lines = out_bytes / 64 / threads;
  const size_t steps = way < 2 ? 1 : 1 + std::max(in_lines, out_lines) / 16;
  const auto move = [&](int i) {
    HWY_DYNAMIC_DISPATCH(MoveLines)
    (in + i * in_lines * 64, in_lines, out + i * out_lines * 64, out_lines,
     steps, way % 2 == 1);
  };
  threads == 1 ? move(0)
               : tbb::parallel_for(0, threads, move, tbb::static_partitioner());
}

}  // namespace pluck::benchmarks
#endif
