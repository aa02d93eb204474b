// Gathers once and prints the context's target, for test_environment.py. With
// the name of a target as its argument, it sets that and a trace of its own.

#include <stdio.h>

#include "pluck/interop/pluck.h"

static void PrintLine(void* host, const char* line) {
  (void)host;
  printf("line: %s\n", line);
}

int main(int argc, char** argv) {
  pluck_context_options options = PLUCK_OPTIONS(pluck_context_options);
  if (argc > 1) {
    options.target = argv[1];
    options.trace = PrintLine;
  }
  pluck_context* context;
  if (pluck_context_create(&options, &context) != PLUCK_OK) return 1;
  printf("target: %s\n", pluck_context_target(context));

  int64_t zero = 0, result, size = 1;
  const DLTensor x = {&zero, {kDLCPU, 0}, 1, {kDLInt, 64, 1}, &size, NULL, 0};
  DLTensor out = x;
  out.data = &result;
  const pluck_status status = pluck_gather(context, &x, &x, 0, &out, NULL);
  pluck_context_destroy(context);
  return status;
}
