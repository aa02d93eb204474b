// Which elements of the data a call selects, as plain data with no pointers.
//
// Every selection is: from each slab, the rows that some picks name. Gather on
// axis 1 of data {2,4,3}, by the indices [3,0]:
//
//              slab 0              slab 1
//   data       aaa bbb ccc ddd     eee fff ggg hhh     a row has 3 elements
//   picks       1           0       1           0      the same in each slab
//   output     ddd aaa             hhh eee
//
// An element's offset in the data is its slab's, plus its pick's, plus its own
// within the row. Where each part of the data has its own indices, as in
// GatherElements, there is a single slab, and each pick has a base as well.

#ifndef PLUCK_KERNELS_INTERNAL_LAYOUT_ADDRESSING_H_
#define PLUCK_KERNELS_INTERNAL_LAYOUT_ADDRESSING_H_

#include <cstddef>
#include <cstdint>

#include "pluck/kernels/internal/layout/element_kind.h"
#include "pluck/kernels/internal/layout/strided_layout.h"
#include "pluck/types/tensor_view.h"

namespace pluck::internal {

struct Addressing {
  ElementKind kind = ElementKind::kPlain;
  int64_t width = 0;  // The units in an element.

  StridedLayout slabs;  // Where each slab starts.
  int64_t picks = 0;    // How many rows are taken from each slab.
  StridedLayout row;    // Where each element of a row is.

  // A table is the part of the data that some consecutive picks choose from: a
  // slab, or where picks have bases, what one batch or line of them can reach.
  int64_t table_bytes = 0;
  int64_t picks_per_table = 0;
  // The bytes from one table to the next if the tables lie in order with short
  // gaps, and otherwise 0.
  int64_t table_stride = 0;
  bool table_is_contiguous = false;
  bool table_is_empty = false;  // Then every pick takes the fill value.

  int64_t data_bytes = 0;
  bool data_is_contiguous = false;

  int64_t out_rows() const { return slabs.size() * picks; }
  int64_t out_elements() const { return out_rows() * row.size(); }
  int64_t row_units() const { return row.size() * width; }
  int64_t BytesOf(int64_t elements) const {
    return kind == ElementKind::kPacked ? elements * width / 8
                                        : elements * width;
  }
};

// How a tensor of indices becomes picks. A pick is a tuple of `depth` indices,
// one for each dimension of the data from `first_axis` on. Its offset is the
// sum of index times stride, plus its base.
struct IndexLayout {
  size_t first_axis = 0;
  size_t depth = 1;
  StridedLayout values;      // Where each index is, in the order of use.
  StridedLayout bases = {};  // One for each pick, unless they are all 0.

  // `values` may visit each group of `batch_values` indices `repeats` times,
  // and may list only the first of every `broadcast` indices.
  int64_t batch_values = 1;
  int64_t repeats = 1;
  int64_t broadcast = 1;

  // From a position in `values` to the row-major position in the indices.
  int64_t PositionInIndices(int64_t position) const {
    return (position / (repeats * batch_values) * batch_values +
            position % batch_values) *
           broadcast;
  }
};

struct IndexedRows {
  Addressing rows;
  IndexLayout indices;
};

// For all of these, the arguments have been checked and the output is not
// empty.

IndexedRows DescribeGather(const TensorView& data, const TensorView& indices,
                           size_t axis, size_t batch_dims);

// Like DescribeGather, but never joins slabs into a strided row, so the rows of
// contiguous data stay contiguous.
IndexedRows DescribeScatter(const TensorView& data, const TensorView& indices,
                            size_t axis);

IndexedRows DescribeGatherElements(const TensorView& data,
                                   const TensorView& indices, size_t axis);

IndexedRows DescribeGatherND(const TensorView& data, const TensorView& indices,
                             size_t batch_dims);

struct MaskedRows {
  Addressing rows;
  StridedLayout candidates;  // Where the row for each bit of the mask is.
};

// A mask with `hits` hits covers the dimensions [begin, end), flattened.
MaskedRows DescribeCompress(const TensorView& data, size_t begin, size_t end,
                            int64_t hits);

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_LAYOUT_ADDRESSING_H_
