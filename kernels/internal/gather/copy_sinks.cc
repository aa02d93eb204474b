#include "pluck/kernels/internal/gather/copy_sinks.h"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <string>

#include "pluck/kernels/internal/gather/row_pieces.h"
#include "pluck/kernels/internal/layout/packed_bits.h"
#include "pluck/kernels/internal/layout/row_writer.h"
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

  // Calls visit(row, columns) for `count` elements of the output.
  template <typename Visit>
  void ForEachPartOfARow(int64_t element, int64_t count,
                         const Visit& visit) const {
    int64_t row = element / row_.size();
    for (int64_t first = element % row_.size(); count != 0; first = 0) {
      const int64_t length = std::min(count, row_.size() - first);
      visit(row++, Columns{first, length});
      count -= length;
    }
  }

  // Not for packed elements.
  uint8_t* Out(int64_t element) const {
    if (buffers_.layout == nullptr) return buffers_.out + element * width_;
    return buffers_.layout->RowAt(element / row_.size()) +
           buffers_.layout->row.Offset(element % row_.size());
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
    if (buffers_.layout == nullptr)
      return FillWith(buffers_.fill, width_, count * width_, Out(out_element));
    ForEachPartOfARow(out_element, count, [&](int64_t row, Columns columns) {
      FillWith(buffers_.fill, width_, columns.count * width_,
               buffers_.layout->RowAt(row) + columns.first * width_);
    });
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
    switch (row_.size() == 1 && buffers_.layout == nullptr ? width_ : 0) {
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
    RowCopy copy = {buffers_.data + batch.base,
                    batch.offsets,
                    static_cast<size_t>(batch.count),
                    static_cast<size_t>(row_.size() * width_),
                    buffers_.out,
                    plan_.merges_rows,
                    static_cast<size_t>(plan_.prefetch_rows),
                    batch.next_indices,
                    batch.next_source};
    if (buffers_.layout != nullptr) {
      CopyByLines(copy, batch.out_element / row_.size());
    } else {
      copy.out += batch.out_element * width_;
      copier_.CopyRows(copy);
    }
    FillPlainRows(batch);
  }

  void TakePart(int64_t offset, int64_t first, int64_t count,
                int64_t out_element) const override {
    copier_.CopyBytes(buffers_.data + offset + first * width_, count * width_,
                      Out(out_element));
  }

 private:
  void CopyByLines(RowCopy copy, int64_t first_row) const {
    copy.gap = buffers_.layout->gap();
    buffers_.layout->rows.ForEachLine(
        first_row, static_cast<int64_t>(copy.count),
        [&](int64_t start, int64_t /*done*/, int64_t length) {
          copy.out = buffers_.out + start;
          copy.count = length;
          copier_.CopyRows(copy);
          copy.offsets += length;
          copy.next_indices = copy.next_source = {};
          return true;
        });
  }

  const RowCopier copier_{loops_, plan_.row.loop, plan_.row.stores,
                          plan_.prefetch_rows != 0};
};

class PairedSink final : public CopySink {
 public:
  PairedSink(const Context& context, const CopyPlan& plan,
             const Addressing& rows, const CopyBuffers& buffers)
      : CopySink(TargetOf(context), plan, rows, buffers),
        writer_(TargetOf(context), TuningOf(context), *buffers.layout, rows.row,
                buffers.type) {}

  void TakeRows(const RowBatch& batch) const override {
    writer_.Write(buffers_.data + batch.base, batch.offsets,
                  batch.out_element / row_.size(), batch.count,
                  {0, row_.size()}, plan_.prefetch_rows);
    FillRows(batch);
  }

  void TakePart(int64_t offset, int64_t first, int64_t count,
                int64_t out_element) const override {
    writer_.Write(buffers_.data, &offset, out_element / row_.size(), 1,
                  {first, count});
  }

  void Fill(int64_t out_element, int64_t count) const override {
    ForEachPartOfARow(out_element, count, [&](int64_t row, Columns columns) {
      writer_.Fill(buffers_.fill, row, columns);
    });
  }

 private:
  const RowWriter writer_;
};

// Not inlined, so that other calls do not pay for this stack frame.
[[gnu::noinline]] void WithPairedSink(
    const Context& context, const CopyPlan& plan, const Addressing& rows,
    const CopyBuffers& buffers, absl::FunctionRef<void(const PartSink&)> use) {
  use(PairedSink(context, plan, rows, buffers));
}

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
    for (int64_t i = 0; i < out_elements_; ++i) std::string().swap(StringAt(i));
    return absl::ResourceExhaustedError(
        "cannot allocate the characters of the output's strings");
  }

 private:
  std::string& StringAt(int64_t element) const {
    return *reinterpret_cast<std::string*>(Out(element));
  }

  void Assign(const uint8_t* from, int64_t stride, int64_t count,
              int64_t out_element) const {
    const auto copy = [&] {
      for (int64_t i = 0; i < count; ++i) {
        StringAt(out_element + i) =
            *reinterpret_cast<const std::string*>(from + i * stride);
      }
    };
    if (out_of_memory_.load(std::memory_order_relaxed)) return;
    if (!TryToAllocate(copy))
      out_of_memory_.store(true, std::memory_order_relaxed);
  }

  mutable std::atomic<bool> out_of_memory_{false};
};

// Not inlined, so that other calls do not pay for this stack frame.
[[gnu::noinline]] absl::Status WithLayout(
    CopyBuffers buffers, const MutableTensorView& to, int64_t row_elements,
    absl::FunctionRef<absl::Status(const CopyBuffers&)> use) {
  const RowLayout layout(to, row_elements);
  buffers.layout = &layout;
  return use(buffers);
}

}  // namespace

absl::Status WithCopyBuffers(
    const TensorView& from, const MutableTensorView& to, int64_t row_elements,
    const void* fill, absl::FunctionRef<absl::Status(const CopyBuffers&)> use) {
  const CopyBuffers buffers = {
      from.type(), static_cast<const uint8_t*>(from.data()),
      static_cast<uint8_t*>(to.data()), static_cast<const uint8_t*>(fill)};
  return to.is_contiguous() && to.type() == from.type()
             ? use(buffers)
             : WithLayout(buffers, to, row_elements, use);
}

OutputTraits CopyBuffers::Traits() const {
  OutputTraits traits;
  auto bits = reinterpret_cast<uintptr_t>(out);
  if (layout != nullptr) {
    const StridedLayout& rows = layout->rows;
    const int64_t row_bytes = layout->row.size() * layout->width;
    traits.converts = layout->type != type;
    traits.has_contiguous_rows = layout->has_contiguous_rows();
    traits.is_contiguous = traits.has_contiguous_rows && rows.IsLine(row_bytes);
    traits.line_rows = rows.line().size;
    traits.gap = layout->gap();
    traits.has_even_lines = rows.rank() <= 2;
    bits |= traits.gap;
    for (size_t i = 0; i + 1 < rows.rank(); ++i) bits |= rows.dim(i).stride;
    traits.fills_cache_lines = (bits | row_bytes) % kCacheLine == 0;
  }
  traits.is_aligned = bits % kStreamBytes == 0;
  return traits;
}

absl::Status WithCopySink(const Context& context, const CopyPlan& plan,
                          const Addressing& rows, const CopyBuffers& buffers,
                          absl::FunctionRef<void(const PartSink&)> use) {
  const int64_t target = TargetOf(context);
  switch (plan.sink) {
    case SinkKind::kPairs:
      WithPairedSink(context, plan, rows, buffers, use);
      break;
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
