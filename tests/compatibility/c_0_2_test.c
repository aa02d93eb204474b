// A program that uses the C names of 0.2. Later releases must pass it unedited.

#include <stdio.h>

#include "pluck/interop/pluck.h"

static int failures = 0;

#define EXPECT(condition) \
  (void)((condition) ||   \
         (++failures, printf("line %d: %s\n", __LINE__, pluck_last_error())))

int main(void) {
  EXPECT(pluck_release_spare_memory() == 0);
  return failures;
}
