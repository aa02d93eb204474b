// A program that uses the C++ names of 0.2. Later releases must pass it
// unedited.

#include "gtest/gtest.h"
#include "pluck/dispatch/allocator.h"

namespace {

TEST(Release2, SpareMemory) {
  pluck::ReleaseSpareMemory();
  EXPECT_EQ(pluck::ReleaseSpareMemory(), size_t{0});
}

}  // namespace
