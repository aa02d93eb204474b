// A program that uses the C names of 0.2. Later releases must pass it unedited.

#include <stdio.h>
#include <string.h>

#include "pluck/interop/pluck.h"

static int failures = 0;

#define EXPECT(condition) \
  (void)((condition) ||   \
         (++failures, printf("line %d: %s\n", __LINE__, pluck_last_error())))

static int64_t values[3] = {7, 8, 9};
static int64_t result[3];
static int64_t three[1] = {3};
static int64_t two_by_one[2] = {2, 1};

static DLTensor Ints(int64_t* data, int32_t ndim, int64_t* shape) {
  const DLTensor tensor = {data,  {kDLCPU, 0}, ndim, {kDLInt, 64, 1},
                           shape, NULL,        0};
  return tensor;
}

static int Holds(int64_t a, int64_t b, int64_t c) {
  return result[0] == a && result[1] == b && result[2] == c;
}

// What compiled programs have built in.
static void Layouts(void) {
  EXPECT(PLUCK_MODE_DROP == 4 && PLUCK_BETWEEN == 6 && PLUCK_IS_NAN == 7);
  EXPECT(PLUCK_REDUCE_NONE == 0 && PLUCK_REDUCE_ADD == 1 &&
         PLUCK_REDUCE_MUL == 2 && PLUCK_REDUCE_MIN == 3 &&
         PLUCK_REDUCE_MAX == 4);
  EXPECT(PLUCK_BAG_SUM == 0 && PLUCK_BAG_MEAN == 1 && PLUCK_BAG_MIN == 2 &&
         PLUCK_BAG_MAX == 3);
  EXPECT(PLUCK_GGML_Q4_0 == 2 && PLUCK_GGML_Q8_0 == 8);
  typedef pluck_scatter_options S;
  typedef pluck_block_format F;
  typedef pluck_gather_reduce_options R;
  const size_t offsets[] = {offsetof(pluck_count_options, keep_dims),
                            offsetof(pluck_gather_dequantize_options, mode),
                            offsetof(S, reduction),
                            offsetof(S, mode),
                            offsetof(F, bits),
                            offsetof(F, block_size),
                            offsetof(F, is_signed),
                            offsetof(F, width),
                            offsetof(R, reduction),
                            offsetof(R, weights),
                            offsetof(R, has_padding_index),
                            offsetof(R, padding_index)};
  const size_t released[] = {8, 8, 8, 16, 8, 16, 24, 32, 8, 16, 24, 32};
  EXPECT(memcmp(offsets, released, sizeof(released)) == 0);
}

static void Scatters(const pluck_context* context) {
  int64_t ones[2] = {1, 1}, outside[2] = {-1, 4}, news[2] = {1, 2};
  const DLTensor data = Ints(values, 1, three), out = Ints(result, 1, three);
  const DLTensor twice = Ints(ones, 1, two_by_one),
                 tuples = Ints(ones, 2, two_by_one);
  const DLTensor far = Ints(outside, 1, two_by_one),
                 updates = Ints(news, 1, two_by_one);
  const int64_t reductions[5] = {PLUCK_REDUCE_NONE, PLUCK_REDUCE_ADD,
                                 PLUCK_REDUCE_MUL, PLUCK_REDUCE_MIN,
                                 PLUCK_REDUCE_MAX};
  const int64_t middles[5] = {2, 11, 16, 1, 8};
  pluck_scatter_options options = PLUCK_OPTIONS(pluck_scatter_options);
  for (int i = 0; i < 5; ++i) {
    options.reduction = reductions[i];
    EXPECT(pluck_scatter(context, &data, &twice, &updates, 0, &out, &options) ==
               PLUCK_OK &&
           Holds(7, middles[i], 9));
  }

  options.reduction = PLUCK_REDUCE_NONE;
  options.mode = PLUCK_MODE_CLIP;
  EXPECT(pluck_scatter_elements(context, &data, &far, &updates, 0, &out,
                                &options) == PLUCK_OK &&
         Holds(1, 8, 2));
  options.mode = PLUCK_MODE_WRAP;
  EXPECT(pluck_scatter(context, &data, &far, &updates, -1, &out, &options) ==
             PLUCK_OK &&
         Holds(7, 2, 1));
  options.mode = PLUCK_MODE_DROP;
  EXPECT(pluck_scatter(context, &data, &far, &updates, 0, &out, &options) ==
             PLUCK_OK &&
         Holds(7, 8, 1));

  // In place.
  EXPECT(pluck_scatter_nd(context, &out, &tuples, &updates, &out, NULL) ==
             PLUCK_OK &&
         Holds(7, 2, 1));
  EXPECT(pluck_scatter(context, &out, &far, &twice, 1, &out, NULL) ==
         PLUCK_INVALID_ARGUMENT);
  EXPECT(pluck_scatter(context, &out, &far, &far, 0, &out, NULL) ==
         PLUCK_OUT_OF_RANGE);
  EXPECT(pluck_scatter(context, &out, &twice, NULL, 0, &out, NULL) ==
         PLUCK_INVALID_ARGUMENT);
  options.mode = PLUCK_MODE_FILL;
  EXPECT(pluck_scatter(context, &out, &far, &far, 0, &out, &options) ==
         PLUCK_INVALID_ARGUMENT);
  options.mode = PLUCK_MODE_CLIP;
  options.reduction = -1;
  EXPECT(pluck_scatter(context, &out, &far, &far, 0, &out, &options) ==
         PLUCK_INVALID_ARGUMENT);
  EXPECT(Holds(7, 2, 1));
}

static void MaskedScatters(const pluck_context* context) {
  int64_t flags[3] = {1, 0, 1}, news[2] = {1, 2};
  const DLTensor data = Ints(values, 1, three), out = Ints(result, 1, three);
  const DLTensor mask = Ints(flags, 1, three), pair = Ints(news, 1, two_by_one),
                 zero = Ints(flags + 1, 0, NULL);
  const pluck_masked_scatter_options options =
      PLUCK_OPTIONS(pluck_masked_scatter_options);
  pluck_scan* scan = NULL;
  EXPECT(pluck_scan_nonzero(context, &mask, &scan) == PLUCK_OK);
  EXPECT(pluck_masked_scatter(context, &data, scan, &pair, &out, &options) ==
             PLUCK_OK &&
         Holds(1, 8, 2));
  EXPECT(pluck_masked_scatter(context, &out, scan, &zero, &out, NULL) ==
             PLUCK_OK &&
         Holds(0, 8, 0));
  EXPECT(pluck_masked_scatter(context, &out, scan, &data, &out, NULL) ==
             PLUCK_INVALID_ARGUMENT &&
         Holds(0, 8, 0));
  EXPECT(pluck_masked_scatter(context, &out, NULL, &pair, &out, NULL) ==
         PLUCK_INVALID_ARGUMENT);
  pluck_scan_destroy(scan);
}

static void Masks(const pluck_context* context) {
  const uint8_t bits = 0x0A;
  int64_t range[2] = {7, 8}, axis = 0, one[1] = {1}, count = -1;
  const DLTensor data = Ints(values, 1, three),
                 limits = Ints(range, 1, two_by_one);
  const DLTensor out = Ints(result, 1, one);
  pluck_count_options options = PLUCK_OPTIONS(pluck_count_options);
  pluck_scan *ends = NULL, *small = NULL, *both = NULL, *either = NULL,
             *middle = NULL;
  pluck_shape shape;
  EXPECT(pluck_scan_bits(context, &bits, 1, 9, 0, &ends) ==
         PLUCK_INVALID_ARGUMENT);
  EXPECT(pluck_scan_bits(context, &bits, 1, 3, 1, &ends) == PLUCK_OK);
  EXPECT(pluck_scan_where(context, &data, PLUCK_BETWEEN, &data, &small) ==
         PLUCK_INVALID_ARGUMENT);
  EXPECT(pluck_scan_where(context, &data, PLUCK_BETWEEN, &limits, &small) ==
         PLUCK_OK);
  EXPECT(pluck_count_where(context, &data, PLUCK_IS_NAN, NULL, &count) ==
             PLUCK_OK &&
         count == 0);
  EXPECT(pluck_scan_and(context, ends, NULL, &both) == PLUCK_INVALID_ARGUMENT);
  EXPECT(pluck_scan_and(context, ends, small, &both) == PLUCK_OK);
  EXPECT(pluck_scan_or(context, ends, small, &either) == PLUCK_OK &&
         pluck_scan_count(either) == 3);
  EXPECT(pluck_scan_not(context, ends, &middle) == PLUCK_OK);
  EXPECT(pluck_scan_shape(middle, &shape) == PLUCK_OK && shape.dims[0] == 3);
  EXPECT(pluck_scan_count(both) == 1);
  EXPECT(pluck_boolean_mask(context, &data, middle, &out) == PLUCK_OK &&
         result[0] == 8);

  options.keep_dims = 1;
  EXPECT(pluck_infer_count_nonzero_along_shape(&data, &axis, 1, &shape, NULL) ==
             PLUCK_OK &&
         shape.ndim == 0);
  EXPECT(pluck_count_nonzero_along(context, &data, &axis, 1, &out, &options) ==
             PLUCK_OK &&
         result[0] == 3);
  EXPECT(pluck_scan_count_along(context, ends, &axis, 1, &out, &options) ==
             PLUCK_OK &&
         result[0] == 2);
  EXPECT(pluck_scan_count_along(context, ends, NULL, 1, &out, &options) ==
         PLUCK_INVALID_ARGUMENT);
  pluck_scan_destroy(ends);
  pluck_scan_destroy(small);
  pluck_scan_destroy(both);
  pluck_scan_destroy(either);
  pluck_scan_destroy(middle);
}

static int Is(const pluck_shape* shape, int64_t rows, int64_t columns) {
  return shape->ndim == 2 && shape->dims[0] == rows &&
         shape->dims[1] == columns;
}

static void Shapes(void) {
  int64_t dims[2] = {3, 4}, axis = 0;
  const DLTensor data = Ints(NULL, 2, dims), vector = Ints(NULL, 1, three);
  const DLTensor tuples = Ints(NULL, 2, two_by_one), one = Ints(NULL, 0, NULL);
  pluck_shape s;
  EXPECT(pluck_infer_nonzero_shape(&data, &s, NULL) == PLUCK_OK &&
         Is(&s, 2, -1));
  EXPECT(pluck_infer_compress_shape(&data, &vector, &axis, &s) == PLUCK_OK &&
         Is(&s, -1, 4));
  EXPECT(pluck_infer_boolean_mask_shape(&data, &vector, &s) == PLUCK_OK &&
         Is(&s, -1, 4));
  EXPECT(pluck_infer_scatter_shape(&data, &vector, &data, 0, &s) == PLUCK_OK &&
         Is(&s, 3, 4));
  EXPECT(pluck_infer_scatter_shape(&data, &vector, &data, 1, &s) ==
         PLUCK_INVALID_ARGUMENT);
  EXPECT(pluck_infer_scatter_elements_shape(&data, &tuples, &one, 1, &s) ==
             PLUCK_OK &&
         Is(&s, 3, 4));
  EXPECT(pluck_infer_scatter_nd_shape(&data, &tuples, &one, &s) == PLUCK_OK &&
         Is(&s, 3, 4));
  EXPECT(pluck_infer_masked_scatter_shape(&data, &vector, &one, &s) ==
             PLUCK_OK &&
         Is(&s, 3, 4));
  EXPECT(pluck_infer_masked_scatter_shape(&data, NULL, &one, &s) ==
         PLUCK_INVALID_ARGUMENT);
}

static void Bags(const pluck_context* context) {
  int64_t ids[3] = {0, 2, 1}, starts[4] = {0, 2, 2, 3}, four[1] = {4};
  const DLTensor data = Ints(values, 1, three), out = Ints(result, 1, three);
  const DLTensor indices = Ints(ids, 1, three), offsets = Ints(starts, 1, four);
  pluck_gather_reduce_options options =
      PLUCK_OPTIONS(pluck_gather_reduce_options);
  pluck_shape shape;
  EXPECT(pluck_infer_gather_reduce_shape(&data, &indices, &offsets, &shape) ==
             PLUCK_OK &&
         shape.ndim == 1 && shape.dims[0] == 3);
  EXPECT(pluck_gather_reduce(context, &data, NULL, &offsets, &out, NULL) ==
             PLUCK_OK &&
         Holds(15, 0, 9));
  options.reduction = PLUCK_BAG_MIN;
  EXPECT(pluck_gather_reduce(context, &data, &indices, &offsets, &out,
                             &options) == PLUCK_OK &&
         Holds(7, 0, 8));
  options.reduction = PLUCK_BAG_MAX;
  EXPECT(pluck_gather_reduce(context, &data, &indices, &offsets, &out,
                             &options) == PLUCK_OK &&
         Holds(9, 0, 8));
  options.reduction = PLUCK_BAG_SUM;
  options.weights = &indices;
  options.has_padding_index = 1;
  options.padding_index = 1;
  EXPECT(pluck_gather_reduce(context, &data, &indices, &offsets, &out,
                             &options) == PLUCK_OK &&
         Holds(18, 0, 0));
  EXPECT(pluck_gather_reduce(context, &data, NULL, NULL, &out, NULL) ==
         PLUCK_INVALID_ARGUMENT);
}

static DLTensor Matrix(void* data, uint8_t code, uint8_t bits, int64_t* shape) {
  const DLTensor tensor = {data,  {kDLCPU, 0}, 2, {code, bits, 1},
                           shape, NULL,        0};
  return tensor;
}

static void Tables(const pluck_context* context) {
  uint8_t bytes[34] = {0x21, 0, 0x40, 0, 0x3C};
  float scale = 0.5F, row[2];
  int64_t eight = 8, zero = 0, single[2] = {1, 1}, pair[2] = {1, 2},
          wide[2] = {1, 5};
  const DLTensor codes = Matrix(bytes, kDLUInt, 8, single),
                 rows = Matrix(bytes, kDLUInt, 8, wide);
  const DLTensor scales = Matrix(&scale, kDLFloat, 32, single),
                 out = Matrix(row, kDLFloat, 32, pair);
  const DLTensor zero_point = Ints(&eight, 0, NULL),
                 far = Ints(&eight, 1, single), bag = Ints(&zero, 2, single);
  pluck_block_format format = PLUCK_OPTIONS(pluck_block_format);
  pluck_gather_dequantize_options options =
      PLUCK_OPTIONS(pluck_gather_dequantize_options);
  pluck_gather_reduce_options mean = PLUCK_OPTIONS(pluck_gather_reduce_options);
  pluck_table* table = NULL;
  pluck_shape shape;
  format.bits = 4;
  format.block_size = 32;
  format.is_signed = 0;
  format.width = 2;
  EXPECT(pluck_table_from_blocks(&codes, &scales, &zero_point, &format,
                                 &table) == PLUCK_OK);
  EXPECT(pluck_infer_gather_dequantize_shape(table, &far, &shape) == PLUCK_OK &&
         shape.ndim == 2 && shape.dims[1] == 2);
  EXPECT(pluck_gather_dequantize(context, table, &far, &out, NULL) ==
         PLUCK_OUT_OF_RANGE);
  options.mode = PLUCK_MODE_CLIP;
  EXPECT(pluck_gather_dequantize(context, table, &far, &out, &options) ==
             PLUCK_OK &&
         row[0] == -3.5F && row[1] == -3);
  pluck_table_destroy(table);

  mean.reduction = PLUCK_BAG_MEAN;
  EXPECT(pluck_table_from_fused_rows(&rows, 4, &table) == PLUCK_OK);
  EXPECT(pluck_gather_reduce_table(context, table, &bag, NULL, &out, &mean) ==
             PLUCK_OK &&
         row[0] == 3 && row[1] == 5);
  pluck_table_destroy(table);

  wide[1] = 34;
  EXPECT(pluck_table_from_ggml(&rows, PLUCK_GGML_Q4_0, &table) ==
         PLUCK_INVALID_ARGUMENT);
  EXPECT(pluck_table_from_ggml(&rows, PLUCK_GGML_Q8_0, &table) == PLUCK_OK);
  EXPECT(pluck_table_shape(table, &shape) == PLUCK_OK && shape.dims[1] == 32);
  pluck_table_destroy(table);
}

int main(void) {
  pluck_context* context = NULL;
  EXPECT(pluck_release_spare_memory() == 0);
  EXPECT(pluck_context_create(NULL, &context) == PLUCK_OK);
  Scatters(context);
  MaskedScatters(context);
  Masks(context);
  Shapes();
  Layouts();
  Bags(context);
  Tables(context);
  pluck_context_destroy(context);
  return failures;
}
