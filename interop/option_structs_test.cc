// The C interface takes structs of options from callers of other versions.

#include <cstddef>
#include <cstring>

#include "absl/strings/match.h"
#include "gtest/gtest.h"
#include "pluck/interop/c_boundary.h"
#include "pluck/interop/pluck.h"
#include "pluck/tests/support/placed.h"

namespace pluck::testing {
namespace {

using internal::ReadOptions;

constexpr size_t kReleasedContextSize = 64;

// The first `size` bytes of `options`, ending where the guard page starts.
template <typename Options>
const Options* Shortened(const Pages& pages, Options options, size_t size) {
  options.struct_size = size;
  return static_cast<Options*>(std::memcpy(pages.end() - size, &options, size));
}

TEST(COptions, FieldsThatAnOlderCallerLacksAreZero) {
  const Pages pages(1);
  pluck_context_options options = {};
  options.concurrency = 3;
  options.deallocate = [](void*, void*, size_t) {};
  const auto read =
      ReadOptions(Shortened(pages, options, kReleasedContextSize));
  ASSERT_TRUE(read.ok()) << read.status();
  EXPECT_EQ(read->concurrency, 3U);
  EXPECT_EQ(read->deallocate, options.deallocate);
  EXPECT_EQ(read->trace, nullptr);
}

TEST(COptions, TheReleasedSizesAreAccepted) {
  const Pages pages(1);
  EXPECT_TRUE(ReadOptions(Shortened(pages, pluck_gather_options{}, 32)).ok());
  EXPECT_TRUE(ReadOptions(Shortened(pages, pluck_nonzero_options{}, 40)).ok());
  pluck_context_options options = {};
  options.target = Target::Supported().back().name();
  pluck_context* context = nullptr;
  ASSERT_EQ(pluck_context_create(
                Shortened(pages, options, kReleasedContextSize), &context),
            PLUCK_OK);
  EXPECT_STREQ(pluck_context_target(context), options.target);
  pluck_context_destroy(context);
}

TEST(COptions, SizesThatNoReleaseHadAreRefused) {
  const Pages pages(1);
  for (const size_t size : {8, 56, 68}) {
    const auto read =
        ReadOptions(Shortened(pages, pluck_context_options{}, size));
    EXPECT_TRUE(absl::StrContains(read.status().message(), "struct_size"))
        << size;
  }
}

}  // namespace
}  // namespace pluck::testing
