// The program of docs/c.md.

#include <stdio.h>

#include "pluck/interop/pluck.h"

int main(void) {
  float table[] = {0, 1, 10, 11, 20, 21}, rows[4];
  int64_t ids[] = {2, 0}, table_dims[] = {3, 2}, ids_dims[] = {2};
  const DLDevice cpu = {kDLCPU, 0};
  const DLDataType f32 = {kDLFloat, 32, 1}, i64 = {kDLInt, 64, 1};
  const DLTensor data = {table, cpu, 2, f32, table_dims, NULL, 0};
  const DLTensor indices = {ids, cpu, 1, i64, ids_dims, NULL, 0};

  pluck_context* context = NULL;
  pluck_shape shape;
  pluck_status status = pluck_context_create(NULL, &context);
  if (status == PLUCK_OK)
    status = pluck_infer_gather_shape(&data, &indices, 0, &shape, NULL);
  if (status == PLUCK_OK) {
    const DLTensor out = {rows, cpu, shape.ndim, f32, shape.dims, NULL, 0};
    status = pluck_gather(context, &data, &indices, 0, &out, NULL);
  }
  pluck_context_destroy(context);
  if (status != PLUCK_OK) {
    fprintf(stderr, "%s\n", pluck_last_error());
    return 1;
  }
  for (int i = 0; i < 4; ++i) printf("%g ", rows[i]);  // 20 21 0 1
  return 0;
}
