#include "pluck/kernels/plan/row_mover.h"

#include <algorithm>
#include <cstring>
#include <new>
#include <string>

#include "absl/base/config.h"
#include "pluck/kernels/plan/checks.h"
#include "pluck/kernels/plan/packed_bits.h"
#include "pluck/kernels/plan/tasks.h"

namespace pluck::internal {
namespace {

// The offsets of atoms, and of packed rows in bytes, are made this many at a
// time.
constexpr int64_t kBatch = 256;

}  // namespace

RowMover::RowMover(const Context& context, const TensorView& data,
                   size_t row_dim, const MutableTensorView& out,
                   const void* fill)
    : loops_(GetCopyLoops(TargetOf(context))),
      index_loops_(GetIndexLoops(TargetOf(context))),
      data_(static_cast<const uint8_t*>(data.data())),
      out_(static_cast<uint8_t*>(out.data())),
      out_elements_(out.size()),
      fill_(fill),
      type_(data.type()),
      units_(UnitsPerElement(type_)),
      plain_(IsPlain(type_)),
      atoms_(data, row_dim, data.shape().NumDimensions()),
      row_elements_(atoms_.size()),
      atom_elements_(atoms_.PopIfStride(units_)) {
  const Tuning& tuning = TuningOf(context);
  const int64_t row = row_units();
  // Narrow rows that are not whole 16-byte pieces are streamed by way of a
  // copy, which only a larger output repays.
  const int64_t cost = row % 16 != 0 && row < 512 ? 4 : 1;
  stream_ = plain_ && out.size() * units_ / cost >= tuning.stream_min_bytes;
  hardware_gather_ = tuning.hardware_gather != 0 && plain_ &&
                     (row == 4 || row == 8) && data.is_contiguous() &&
                     data.size() * units_ < (int64_t{1} << 31) &&
                     reinterpret_cast<uintptr_t>(data_) % row == 0;
  // The bits after the last packed element are zero.
  if (IsPacked(type_)) out_[(out.size() * units_ - 1) / 8] = 0;
}

void RowMover::Move(int64_t base, const int64_t* offsets, int64_t count,
                    int64_t out_row, const Prefetches& prefetches) {
  if (atoms_.size() > 1) return MoveAtoms(base, offsets, count, out_row);
  MoveRuns(base, offsets, count, row_elements_, out_row * row_elements_,
           prefetches);
}

void RowMover::MoveRuns(int64_t base, const int64_t* offsets, int64_t count,
                        int64_t elements, int64_t out_element,
                        const Prefetches& prefetches) {
  const int64_t run = elements * units_;
  const int64_t to = out_element * units_;
  if (plain_) {
    return loops_.copy_rows({data_ + base, offsets, static_cast<size_t>(count),
                             static_cast<size_t>(run), out_ + to,
                             static_cast<size_t>(prefetches.lookahead), stream_,
                             hardware_gather_ && elements == row_elements_ &&
                                 prefetches.lookahead == 0,
                             prefetches.indices, prefetches.source});
  }
  if (IsString(type_)) {
    for (int64_t i = 0; i < count; ++i) {
      CopyStrings(data_ + base + offsets[i], 1, elements,
                  out_element + i * elements);
    }
  } else if (elements == row_elements_ && run % 8 == 0) {
    // Packed rows that are whole bytes.
    int64_t bytes[kBatch];
    for (int64_t done = 0; done < count; done += kBatch) {
      const int64_t batch = std::min(kBatch, count - done);
      for (int64_t i = 0; i < batch; ++i)
        bytes[i] = (base + offsets[done + i]) / 8;
      loops_.copy_rows({data_, bytes, static_cast<size_t>(batch),
                        static_cast<size_t>(run / 8),
                        out_ + (to + done * run) / 8});
    }
  } else {
    for (int64_t i = 0; i < count; ++i) {
      CopyBits(loops_, data_, base + offsets[i], run, out_, to + i * run);
    }
  }
}

// Strided rows. Short ones are laid out several to a batch.
void RowMover::MoveAtoms(int64_t base, const int64_t* offsets, int64_t count,
                         int64_t out_row) {
  const int64_t atoms = atoms_.size();
  if (atoms > kBatch) {
    for (int64_t i = 0; i < count; ++i) {
      MovePart(base + offsets[i], out_row + i, 0, row_elements_);
    }
    return;
  }
  int64_t within[kBatch];
  std::fill_n(within, atoms, 0);
  atoms_.AddOffsets(index_loops_, 0, atoms, within);
  const int64_t step = kBatch / atoms;
  for (int64_t done = 0; done < count; done += step) {
    const int64_t rows = std::min(step, count - done);
    int64_t batch[kBatch];
    for (int64_t i = 0; i < rows; ++i) {
      for (int64_t a = 0; a < atoms; ++a) {
        batch[i * atoms + a] = offsets[done + i] + within[a];
      }
    }
    MoveRuns(base, batch, rows * atoms, atom_elements_,
             (out_row + done) * row_elements_);
  }
}

void RowMover::MovePart(int64_t offset, int64_t out_row, int64_t begin,
                        int64_t end) {
  while (begin < end) {
    const int64_t atom = begin / atom_elements_;
    const int64_t skipped = begin % atom_elements_;
    const int64_t elements = std::min(atom_elements_ - skipped, end - begin);
    const int64_t count = elements < atom_elements_
                              ? 1
                              : std::min(kBatch, (end - begin) / elements);
    int64_t batch[kBatch];
    std::fill_n(batch, count, skipped * units_);
    atoms_.AddOffsets(index_loops_, atom, count, batch);
    MoveRuns(offset, batch, count, elements, out_row * row_elements_ + begin);
    begin += count * elements;
  }
}

void RowMover::Fill(int64_t first, int64_t count) {
  if (IsString(type_)) {
    const std::string empty;
    return CopyStrings(fill_ != nullptr ? fill_ : &empty, 0, count, first);
  }
  const auto* const fill = static_cast<const uint8_t*>(fill_);
  if (IsPacked(type_)) {
    const int width = static_cast<int>(units_);
    const unsigned bits = fill != nullptr ? ReadBits(fill, 0, width) : 0;
    for (int64_t i = first; i < first + count; ++i) {
      WriteBits(bits, width, out_, i * width);
    }
    return;
  }
  uint8_t* const to = out_ + first * units_;
  const int64_t bytes = count * units_;
  if (fill == nullptr) {
    std::memset(to, 0, bytes);
    return;
  }
  std::memcpy(to, fill, units_);
  for (int64_t done = units_; done < bytes; done *= 2) {
    std::memcpy(to + done, to, std::min(done, bytes - done));
  }
}

void RowMover::CopyStrings(const void* from, int64_t step, int64_t count,
                           int64_t out_element) {
  const auto copy = [&] {
    for (int64_t i = 0; i < count; ++i) {
      reinterpret_cast<std::string*>(out_)[out_element + i] =
          static_cast<const std::string*>(from)[i * step];
    }
  };
  if (out_of_memory_.load(std::memory_order_relaxed)) return;
#ifdef ABSL_HAVE_EXCEPTIONS
  try {
    copy();
  } catch (const std::bad_alloc&) {
    out_of_memory_.store(true, std::memory_order_relaxed);
  }
#else
  copy();
#endif
}

absl::Status RowMover::Outcome() const {
  if (!out_of_memory_.load(std::memory_order_relaxed)) return absl::OkStatus();
  // The strings that were copied hold the memory that a message needs.
  std::string* const strings = reinterpret_cast<std::string*>(out_);
  for (int64_t i = 0; i < out_elements_; ++i) std::string().swap(strings[i]);
  return absl::ResourceExhaustedError(
      "cannot allocate the characters of the output's strings");
}

}  // namespace pluck::internal
