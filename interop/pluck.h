// pluck's C interface, in C99. Later releases of libpluck.so keep it binary
// compatible.
//
//   pluck_context* context;
//   if (pluck_context_create(NULL, &context) != PLUCK_OK ||
//       pluck_gather(context, &data, &indices, 0, &out, NULL) != PLUCK_OK)
//     fprintf(stderr, "%s\n", pluck_last_error());
//
// Inputs are DLPack tensors in CPU memory, with any strides. Outputs are the
// caller's: of exactly the result's type and shape, and overlapping no input.
// They may have strides too, unless a function says that they are contiguous or
// they hold coordinates or counts. The C++ headers have each operator's rules.
// Threads may share contexts and scans.
//
// Start a struct of options with PLUCK_OPTIONS, then set fields by name. Zero
// is every field's default, and a null pointer means all the defaults. The
// environment variables in docs/settings.md change the defaults of a context.

#ifndef PLUCK_INTEROP_PLUCK_H_
#define PLUCK_INTEROP_PLUCK_H_

#include <stddef.h>
#include <stdint.h>

#include "dlpack/dlpack.h"

#ifdef __cplusplus
extern "C" {
#endif

// Later versions add fields at the end, and know by the size which a caller
// has.
#ifdef __cplusplus
#define PLUCK_OPTIONS(type)             \
  ([]() -> type {                       \
    type options = {};                  \
    options.struct_size = sizeof(type); \
    return options;                     \
  }())
#else
#define PLUCK_OPTIONS(type) \
  { .struct_size = sizeof(type) }
#endif

typedef int32_t pluck_status;
enum {
  PLUCK_OK = 0,
  PLUCK_INVALID_ARGUMENT = 1,
  PLUCK_OUT_OF_RANGE = 2,
  PLUCK_RESOURCE_EXHAUSTED = 3
};

// The message of this thread's latest failure. It lasts until the next one.
const char* pluck_last_error(void);

const char* pluck_version(void);

// The targets that this CPU supports, the best first. Null past the last.
const char* pluck_target_name(size_t i);

// Frees the large blocks that the default allocator keeps for reuse, and
// returns their bytes. See docs/hosting.md.
size_t pluck_release_spare_memory(void);

typedef struct pluck_context pluck_context;

typedef struct pluck_context_options {
  size_t struct_size;
  const char* target;        // In any letter case. It overrides the profile's.
  const char* profile_path;  // From `pluck tune`.
  void* host;                // The first argument of the callbacks.

  // Calls task(task_data, i) for each i below `count`, in any order on any
  // threads, and returns when all are done. Without it, work is serial.
  void (*parallel_for)(void* host, size_t count,
                       void (*task)(void* task_data, size_t i),
                       void* task_data);
  size_t concurrency;  // How many tasks it runs at once.

  // For scratch, aligned to 8 bytes or more. Give both or neither.
  void* (*allocate)(void* host, size_t bytes);
  void (*deallocate)(void* host, void* block, size_t bytes);

  // Each call of an operator ends by giving it one line that says what ran. It
  // runs on the calling thread, and `line` lasts until it returns. The wording
  // may change in any release. Without it, PLUCK_TRACE decides.
  void (*trace)(void* host, const char* line);
} pluck_context_options;

pluck_status pluck_context_create(const pluck_context_options* options,
                                  pluck_context** context);
void pluck_context_destroy(pluck_context* context);
const char* pluck_context_target(const pluck_context* context);
// What the profile had that was skipped, a line for each.
const char* pluck_context_warnings(const pluck_context* context);

// A dimension of -1 is unknown. Inference reads only a tensor's ndim and shape,
// so where a mask decides a dimension it gives -1: that is the scan's count.
typedef struct pluck_shape {
  int32_t ndim;
  int64_t dims[64];
} pluck_shape;

enum {
  PLUCK_MODE_ERROR = 0,
  PLUCK_MODE_CLIP = 1,
  PLUCK_MODE_WRAP = 2,
  PLUCK_MODE_FILL = 3,  // For the gathers only.
  PLUCK_MODE_DROP = 4   // For the scatters only.
};

typedef struct pluck_gather_options {
  size_t struct_size;
  int64_t batch_dims;
  int64_t mode;
  const DLTensor* fill;  // One element, for PLUCK_MODE_FILL and for padding.
  int64_t has_padding_index;  // If not 0, `padding_index` gives the fill value.
  int64_t padding_index;
} pluck_gather_options;

pluck_status pluck_infer_gather_shape(const DLTensor* data,
                                      const DLTensor* indices, int64_t axis,
                                      pluck_shape* out,
                                      const pluck_gather_options* options);
// The type of `out` chooses the result's: float32 converts to and from float16
// and bfloat16.
pluck_status pluck_gather(const pluck_context* context, const DLTensor* data,
                          const DLTensor* indices, int64_t axis,
                          const DLTensor* out,
                          const pluck_gather_options* options);

pluck_status pluck_infer_gather_elements_shape(const DLTensor* data,
                                               const DLTensor* indices,
                                               int64_t axis, pluck_shape* out);
pluck_status pluck_gather_elements(const pluck_context* context,
                                   const DLTensor* data,
                                   const DLTensor* indices, int64_t axis,
                                   const DLTensor* out);

pluck_status pluck_infer_gather_nd_shape(const DLTensor* data,
                                         const DLTensor* indices,
                                         int64_t batch_dims, pluck_shape* out);
pluck_status pluck_gather_nd(const pluck_context* context, const DLTensor* data,
                             const DLTensor* indices, int64_t batch_dims,
                             const DLTensor* out);

// The hits of an input. It needs neither the input nor the context afterwards,
// but it does need the host's callbacks.
typedef struct pluck_scan pluck_scan;

enum {
  PLUCK_EQUAL = 0,
  PLUCK_NOT_EQUAL = 1,
  PLUCK_LESS = 2,
  PLUCK_LESS_EQUAL = 3,
  PLUCK_GREATER = 4,
  PLUCK_GREATER_EQUAL = 5,
  PLUCK_BETWEEN = 6,  // `value` has two elements: the least, and the most.
  PLUCK_IS_NAN = 7    // `value` is ignored, and may be null.
};

pluck_status pluck_count_nonzero(const pluck_context* context,
                                 const DLTensor* x, int64_t* count);
// `value` has int64, uint64, float or double: one, unless the op says
// otherwise.
pluck_status pluck_count_where(const pluck_context* context, const DLTensor* x,
                               int32_t op, const DLTensor* value,
                               int64_t* count);
pluck_status pluck_scan_nonzero(const pluck_context* context, const DLTensor* x,
                                pluck_scan** scan);
pluck_status pluck_scan_where(const pluck_context* context, const DLTensor* x,
                              int32_t op, const DLTensor* value,
                              pluck_scan** scan);

// A scan of shape [length], copied from the `size` bytes. Its first element is
// bit offset % 8 of byte offset / 8, where the lowest bit is 0.
pluck_status pluck_scan_bits(const pluck_context* context, const void* bytes,
                             size_t size, int64_t length, int64_t offset,
                             pluck_scan** scan);

// Each makes a new scan, and leaves `a` and `b` as they were.
pluck_status pluck_scan_and(const pluck_context* context, const pluck_scan* a,
                            const pluck_scan* b, pluck_scan** scan);
pluck_status pluck_scan_or(const pluck_context* context, const pluck_scan* a,
                           const pluck_scan* b, pluck_scan** scan);
pluck_status pluck_scan_not(const pluck_context* context, const pluck_scan* a,
                            pluck_scan** scan);

// That of the input that was scanned.
pluck_status pluck_scan_shape(const pluck_scan* scan, pluck_shape* out);
int64_t pluck_scan_count(const pluck_scan* scan);
void pluck_scan_destroy(pluck_scan* scan);

enum { PLUCK_RANK_BY_COUNT = 0, PLUCK_COUNT_BY_RANK = 1, PLUCK_FLAT = 2 };

// As a `fill`, the lowest value of the output's type. It is outside every axis,
// whereas a gather or a scatter would take 0 or -1 for a row.
#define PLUCK_LOWEST_COORDINATE INT64_MIN

typedef struct pluck_nonzero_options {
  size_t struct_size;
  int64_t layout;
  int64_t has_capacity;  // If not 0, N is `capacity`, padded with `fill`.
  int64_t capacity;
  int64_t fill;
} pluck_nonzero_options;

pluck_status pluck_infer_nonzero_shape(const DLTensor* x, pluck_shape* out,
                                       const pluck_nonzero_options* options);

// Writes the coordinates, to int64 or int32.
pluck_status pluck_scan_output_shape(const pluck_scan* scan, pluck_shape* out,
                                     const pluck_nonzero_options* options);
pluck_status pluck_scan_write(const pluck_scan* scan, const DLTensor* out,
                              const pluck_nonzero_options* options);

// The output has the data's shape with the scan's count on the axis. If `axis`
// is null the data is flattened.
pluck_status pluck_infer_compress_shape(const DLTensor* data,
                                        const DLTensor* condition,
                                        const int64_t* axis, pluck_shape* out);
pluck_status pluck_compress(const pluck_context* context, const DLTensor* data,
                            const pluck_scan* condition, const int64_t* axis,
                            const DLTensor* out);

// data[mask]. The mask is the scan of a tensor with the data's first
// dimensions.
pluck_status pluck_infer_boolean_mask_shape(const DLTensor* data,
                                            const DLTensor* mask,
                                            pluck_shape* out);
pluck_status pluck_boolean_mask(const pluck_context* context,
                                const DLTensor* data, const pluck_scan* mask,
                                const DLTensor* out);

typedef struct pluck_count_options {
  size_t struct_size;
  int64_t keep_dims;
} pluck_count_options;

// Counts along `axis_count` axes, to int64: what is not zero, or a scan's hits.
pluck_status pluck_infer_count_nonzero_along_shape(
    const DLTensor* x, const int64_t* axes, size_t axis_count, pluck_shape* out,
    const pluck_count_options* options);
pluck_status pluck_count_nonzero_along(const pluck_context* context,
                                       const DLTensor* x, const int64_t* axes,
                                       size_t axis_count, const DLTensor* out,
                                       const pluck_count_options* options);
pluck_status pluck_scan_count_along(const pluck_context* context,
                                    const pluck_scan* scan, const int64_t* axes,
                                    size_t axis_count, const DLTensor* out,
                                    const pluck_count_options* options);

typedef struct pluck_top_k_options {
  size_t struct_size;
  int64_t smallest;
  int64_t unsorted;  // If not 0, the results are in the order of the indices.
  int64_t by_magnitude;
} pluck_top_k_options;

// The best `k` elements along an axis. Both outputs are contiguous and have the
// inferred shape, and `indices` is int64 or int32.
pluck_status pluck_infer_top_k_shape(const DLTensor* x, int64_t k, int64_t axis,
                                     pluck_shape* out);
pluck_status pluck_top_k(const pluck_context* context, const DLTensor* x,
                         int64_t k, int64_t axis, const DLTensor* values,
                         const DLTensor* indices,
                         const pluck_top_k_options* options);

typedef struct pluck_argmax_options {
  size_t struct_size;
  int64_t keep_dims;
  int64_t select_last;
} pluck_argmax_options;

// A null `axis` means all the elements. `out` is contiguous int64 or int32.
pluck_status pluck_infer_argmax_shape(const DLTensor* x, const int64_t* axis,
                                      pluck_shape* out,
                                      const pluck_argmax_options* options);
pluck_status pluck_argmax(const pluck_context* context, const DLTensor* x,
                          const int64_t* axis, const DLTensor* out,
                          const pluck_argmax_options* options);
pluck_status pluck_infer_argmin_shape(const DLTensor* x, const int64_t* axis,
                                      pluck_shape* out,
                                      const pluck_argmax_options* options);
pluck_status pluck_argmin(const pluck_context* context, const DLTensor* x,
                          const int64_t* axis, const DLTensor* out,
                          const pluck_argmax_options* options);

typedef struct pluck_group_options {
  size_t struct_size;
  int64_t mode;               // A scatter's.
  int64_t has_padding_index;  // If not 0, the key `padding_index` is left out.
  int64_t padding_index;
} pluck_group_options;

// Sorts the positions of the keys stably by key. The outputs are contiguous
// vectors, both of int64 or both of int32. `order` has room for each key that
// is not left out. `offsets` has `groups` + 1 elements, and its last is the
// number of positions.
pluck_status pluck_group_indices(const pluck_context* context,
                                 const DLTensor* keys, int64_t groups,
                                 const DLTensor* order, const DLTensor* offsets,
                                 const pluck_group_options* options);

// Counts the keys of each value below `length`. `out` is a contiguous vector of
// that many int64 or int32.
pluck_status pluck_bincount(const pluck_context* context, const DLTensor* keys,
                            int64_t length, const DLTensor* out,
                            const pluck_group_options* options);

typedef struct pluck_unique_options {
  size_t struct_size;
  int64_t unsorted;  // If not 0, values are in their first elements' order.
  // These further results are all int64 or all int32. Each may be null.
  const DLTensor* first_indices;
  const DLTensor* inverse;  // It has the shape of `x`.
  const DLTensor* counts;
} pluck_unique_options;

// Writes the distinct values of `x`, and sets `count` to their number. The
// outputs are contiguous. All but the inverse are vectors, and may be longer
// than needed.
pluck_status pluck_unique(const pluck_context* context, const DLTensor* x,
                          const DLTensor* values, int64_t* count,
                          const pluck_unique_options* options);

enum {
  PLUCK_REDUCE_NONE = 0,
  PLUCK_REDUCE_ADD = 1,
  PLUCK_REDUCE_MUL = 2,
  PLUCK_REDUCE_MIN = 3,
  PLUCK_REDUCE_MAX = 4,
  PLUCK_REDUCE_MEAN = 5
};

typedef struct pluck_scatter_options {
  size_t struct_size;
  int64_t reduction;
  int64_t mode;
  int64_t has_padding_index;  // If not 0, `padding_index` updates nothing.
  int64_t padding_index;
  int64_t exclude_self;  // If not 0, an element's own value is not reduced.
  // Only for pluck_scatter. Each may be null.
  const DLTensor* weights;         // A factor for each index of a sum.
  const DLTensor* update_indices;  // They pick the updates.
} pluck_scatter_options;

// Each gives the data's shape, if the three shapes fit each other.
pluck_status pluck_infer_scatter_shape(const DLTensor* data,
                                       const DLTensor* indices,
                                       const DLTensor* updates, int64_t axis,
                                       pluck_shape* out);
pluck_status pluck_infer_scatter_elements_shape(const DLTensor* data,
                                                const DLTensor* indices,
                                                const DLTensor* updates,
                                                int64_t axis, pluck_shape* out);
pluck_status pluck_infer_scatter_nd_shape(const DLTensor* data,
                                          const DLTensor* indices,
                                          const DLTensor* updates,
                                          pluck_shape* out);
pluck_status pluck_infer_masked_scatter_shape(const DLTensor* data,
                                              const DLTensor* mask,
                                              const DLTensor* values,
                                              pluck_shape* out);

// A scatter's `out` has the data's type and shape. It may be `data` itself, and
// then only what is updated is touched. A call that fails leaves it as it was.
// To assign, float32 updates convert to float16 or bfloat16, and those to
// float32.
pluck_status pluck_scatter(const pluck_context* context, const DLTensor* data,
                           const DLTensor* indices, const DLTensor* updates,
                           int64_t axis, const DLTensor* out,
                           const pluck_scatter_options* options);
pluck_status pluck_scatter_elements(const pluck_context* context,
                                    const DLTensor* data,
                                    const DLTensor* indices,
                                    const DLTensor* updates, int64_t axis,
                                    const DLTensor* out,
                                    const pluck_scatter_options* options);
pluck_status pluck_scatter_nd(const pluck_context* context,
                              const DLTensor* data, const DLTensor* indices,
                              const DLTensor* updates, const DLTensor* out,
                              const pluck_scatter_options* options);

typedef struct pluck_masked_scatter_options {
  size_t struct_size;
} pluck_masked_scatter_options;

// The mask is the scan of a tensor with the data's first dimensions.
pluck_status pluck_masked_scatter(const pluck_context* context,
                                  const DLTensor* data, const pluck_scan* mask,
                                  const DLTensor* values, const DLTensor* out,
                                  const pluck_masked_scatter_options* options);

// A view of a quantised table. The tensors' memory must outlive it, but the
// DLTensor structs need not.
typedef struct pluck_table pluck_table;

typedef struct pluck_block_format {
  size_t struct_size;
  int64_t bits;        // It has no default...
  int64_t block_size;  // ...nor has this.
  int64_t is_signed;
  int64_t width;  // If 0, the codes fill their rows.
} pluck_block_format;

// `zero_point` is one int64, or bytes that hold one for each block.
pluck_status pluck_table_from_blocks(const DLTensor* codes,
                                     const DLTensor* scales,
                                     const DLTensor* zero_point,
                                     const pluck_block_format* format,
                                     pluck_table** table);
pluck_status pluck_table_from_fused_rows(const DLTensor* rows, int64_t bits,
                                         pluck_table** table);

// FBGEMM's rows with the scale first. The index -1 is a pruned id.
pluck_status pluck_table_from_table_batched_rows(const DLTensor* rows,
                                                 int64_t bits, int64_t width,
                                                 pluck_table** table);

// As in enum ggml_type. Any other of its values is refused by name.
enum {
  PLUCK_GGML_Q4_0 = 2,
  PLUCK_GGML_Q4_1 = 3,
  PLUCK_GGML_Q5_0 = 6,
  PLUCK_GGML_Q5_1 = 7,
  PLUCK_GGML_Q8_0 = 8,
  PLUCK_GGML_Q4_K = 12,
  PLUCK_GGML_Q5_K = 13,
  PLUCK_GGML_Q6_K = 14,
  PLUCK_GGML_IQ4_NL = 20
};

pluck_status pluck_table_from_ggml(const DLTensor* rows, int32_t type,
                                   pluck_table** table);
pluck_status pluck_table_shape(const pluck_table* table, pluck_shape* out);
void pluck_table_destroy(pluck_table* table);

enum {
  PLUCK_BAG_SUM = 0,
  PLUCK_BAG_MEAN = 1,
  PLUCK_BAG_MIN = 2,
  PLUCK_BAG_MAX = 3
};

typedef struct pluck_gather_reduce_options {
  size_t struct_size;
  int64_t reduction;  // A PLUCK_BAG_ constant.
  const DLTensor* weights;
  int64_t has_padding_index;
  int64_t padding_index;
} pluck_gather_reduce_options;

// Either the indices or the offsets may be null. For these and for
// pluck_gather_dequantize, the type of `out` chooses the result's.
pluck_status pluck_infer_gather_reduce_shape(const DLTensor* data,
                                             const DLTensor* indices,
                                             const DLTensor* offsets,
                                             pluck_shape* out);
pluck_status pluck_gather_reduce(const pluck_context* context,
                                 const DLTensor* data, const DLTensor* indices,
                                 const DLTensor* offsets, const DLTensor* out,
                                 const pluck_gather_reduce_options* options);
pluck_status pluck_gather_reduce_table(
    const pluck_context* context, const pluck_table* table,
    const DLTensor* indices, const DLTensor* offsets, const DLTensor* out,
    const pluck_gather_reduce_options* options);

typedef struct pluck_gather_dequantize_options {
  size_t struct_size;
  int64_t mode;
  int64_t has_padding_index;  // If not 0, `padding_index` gives zeros.
  int64_t padding_index;
} pluck_gather_dequantize_options;

pluck_status pluck_infer_gather_dequantize_shape(const pluck_table* table,
                                                 const DLTensor* indices,
                                                 pluck_shape* out);
pluck_status pluck_gather_dequantize(
    const pluck_context* context, const pluck_table* table,
    const DLTensor* indices, const DLTensor* out,
    const pluck_gather_dequantize_options* options);

#ifdef __cplusplus
}
#endif

#endif  // PLUCK_INTEROP_PLUCK_H_
