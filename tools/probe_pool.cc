#include "pluck/tools/probe_pool.h"

#include <algorithm>
#include <cstring>
#include <memory>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "pluck/base/status.h"
#include "pluck/kernels/compress.h"
#include "pluck/kernels/gather.h"
#include "pluck/kernels/gather_elements.h"
#include "pluck/kernels/gather_nd.h"
#include "pluck/kernels/gather_reduce.h"
#include "pluck/kernels/nonzero.h"
#include "pluck/kernels/scatter.h"
#include "pluck/kernels/where.h"

namespace pluck::tools {
namespace {

// Both buffers leave room for Vary(), which adds up to a quarter.
constexpr int64_t kHugeTable = 128 * kMiB;
constexpr int64_t kHugeTableTravel = 32 * kMiB;
constexpr int64_t kDataBytes = kHugeTable * 5 / 4 + kHugeTableTravel;
constexpr int64_t kLargestOutput = 40 * kMiB;
constexpr int64_t kOutBytes = kLargestOutput * 5 / 4;

using Indices = std::shared_ptr<std::vector<int64_t>>;

std::string Size(int64_t bytes) {
  return bytes >= kMiB ? absl::StrCat(bytes / kMiB, " MiB")
                       : absl::StrCat(bytes / kKiB, " KiB");
}

std::string NameOf(int64_t table_bytes, int64_t row_bytes) {
  return absl::StrCat(row_bytes, "-byte rows of ", Size(table_bytes));
}

// A huge table moves between calls, or the picked rows would stay cached.
struct Table {
  MutableTensorView Next() {
    shift = (shift + step) % kHugeTableTravel;
    return {data + shift / 4, {rows, row}};
  }

  std::string name;
  float* data;
  int64_t rows;
  int64_t row;  // In elements.
  int64_t step;
  int64_t shift = 0;
};

// Makes the probes of one draw. The data is floats, spread evenly over [0, 1).
class Maker {
 public:
  Maker(float* data, float* out, uint64_t seed)
      : data_(data), out_(out), random_(seed) {}

  Probes Make() && {
    AddTables();
    AddOutputs();
    AddLayouts();
    AddElementsAndTuples();
    AddScatters();
    AddBags();
    AddMasks();
    return std::move(probes_);
  }

 private:
  void AddTables() {
    for (const auto& [table, row] : {std::pair<int64_t, int64_t>{16 * kKiB, 4},
                                     {256 * kKiB, 8},
                                     {2 * kMiB, 32},
                                     {8 * kMiB, 4},
                                     {16 * kMiB, 12},
                                     {kHugeTable, 8},
                                     {kHugeTable, 64},
                                     {kHugeTable, 256},
                                     {kHugeTable, 3 * kKiB},
                                     {kHugeTable, 24 * kKiB},
                                     {512 * kKiB, kKiB},
                                     {kMiB, 6 * kKiB}}) {
      AddRows(NameOf(table, row), table, row,
              std::min(row * 48 * kKiB, table == kHugeTable ? 3 * kMiB : kMiB));
    }
    AddRows("a small call", 16 * kKiB, 64, 4 * kKiB);
    for (const int64_t out : {192 * kKiB, 768 * kKiB, 2 * kMiB}) {
      AddRows(absl::StrCat(Size(out), " out, after a pause"), kMiB, 256, out);
      probes_.back().after_idle = true;
    }
  }

  void AddOutputs() {
    for (const bool read : {false, true}) {
      const char* const then = read ? " out, then read" : " out";
      for (const int64_t out : {3 * kMiB, 6 * kMiB, 12 * kMiB, kLargestOutput})
        AddRows(absl::StrCat("wide rows, ", Size(out), then), 4 * kMiB, kKiB,
                out, read);
      AddRows(absl::StrCat("narrow rows, 24 MiB", then), 64 * kKiB, 16,
              24 * kMiB, read);
    }
  }

  void AddLayouts() {
    const int64_t n = Vary(1024);
    const Indices sorted = Draw(64 * n, 2048 * n);
    std::sort(sorted->begin(), sorted->end());
    AddGather("sorted indices", {data_, {2048 * n}}, sorted, 0);
    AddGather("small slabs", {data_, {64 * n, 8}}, Draw(3, 8), 1);
    AddGather("large slabs", {data_, {8 * n, 512}}, Draw(96, 512), 1);
    AddGather("strided rows", {data_, {4 * n, 64}, {512, 8}},
              Draw(2 * n, 4 * n), 0);
    AddGather("transposed data", {data_, {n, 512}, {4, 4 * n}}, Draw(n / 2, n),
              0);
  }

  void AddElementsAndTuples() {
    for (const int64_t length : {256, 64 * 1024}) {
      const int64_t lines = Vary(2 * kMiB / length);
      const int64_t picks = length / 16;
      Add(absl::StrCat("GatherElements, lines of ", length),
          [data = TensorView(data_, {lines, length}),
           indices = Draw(lines * picks, length),
           out = MutableTensorView(out_, {lines, picks})](const Context& c) {
            return GatherElementsInto(c, data, {indices->data(), out.shape()},
                                      1, out);
          });
    }
    const int64_t height = Vary(4096);
    Add("GatherElements, down columns",
        [data = TensorView(data_, {height, 512}),
         indices = Draw(128 * 512, height),
         out = MutableTensorView(out_, {128, 512})](const Context& c) {
          return GatherElementsInto(c, data, {indices->data(), out.shape()}, 0,
                                    out);
        });
    for (const int64_t row : {1, 32}) {
      const int64_t side = Vary(384);
      const int64_t count = Vary(32 * kKiB);
      Add(absl::StrCat("GatherND, ", 4 * row, "-byte rows"),
          [count, data = TensorView(data_, {side, side, row}),
           indices = Draw(2 * count, side),
           out = MutableTensorView(out_, {count, row})](const Context& c) {
            return GatherNDInto(c, data, {indices->data(), {count, 2}}, 0, out);
          });
    }
  }

  void AddScatters() {
    for (const auto& [table, row] : {std::pair<int64_t, int64_t>{512 * kKiB, 4},
                                     {2 * kMiB, 256},
                                     {8 * kMiB, 16},
                                     {kHugeTable, 4},
                                     {kHugeTable, 64},
                                     {kHugeTable, 512}}) {
      AddScatter(Reduction::kAdd, table, row);
    }
    AddScatter(Reduction::kNone, kHugeTable, 128);
    AddScatter(Reduction::kNone, 16 * kMiB, 6 * kKiB);
  }

  // It adds zeros or assigns a copy of the data, which so stays evenly spread.
  void AddScatter(Reduction reduction, int64_t table_bytes, int64_t row_bytes) {
    const Table table = DrawTable(table_bytes, row_bytes);
    const int64_t count = Vary(std::min(32 * kKiB, 2 * kMiB / row_bytes));
    const bool adds = reduction == Reduction::kAdd;
    const auto updates =
        std::make_shared<std::vector<float>>(count * table.row);
    if (!adds) std::copy_n(data_, updates->size(), updates->begin());
    Add(absl::StrCat("Scatter, ", adds ? "adding " : "assigning ", table.name),
        [=, table = table,
         indices = Draw(count, table.rows)](const Context& c) mutable {
          return ScatterInPlace(c, table.Next(), {indices->data(), {count}},
                                {updates->data(), {count, table.row}}, 0,
                                {reduction});
        });
  }

  void AddBags() {
    AddBagsOf(2 * kMiB, 64, 8);
    AddBagsOf(8 * kMiB, 512, 40);
    AddBagsOf(kHugeTable, 16, 2);
    AddBagsOf(kHugeTable, 256, 20);
    AddBagsOf(kHugeTable, 3 * kKiB, 4);
  }

  void AddBagsOf(int64_t table_bytes, int64_t row_bytes, int64_t length) {
    const Table table = DrawTable(table_bytes, row_bytes);
    const int64_t bags =
        Vary(std::min(32 * kKiB, 3 * kMiB / row_bytes)) / length;
    Add(absl::StrCat("GatherReduce, bags of ", length, ", ", table.name),
        [=, table = table, indices = Draw(bags * length, table.rows),
         out = MutableTensorView(out_, {bags, table.row})](
            const Context& c) mutable {
          return GatherReduceInto(c, table.Next(),
                                  TensorView(indices->data(), {bags, length}),
                                  std::nullopt, out);
        });
  }

  void AddMasks() {
    for (const int percent : {1, 4, 10, 50}) {
      AddNonZero(percent, Vary(1024));
      AddCompress(percent, 1);
    }
    AddCompress(5, 2);
    AddCompress(20, 2);
    AddCompress(10, 16);
    for (const int percent : {2, 30}) {
      const TensorView x(data_ + Vary(kMiB), {Vary(2 * kMiB)});
      const Comparison less(CompareOp::kLess,
                            static_cast<float>(percent) / 100);
      Add(absl::StrCat("FindWhere, ", percent, "% hits"),
          [=](const Context& c) { return FindWhere(c, x, less).status(); });
      Add(absl::StrCat("CompressWhere, ", percent, "% hits"),
          [=](const Context& c) { return CompressWhere(c, x, less).status(); });
    }
    Add("CountNonZero, 32 MiB",
        [x = TensorView(data_, {Vary(8 * kMiB)})](const Context& c) {
          return CountNonZero(c, x).status();
        });
    const int64_t n = Vary(512);
    Add("FindWhere, transposed data",
        [x = TensorView(data_, {n, 512}, {4, 4 * n})](const Context& c) {
          return FindWhere(c, x, {CompareOp::kLess, 0.05F}).status();
        });
  }

  // With `read`, the output is then read, as the next operator would.
  void AddRows(const std::string& kind, int64_t table_bytes, int64_t row_bytes,
               int64_t out_bytes, bool read = false) {
    const Table table = DrawTable(table_bytes, row_bytes);
    const int64_t count = Vary(out_bytes) / row_bytes;
    Add("Gather, " + kind, [=, table = table, indices = Draw(count, table.rows),
                            out = MutableTensorView(out_, {count, table.row})](
                               const Context& c) mutable {
      PLUCK_RETURN_IF_ERROR(
          GatherInto(c, table.Next(), {indices->data(), {count}}, 0, out));
      return read ? CountNonZero(c, out).status() : absl::OkStatus();
    });
  }

  void AddGather(const std::string& kind, const TensorView& data,
                 const Indices& indices, int64_t axis) {
    const auto count = static_cast<int64_t>(indices->size());
    TensorShape shape = data.shape();
    shape[axis] = count;
    Add("Gather, " + kind,
        [=, out = MutableTensorView(out_, shape)](const Context& c) {
          return GatherInto(c, data, {indices->data(), {count}}, axis, out);
        });
  }

  void AddNonZero(int percent, int64_t lines) {
    const Mask mask = DrawMask(lines * kKiB, percent);
    const MutableTensorView out(DataType::GetType<int64_t>(), out_,
                                {2, mask.hits});
    Add(absl::StrCat("NonZero, ", percent, "% hits"), [=](const Context& c) {
      return NonZeroInto(c, {mask.bytes->data(), {lines, kKiB}}, out).status();
    });
  }

  void AddCompress(int percent, int64_t row) {
    const int64_t size = Vary(kMiB / row);
    const Mask mask = DrawMask(size, percent);
    const TensorView data(data_, {size, row});
    const MutableTensorView out(out_, {mask.hits, row});
    Add(absl::StrCat("Compress, ", 4 * row, "-byte rows, ", percent, "% hits"),
        [=](const Context& c) {
          return CompressInto(c, data, TensorView(mask.bytes->data(), {size}),
                              0, out);
        });
  }

  void Add(std::string kind, decltype(Probe::run) run) {
    probes_.push_back({std::move(kind), std::move(run)});
  }

  int64_t Below(int64_t limit) {
    return static_cast<int64_t>(random_() % static_cast<uint64_t>(limit));
  }

  // From 80% to 125% of `size`.
  int64_t Vary(int64_t size) { return size * (800 + Below(450)) / 1000; }

  Table DrawTable(int64_t table_bytes, int64_t row_bytes) {
    return {NameOf(table_bytes, row_bytes), data_,
            Vary(table_bytes) / row_bytes, row_bytes / 4,
            table_bytes == kHugeTable ? 3 * kMiB + 4 * kKiB : 0};
  }

  Indices Draw(int64_t count, int64_t limit) {
    auto indices = std::make_shared<std::vector<int64_t>>(count);
    for (int64_t& index : *indices) index = Below(limit);
    return indices;
  }

  struct Mask {
    std::shared_ptr<std::vector<uint8_t>> bytes;
    int64_t hits = 0;
  };

  Mask DrawMask(int64_t size, int percent) {
    Mask mask = {std::make_shared<std::vector<uint8_t>>(size)};
    for (uint8_t& hit : *mask.bytes) {
      hit = Below(100) < percent ? 1 : 0;
      mask.hits += hit;
    }
    return mask;
  }

  float* const data_;
  float* const out_;
  std::mt19937_64 random_;
  Probes probes_;
};

}  // namespace

absl::StatusOr<ProbePool> ProbePool::Make() {
  ProbePool pool;
  const MLDataType type = DataType::GetType<float>();
  PLUCK_ASSIGN_OR_RETURN(pool.data_,
                         AllocateTensor(Context(), type, {kDataBytes / 4}));
  PLUCK_ASSIGN_OR_RETURN(pool.out_,
                         AllocateTensor(Context(), type, {kOutBytes / 4}));
  // Both are written in full, so that no probe pays for a page's first use.
  std::minstd_rand random(1);
  std::generate_n(static_cast<float*>(pool.data_.data()), kDataBytes / 4,
                  [&] { return static_cast<float>(random()) * 0x1p-31F; });
  std::memset(pool.out_.data(), 1, kOutBytes);
  return pool;
}

Probes ProbePool::Draw() {
  return Maker(static_cast<float*>(data_.data()),
               static_cast<float*>(out_.data()), ++draws_)
      .Make();
}

}  // namespace pluck::tools
