// A program written against release 0.1.0, using every name of the C interface.
// Later releases must pass it unedited: add to it, but change nothing.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "pluck/interop/pluck.h"

static int failures = 0;

static void Expect(int holds, int line) {
  if (!holds)
    printf("line %d fails. Last error: %s\n", line, pluck_last_error());
  failures += !holds;
}

#define EXPECT(condition) Expect(condition, __LINE__)
#define OK(call) EXPECT((call) == PLUCK_OK)

static int64_t values[3] = {2, 0, 1};
static int64_t result[3];
static int64_t dims[2] = {3, 1};

static DLTensor Ints(int64_t* data, int32_t ndim, int64_t* shape) {
  const DLTensor tensor = {data,  {kDLCPU, 0}, ndim, {kDLInt, 64, 1},
                           shape, NULL,        0};
  return tensor;
}

// Whether that is the result, which it then forgets.
static int Gave(int64_t a, int64_t b, int64_t c) {
  const int same = result[0] == a && result[1] == b && result[2] == c;
  result[0] = result[1] = result[2] = 9;
  return same;
}

// What compiled programs have built in.
static void Layouts(void) {
  EXPECT(PLUCK_OK == 0 && PLUCK_INVALID_ARGUMENT == 1 &&
         PLUCK_OUT_OF_RANGE == 2 && PLUCK_RESOURCE_EXHAUSTED == 3);
  EXPECT(PLUCK_MODE_ERROR == 0 && PLUCK_MODE_CLIP == 1 &&
         PLUCK_MODE_WRAP == 2 && PLUCK_MODE_FILL == 3);
  EXPECT(PLUCK_EQUAL == 0 && PLUCK_NOT_EQUAL == 1 && PLUCK_LESS == 2 &&
         PLUCK_LESS_EQUAL == 3 && PLUCK_GREATER == 4 &&
         PLUCK_GREATER_EQUAL == 5);
  EXPECT(PLUCK_RANK_BY_COUNT == 0 && PLUCK_COUNT_BY_RANK == 1 &&
         PLUCK_FLAT == 2);
  EXPECT(sizeof(pluck_status) == 4 && sizeof(pluck_shape) == 520 &&
         offsetof(pluck_shape, dims) == 8);
  typedef pluck_context_options C;
  typedef pluck_gather_options G;
  typedef pluck_nonzero_options N;
  const size_t offsets[] = {offsetof(C, target),      offsetof(C, profile_path),
                            offsetof(C, host),        offsetof(C, parallel_for),
                            offsetof(C, concurrency), offsetof(C, allocate),
                            offsetof(C, deallocate),  offsetof(G, batch_dims),
                            offsetof(G, mode),        offsetof(G, fill),
                            offsetof(N, layout),      offsetof(N, has_capacity),
                            offsetof(N, capacity),    offsetof(N, fill)};
  const size_t released[] = {8, 16, 24, 32, 40, 48, 56,
                             8, 16, 24, 8,  16, 24, 32};
  EXPECT(memcmp(offsets, released, sizeof(released)) == 0);
}

static void Gathers(const pluck_context* context) {
  const DLTensor x = Ints(values, 1, dims), tuples = Ints(values, 2, dims),
                 out = Ints(result, 1, dims);
  const DLTensor one = Ints(values + 2, 0, NULL),
                 short_x = Ints(values, 1, dims + 1);
  pluck_shape shape;
  OK(pluck_infer_gather_shape(&x, &tuples, 0, &shape, NULL));
  EXPECT(shape.ndim == 2 && shape.dims[0] == 3);
  OK(pluck_infer_gather_elements_shape(&x, &x, 0, &shape));
  OK(pluck_infer_gather_nd_shape(&x, &tuples, 0, &shape));
  EXPECT(shape.ndim == 1);
  EXPECT(pluck_gather(context, &x, &x, 0, &out, NULL) == PLUCK_OK &&
         Gave(1, 2, 0));
  EXPECT(pluck_gather_elements(context, &x, &x, 0, &out) == PLUCK_OK &&
         Gave(1, 2, 0));
  EXPECT(pluck_gather_nd(context, &x, &tuples, 0, &out) == PLUCK_OK &&
         Gave(1, 2, 0));
  EXPECT(pluck_gather(context, &short_x, &x, 0, &out, NULL) ==
         PLUCK_OUT_OF_RANGE);
  EXPECT(strstr(pluck_last_error(), "index 2") != NULL);
  EXPECT(pluck_gather(context, NULL, &x, 0, &out, NULL) ==
         PLUCK_INVALID_ARGUMENT);
  EXPECT(pluck_gather(NULL, &x, &x, 0, &out, NULL) == PLUCK_INVALID_ARGUMENT);

  // A caller from a later version, and one with the size that this version had.
  struct {
    pluck_gather_options options;
    int64_t newer;
  } later = {PLUCK_OPTIONS(later), 0};
  later.options.mode = PLUCK_MODE_FILL;
  later.options.fill = &one;
  EXPECT(pluck_gather(context, &short_x, &x, 0, &out, &later.options) ==
             PLUCK_OK &&
         Gave(1, 2, 1));
  later.newer = 1;
  EXPECT(pluck_gather(context, &x, &x, 0, &out, &later.options) ==
         PLUCK_INVALID_ARGUMENT);
  later.options.struct_size = 32;
  EXPECT(pluck_gather(context, &short_x, &x, 0, &out, &later.options) ==
             PLUCK_OK &&
         Gave(1, 2, 1));
  later.options.struct_size = 0;
  EXPECT(pluck_gather(context, &x, &x, 0, &out, &later.options) ==
         PLUCK_INVALID_ARGUMENT);
}

static void Masks(const pluck_context* context) {
  const DLTensor x = Ints(values, 1, dims), one = Ints(values + 2, 0, NULL);
  int64_t count = 0;
  EXPECT(pluck_count_nonzero(context, &x, &count) == PLUCK_OK && count == 2);
  EXPECT(pluck_count_where(context, &x, PLUCK_LESS, &one, &count) == PLUCK_OK &&
         count == 1);

  pluck_scan* scan;
  pluck_shape shape;
  pluck_nonzero_options options = PLUCK_OPTIONS(pluck_nonzero_options);
  options.layout = PLUCK_FLAT;
  options.has_capacity = 1;
  options.capacity = 3;
  options.fill = -7;
  OK(pluck_scan_nonzero(context, &x, &scan));
  OK(pluck_scan_output_shape(scan, &shape, &options));
  const DLTensor out = Ints(result, shape.ndim, shape.dims);
  EXPECT(pluck_scan_write(scan, &out, &options) == PLUCK_OK && Gave(0, 2, -7));
  pluck_scan_destroy(scan);

  OK(pluck_scan_where(context, &x, PLUCK_GREATER_EQUAL, &one, &scan));
  shape.dims[0] = pluck_scan_count(scan);
  EXPECT(pluck_compress(context, &x, scan, NULL, &out) == PLUCK_OK &&
         Gave(2, 1, 9));
  pluck_scan_destroy(scan);
  EXPECT(pluck_scan_where(context, &x, 77, &one, &scan) ==
             PLUCK_INVALID_ARGUMENT &&
         scan == NULL);
}

static void* Refuse(void* host, size_t bytes) {
  *(size_t*)host = bytes;
  return NULL;
}

static void Free(void* host, void* block, size_t bytes) {
  *(size_t*)host -= bytes;
  free(block);
}

int main(void) {
  size_t asked = 0;
  pluck_context* context;
  pluck_context_options options = PLUCK_OPTIONS(pluck_context_options);
  options.profile_path = "missing";
  EXPECT(pluck_context_create(&options, &context) == PLUCK_INVALID_ARGUMENT &&
         context == NULL);
  options.profile_path = "tests/data/version_1.profile";
  for (size_t i = 0; pluck_target_name(i) != NULL; ++i)
    options.target = pluck_target_name(i);
  options.host = &asked;
  options.allocate = Refuse;
  options.deallocate = Free;
  OK(pluck_context_create(&options, &context));
  EXPECT(options.target != NULL &&
         strcmp(pluck_context_target(context), options.target) == 0);
  EXPECT(*pluck_context_warnings(context) == '\0' &&
         strcmp(pluck_version(), "0.1.0") >= 0);

  Layouts();
  Gathers(context);
  Masks(context);

  int64_t many = 1000000, stride = 0;
  DLTensor large = Ints(values, 1, &many);
  large.strides = &stride;
  pluck_scan* scan;
  EXPECT(pluck_scan_nonzero(context, &large, &scan) ==
             PLUCK_RESOURCE_EXHAUSTED &&
         asked > 0);
  pluck_context_destroy(context);
  return failures;
}
