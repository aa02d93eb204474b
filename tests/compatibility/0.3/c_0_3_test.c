// A C program that follows the docs of release 0.3.

#include <stdio.h>
#include <string.h>

#include "pluck/interop/pluck.h"

static int failures = 0;

#define CHECK(condition)                                              \
  do {                                                                \
    if (!(condition)) {                                               \
      fprintf(stderr, "line %d: %s\n", __LINE__, pluck_last_error()); \
      ++failures;                                                     \
    }                                                                 \
  } while (0)

static DLTensor tensor(void* data, int code, int bits, int32_t ndim,
                       int64_t* shape, int64_t* strides) {
  const DLTensor made = {
      data,  {kDLCPU, 0}, ndim, {(uint8_t)code, (uint8_t)bits, 1},
      shape, strides,     0};
  return made;
}

static int equal(const float* a, const float* b, int count) {
  int same = 1;
  for (int i = 0; i < count; ++i) same = same && a[i] == b[i];
  return same;
}

static void gather_halves_into_a_column(const pluck_context* context) {
  uint16_t halves[] = {0x3C00, 0x4000};  // 1 and 2.
  int64_t ids[] = {1, 0}, two[] = {2};
  float buffer[] = {7, 7, 7, 7};
  const float expected[] = {7, 2, 7, 1};
  const DLTensor data = tensor(halves, kDLFloat, 16, 1, two, NULL);
  const DLTensor indices = tensor(ids, kDLInt, 64, 1, two, NULL);
  const DLTensor out = tensor(buffer + 1, kDLFloat, 32, 1, two, two);
  CHECK(pluck_gather(context, &data, &indices, 0, &out, NULL) == PLUCK_OK);
  CHECK(equal(buffer, expected, 4));
}

static void read_table_batched_rows(const pluck_context* context) {
  // A scale of 2, a bias of 1, two codes and two bytes of padding.
  uint8_t bytes[] = {0x00, 0x40, 0x00, 0x3C, 3, 5, 99, 99};
  int64_t ids[] = {0, -1}, two[] = {2}, row[] = {1, 8}, square[] = {2, 2};
  float floats[4];
  const float expected[] = {7, 11, 0, 0};
  const DLTensor rows = tensor(bytes, kDLUInt, 8, 2, row, NULL);
  const DLTensor indices = tensor(ids, kDLInt, 64, 1, two, NULL);
  const DLTensor out = tensor(floats, kDLFloat, 32, 2, square, NULL);
  pluck_table* table = NULL;
  CHECK(pluck_table_from_table_batched_rows(&rows, 8, 2, &table) == PLUCK_OK);
  CHECK(pluck_gather_dequantize(context, table, &indices, &out, NULL) ==
            PLUCK_OK &&
        equal(floats, expected, 4));
  pluck_table_destroy(table);
  CHECK(pluck_table_from_ggml(&rows, PLUCK_GGML_Q6_K, &table) ==
        PLUCK_INVALID_ARGUMENT);
  CHECK(strstr(pluck_last_error(), "Q6_K") != NULL);
}

static void group(const pluck_context* context) {
  int32_t ids[] = {2, -1, 0, 2}, first[4], second[4];
  int64_t four[] = {4}, count = 0;
  const DLTensor keys = tensor(ids, kDLInt, 32, 1, four, NULL);
  const DLTensor a = tensor(first, kDLInt, 32, 1, four, NULL);
  const DLTensor b = tensor(second, kDLInt, 32, 1, four, NULL);
  pluck_group_options padded = PLUCK_OPTIONS(pluck_group_options);
  pluck_unique_options counted = PLUCK_OPTIONS(pluck_unique_options);
  padded.has_padding_index = 1;
  padded.padding_index = -1;
  CHECK(pluck_group_indices(context, &keys, 3, &a, &b, &padded) == PLUCK_OK &&
        first[0] == 2 && second[3] == 3);
  CHECK(pluck_bincount(context, &keys, 4, &a, NULL) == PLUCK_OK &&
        first[2] == 2 && first[3] == 1);
  counted.unsorted = 1;
  counted.counts = &b;
  CHECK(pluck_unique(context, &keys, &a, &count, &counted) == PLUCK_OK &&
        count == 3 && first[1] == -1 && second[0] == 2);
}

static void pass_messages(const pluck_context* context) {
  float totals[] = {7, 8}, rows[] = {10, 20}, factors[] = {2, 3};
  int32_t to[] = {0, 0}, from[] = {1, 0};
  int64_t two[] = {2};
  const DLTensor data = tensor(totals, kDLFloat, 32, 1, two, NULL);
  const DLTensor updates = tensor(rows, kDLFloat, 32, 1, two, NULL);
  const DLTensor weights = tensor(factors, kDLFloat, 32, 1, two, NULL);
  const DLTensor targets = tensor(to, kDLInt, 32, 1, two, NULL);
  const DLTensor sources = tensor(from, kDLInt, 32, 1, two, NULL);
  pluck_scatter_options options = PLUCK_OPTIONS(pluck_scatter_options);
  options.reduction = PLUCK_REDUCE_MEAN;
  options.exclude_self = 1;
  CHECK(pluck_scatter(context, &data, &targets, &updates, 0, &data, &options) ==
            PLUCK_OK &&
        totals[0] == 15);
  options.reduction = PLUCK_REDUCE_ADD;
  options.weights = &weights;
  options.update_indices = &sources;
  CHECK(pluck_scatter(context, &data, &targets, &updates, 0, &data, &options) ==
            PLUCK_OK &&
        totals[0] == 70 && totals[1] == 8);
}

static void rank(const pluck_context* context) {
  float scores[] = {1, -9, 3, 3}, best[2];
  int32_t at[2];
  int64_t two[] = {2}, four[] = {4};
  const int64_t axis = 0;
  const DLTensor x = tensor(scores, kDLFloat, 32, 1, four, NULL);
  const DLTensor values = tensor(best, kDLFloat, 32, 1, two, NULL);
  const DLTensor indices = tensor(at, kDLInt, 32, 1, two, NULL);
  const DLTensor index = tensor(at, kDLInt, 32, 0, NULL, NULL);
  pluck_top_k_options top = PLUCK_OPTIONS(pluck_top_k_options);
  pluck_argmax_options one = PLUCK_OPTIONS(pluck_argmax_options);
  pluck_shape shape;
  CHECK(pluck_infer_top_k_shape(&x, 2, -1, &shape) == PLUCK_OK &&
        shape.dims[0] == 2);
  CHECK(pluck_top_k(context, &x, 2, -1, &values, &indices, NULL) == PLUCK_OK &&
        at[0] == 2 && at[1] == 3);
  top.smallest = top.unsorted = top.by_magnitude = 1;
  CHECK(pluck_top_k(context, &x, 2, 0, &values, &indices, &top) == PLUCK_OK &&
        best[0] == 1 && at[1] == 2);
  one.select_last = 1;
  CHECK(pluck_argmax(context, &x, &axis, &index, &one) == PLUCK_OK &&
        at[0] == 3);
  CHECK(pluck_argmin(context, &x, NULL, &index, NULL) == PLUCK_OK &&
        at[0] == 1);
  one.keep_dims = 1;
  CHECK(pluck_infer_argmax_shape(&x, &axis, &shape, &one) == PLUCK_OK &&
        shape.ndim == 1);
  CHECK(pluck_infer_argmin_shape(&x, NULL, &shape, NULL) == PLUCK_OK &&
        shape.ndim == 0);
}

int main(void) {
  pluck_context* context = NULL;
  CHECK(pluck_context_create(NULL, &context) == PLUCK_OK);
  gather_halves_into_a_column(context);
  read_table_batched_rows(context);
  rank(context);
  group(context);
  pass_messages(context);
  pluck_context_destroy(context);
  return failures;
}
