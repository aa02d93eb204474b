#include "pluck/kernels/internal/gather/copy_sinks.h"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <string>

#include "pluck/kernels/internal/gather/row_pieces.h"
#include "pluck/kernels/internal/layout/packed_bits.h"
#include "pluck/kernels/internal/layout/stack_array.h"
#include "pluck/kernels/internal/layout/strided_reader.h"
#include "pluck/kernels/internal/layout/try_to_allocate.h"

namespace pluck::internal {
namespace {

// The offsets of packed rows are turned into bytes this many at a time.
constexpr int64_t kBatch = 512;

// What all the sinks here have.
class CopySink : public PartSink {
 public:
  CopySink(int64_t target, const CopyPlan& plan, const Addressing& rows,
           const CopyBuffers& buffers)
      : loops_(GetCopyLoops(target)),
        plan_(plan),
        row_(rows.row),
        width_(rows.width),
        out_elements_(rows.out_elements()),
        buffers_(buffers) {}

 protected:
  void TakeEachAsAPart(const RowBatch& batch) const {
    for (int64_t i = 0; i < batch.count; ++i) {
      TakePart(batch.base + batch.offsets[i], 0, row_.size(),
               batch.out_element + i * row_.size());
    }
  }

  // Overwrites those rows of the batch that take the fill value.
  void FillRows(const RowBatch& batch) const {
    if (batch.fills == nullptr) return;
    ForEachSetBit(batch.fills, batch.count, [&](int64_t i) {
      Fill(batch.out_element + i * row_.size(), row_.size());
    });
  }

  const CopyLoops& loops_;
  const CopyPlan& plan_;
  const StridedLayout& row_;
  const int64_t width_;
  const int64_t out_elements_;
  const CopyBuffers& buffers_;
};

// Fills plain elements, however their rows are copied.
class PlainSink : public CopySink {
 public:
  using CopySink::CopySink;

  void Fill(int64_t out_element, int64_t count) const final {
    uint8_t* const to = Out(out_element);
    const int64_t bytes = count * width_;
    if (buffers_.fill == nullptr) return void(std::memset(to, 0, bytes));
    std::memcpy(to, buffers_.fill, width_);
    for (int64_t done = width_; done < bytes; done *= 2) {
      std::memcpy(to + done, to, std::min(done, bytes - done));
    }
  }

 protected:
  // Like FillRows, but faster for rows of one element.
  void FillPlainRows(const RowBatch& batch) const {
    const uint64_t* const bits = batch.fills;
    const int64_t count = batch.count;
    const int64_t out_element = batch.out_element;
    if (bits == nullptr ||
        std::all_of(bits, bits + (count + 63) / 64,
                    [](uint64_t word) { return word == 0; })) {
      return;
    }
    // A streamed store of the row must not land after its fill.
    if (plan_.row.stores != StoreMode::kPlain) loops_.flush_streams();
    switch (row_.size() == 1 ? width_ : 0) {
      case 1:
        return FillElements<uint8_t>(bits, count, Out(out_element));
      case 2:
        return FillElements<uint16_t>(bits, count, Out(out_element));
      case 4:
        return FillElements<uint32_t>(bits, count, Out(out_element));
      case 8:
        return FillElements<uint64_t>(bits, count, Out(out_element));
      default:
        FillRows(batch);
    }
  }

  uint8_t* Out(int64_t element) const {
    return buffers_.out + element * width_;
  }

 private:
  template <typename T>
  void FillElements(const uint64_t* bits, int64_t count, uint8_t* out) const {
    T value = 0;
    if (buffers_.fill != nullptr) std::memcpy(&value, buffers_.fill, sizeof(T));
    ForEachSetBit(bits, count, [&](int64_t i) {
      std::memcpy(out + i * sizeof(T), &value, sizeof(T));
    });
  }
};

class ContiguousSink final : public PlainSink {
 public:
  using PlainSink::PlainSink;

  void TakeRows(const RowBatch& batch) const override {
    copier_.CopyRows({buffers_.data + batch.base, batch.offsets,
                      static_cast<size_t>(batch.count),
                      static_cast<size_t>(row_.size() * width_),
                      Out(batch.out_element), plan_.merges_rows,
                      static_cast<size_t>(plan_.prefetch_rows),
                      batch.next_indices, batch.next_source});
    FillPlainRows(batch);
  }

  void TakePart(int64_t offset, int64_t first, int64_t count,
                int64_t out_element) const override {
    copier_.CopyBytes(buffers_.data + offset + first * width_, count * width_,
                      Out(out_element));
  }

 private:
  const RowCopier copier_{loops_, plan_.row.loop, plan_.row.stores,
                          plan_.prefetch_rows != 0};
};

// For strided rows, whose pieces are copied as if they were rows.
class PiecesSink final : public PlainSink {
 public:
  PiecesSink(int64_t target, const CopyPlan& plan, const Addressing& rows,
             const CopyBuffers& buffers)
      : PlainSink(target, plan, rows, buffers),
        reader_(target, plan.row, rows.row, rows.width),
        pieces_(target, plan.sink, reader_.pattern(), reader_.pieces(),
                plan.row.piece_elements) {}

  void TakeRows(const RowBatch& batch) const override {
    if (plan_.row.tiled_dim || (batch.count == 1 && plan_.row.evenly_spaced)) {
      TakeEachAsAPart(batch);
      return FillPlainRows(batch);
    }
    pieces_.ForEachList(batch, [&](int64_t base, const int64_t* offsets,
                                   int64_t count, int64_t out_element) {
      reader_.copier().CopyRows({buffers_.data + base, offsets,
                                 static_cast<size_t>(count),
                                 reader_.piece_bytes(), Out(out_element)});
    });
    FillPlainRows(batch);
  }

  void TakePart(int64_t offset, int64_t first, int64_t count,
                int64_t out_element) const override {
    reader_.Read(buffers_.data + offset, first, count, Out(out_element));
  }

 private:
  const StridedReader reader_;
  const RowPieces pieces_;
};

// Packed types cannot be strided, so rows are contiguous. Offsets count bits.
class PackedSink final : public CopySink {
 public:
  PackedSink(int64_t target, const CopyPlan& plan, const Addressing& rows,
             const CopyBuffers& buffers)
      : CopySink(target, plan, rows, buffers) {
    // The bits after the last element are zero.
    buffers.out[(out_elements_ * width_ - 1) / 8] = 0;
  }

  void TakeRows(const RowBatch& batch) const override {
    if (plan_.sink == SinkKind::kPackedBytes) {
      TakeWholeBytes(batch);
    } else {
      TakeEachAsAPart(batch);
    }
    FillRows(batch);
  }

  void TakePart(int64_t offset, int64_t first, int64_t count,
                int64_t out_element) const override {
    CopyBits(loops_, buffers_.data, offset + first * width_, count * width_,
             buffers_.out, out_element * width_);
  }

  void Fill(int64_t out_element, int64_t count) const override {
    const int width = static_cast<int>(width_);
    const unsigned bits =
        buffers_.fill != nullptr ? ReadBits(buffers_.fill, 0, width) : 0;
    for (int64_t i = out_element; i < out_element + count; ++i) {
      WriteBits(bits, width, buffers_.out, i * width);
    }
  }

 private:
  void TakeWholeBytes(const RowBatch& batch) const {
    const RowCopier copier(loops_, plan_.row.loop);
    const int64_t row_bytes = row_.size() * width_ / 8;
    uint8_t* const out = buffers_.out + batch.out_element * width_ / 8;
    PLUCK_STACK_ARRAY(int64_t, offsets, std::min(kBatch, batch.count));
    for (int64_t done = 0; done < batch.count; done += kBatch) {
      const int64_t rows = std::min(kBatch, batch.count - done);
      for (int64_t i = 0; i < rows; ++i) {
        offsets[i] = (batch.base + batch.offsets[done + i]) / 8;
      }
      copier.CopyRows({buffers_.data, offsets, static_cast<size_t>(rows),
                       static_cast<size_t>(row_bytes), out + done * row_bytes});
    }
  }
};

class StringSink final : public CopySink {
 public:
  using CopySink::CopySink;

  void TakeRows(const RowBatch& batch) const override {
    TakeEachAsAPart(batch);
    FillRows(batch);
  }

  void TakePart(int64_t offset, int64_t first, int64_t count,
                int64_t out_element) const override {
    row_.ForEachLine(first, count,
                     [&](int64_t start, int64_t done, int64_t length) {
                       Assign(buffers_.data + (offset + start),
                              row_.line().stride, length, out_element + done);
                       return true;
                     });
  }

  void Fill(int64_t out_element, int64_t count) const override {
    const std::string empty;
    Assign(buffers_.fill != nullptr ? buffers_.fill
                                    : reinterpret_cast<const uint8_t*>(&empty),
           0, count, out_element);
  }

  // Call this only after all tasks have finished.
  absl::Status status() const {
    if (!out_of_memory_.load(std::memory_order_relaxed))
      return absl::OkStatus();
    // Frees the copied strings first, because the error message needs memory
    // too.
    for (int64_t i = 0; i < out_elements_; ++i) std::string().swap(out()[i]);
    return absl::ResourceExhaustedError(
        "cannot allocate the characters of the output's strings");
  }

 private:
  std::string* out() const {
    return reinterpret_cast<std::string*>(buffers_.out);
  }

  void Assign(const uint8_t* from, int64_t stride, int64_t count,
              int64_t out_element) const {
    const auto copy = [&] {
      for (int64_t i = 0; i < count; ++i) {
        out()[out_element + i] =
            *reinterpret_cast<const std::string*>(from + i * stride);
      }
    };
    if (out_of_memory_.load(std::memory_order_relaxed)) return;
    if (!TryToAllocate(copy))
      out_of_memory_.store(true, std::memory_order_relaxed);
  }

  mutable std::atomic<bool> out_of_memory_{false};
};

}  // namespace

absl::Status WithCopySink(int64_t target, const CopyPlan& plan,
                          const Addressing& rows, const CopyBuffers& buffers,
                          absl::FunctionRef<void(const PartSink&)> use) {
  switch (plan.sink) {
    case SinkKind::kRows:
      use(ContiguousSink(target, plan, rows, buffers));
      break;
    case SinkKind::kFewPieces:
    case SinkKind::kManyPieces:
      use(PiecesSink(target, plan, rows, buffers));
      break;
    case SinkKind::kPackedBytes:
    case SinkKind::kPackedBits:
      use(PackedSink(target, plan, rows, buffers));
      break;
    case SinkKind::kStrings: {
      const StringSink sink(target, plan, rows, buffers);
      use(sink);
      return sink.status();
    }
  }
  return absl::OkStatus();
}

}  // namespace pluck::internal
