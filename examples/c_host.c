// A C99 host with its own threads: keeps the rows of a table whose score is
// above one half.

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "pluck/interop/pluck.h"

enum { kRows = 1000000, kColumns = 4 };

typedef struct {
  void (*task)(void*, size_t);
  void* task_data;
  size_t begin, end;
} Share;

static void* RunShare(void* argument) {
  const Share* share = argument;
  for (size_t i = share->begin; i < share->end; ++i)
    share->task(share->task_data, i);
  return NULL;
}

// A real host would hand the tasks to its pool.
static void ParallelFor(void* host, size_t count, void (*task)(void*, size_t),
                        void* task_data) {
  Share shares[2] = {{task, task_data, 0, count / 2},
                     {task, task_data, count / 2, count}};
  pthread_t thread;
  const int started = pthread_create(&thread, NULL, RunShare, &shares[1]) == 0;
  RunShare(&shares[0]);
  if (started) {
    pthread_join(thread, NULL);
  } else {
    RunShare(&shares[1]);
  }
  ++*(int*)host;
}

static DLTensor Floats(float* data, int32_t ndim, int64_t* shape) {
  const DLTensor tensor = {data,  {kDLCPU, 0}, ndim, {kDLFloat, 32, 1},
                           shape, NULL,        0};
  return tensor;
}

static void Check(pluck_status status) {
  if (status == PLUCK_OK) return;
  fprintf(stderr, "%s\n", pluck_last_error());
  exit(1);
}

static float table[kRows][kColumns];
static float kept[kRows][kColumns];

int main(void) {
  for (int i = 0; i < kRows; ++i) {
    table[i][0] = (float)i;
    table[i][3] = (float)(i % 4) / 4;
  }

  int parallel_calls = 0;
  pluck_context_options options = PLUCK_OPTIONS(pluck_context_options);
  options.host = &parallel_calls;
  options.parallel_for = ParallelFor;
  options.concurrency = 2;
  pluck_context* context;
  Check(pluck_context_create(&options, &context));

  // The scores are the last column: a strided view.
  int64_t shape[2] = {kRows, kColumns};
  int64_t stride = kColumns;
  float half = 0.5F;
  const DLTensor data = Floats(table[0], 2, shape);
  const DLTensor threshold = Floats(&half, 0, NULL);
  DLTensor scores = Floats(&table[0][3], 1, shape);
  scores.strides = &stride;
  pluck_scan* scan;
  Check(pluck_scan_where(context, &scores, PLUCK_GREATER, &threshold, &scan));

  const int64_t axis = 0;
  int64_t kept_shape[2] = {pluck_scan_count(scan), kColumns};
  const DLTensor out = Floats(kept[0], 2, kept_shape);
  Check(pluck_compress(context, &data, scan, &axis, &out));
  printf("pluck %s on %s kept %ld rows, in %d parallel steps\n",
         pluck_version(), pluck_context_target(context), (long)kept_shape[0],
         parallel_calls);
  pluck_scan_destroy(scan);
  pluck_context_destroy(context);

  int right = kept_shape[0] == kRows / 4 && parallel_calls > 0;
  for (int i = 0; i < kRows / 4; ++i) right &= kept[i][0] == (float)(4 * i + 3);
  return right ? 0 : 1;
}
