// A program that uses the trace of the C interface. Later releases must pass it
// unedited, so it counts the lines and does not read them.

#include <stdio.h>
#include <string.h>

#include "pluck/interop/pluck.h"

static int failures = 0;

static void Expect(int holds, int line) {
  if (!holds)
    printf("line %d fails. Last error: %s\n", line, pluck_last_error());
  failures += !holds;
}

#define EXPECT(condition) Expect(condition, __LINE__)

static void Count(void* host, const char* line) {
  EXPECT(*line != '\0' && strchr(line, '\n') == NULL);
  ++*(int*)host;
}

int main(void) {
  int64_t values[3] = {2, 0, 1}, result[3], size = 3;
  const DLTensor x = {values, {kDLCPU, 0}, 1, {kDLInt, 64, 1}, &size, NULL, 0};
  DLTensor out = x;
  out.data = result;

  int lines = 0;
  pluck_context* context;
  pluck_context_options options = PLUCK_OPTIONS(pluck_context_options);
  options.host = &lines;
  options.trace = Count;
  EXPECT(offsetof(pluck_context_options, trace) == 64);
  EXPECT(pluck_context_create(&options, &context) == PLUCK_OK && lines == 0);
  memset(&options, 0, sizeof(options));  // The context has its own copy.

  EXPECT(pluck_gather(context, &x, &x, 0, &out, NULL) == PLUCK_OK &&
         lines == 1);
  values[0] = 3;
  EXPECT(pluck_gather(context, &x, &x, 0, &out, NULL) == PLUCK_OUT_OF_RANGE &&
         lines == 2);
  pluck_context_destroy(context);
  return failures;
}
