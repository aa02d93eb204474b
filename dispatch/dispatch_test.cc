// Targets, the default allocator and profiles.

#include <sys/mman.h>
#include <ucontext.h>

#include <csignal>
#include <functional>

#include "absl/debugging/symbolize.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "hwy/detect_targets.h"
#include "pluck/dispatch/access.h"
#include "pluck/dispatch/cpu_defaults.h"
#include "pluck/dispatch/profile.h"
#include "pluck/dispatch/target_names.h"
#include "pluck/kernels/gather.h"
#include "pluck/kernels/nonzero.h"
#include "pluck/tests/support/expect.h"
#include "pluck/tests/support/hosts.h"
#include "pluck/tests/support/placed.h"

namespace pluck::testing {
namespace {

using internal::Access;

TEST(Target, IsFoundByNameInAnyCase) {
  for (const Target target : Target::Supported()) {
    EXPECT_EQ(*Target::FromName(absl::AsciiStrToLower(target.name())), target);
    EXPECT_TRUE(
        Fails(Target::FromName("MMX"), kInvalid, {"MMX", target.name()}));
  }
  EXPECT_FALSE(Target::FromName("RVV").ok());
  EXPECT_EQ(Context().target(), Target::Supported().front());
}

const Pages* watched = nullptr;
void* first_to_touch = nullptr;

// The name of the function that first touches `pages` during `call`.
std::string WhoTouches(const Pages& pages, const std::function<void()>& call) {
  struct sigaction action = {}, before = {};
  action.sa_flags = SA_SIGINFO | SA_RESETHAND;
  action.sa_sigaction = [](int, siginfo_t*, void* state) {
    const mcontext_t& registers = static_cast<ucontext_t*>(state)->uc_mcontext;
#if defined(__aarch64__)
    std::memcpy(&first_to_touch, &registers.pc, sizeof(first_to_touch));
#else
    std::memcpy(&first_to_touch, &registers.gregs[REG_RIP],
                sizeof(first_to_touch));
#endif
    mprotect(watched->begin(), watched->end() - watched->begin(),
             PROT_READ | PROT_WRITE);
  };
  watched = &pages;
  first_to_touch = nullptr;
  sigaction(SIGSEGV, &action, &before);
  mprotect(pages.begin(), pages.end() - pages.begin(), PROT_NONE);
  call();
  sigaction(SIGSEGV, &before, nullptr);
  char name[1024] = "";
  return absl::Symbolize(first_to_touch, name, sizeof(name)) ? name : "unknown";
}

bool IsOf(const std::string& function, std::string_view target) {
  return absl::StrContains(function, absl::StrCat("N_", target, "::"));
}

// The target whose loops stand in where this one's would be the same.
std::string_view Below(std::string_view target) {
  if (target == "AVX3_DL") return "AVX3";
  if (target == "SSSE3") return "SSE2";
  return target == "NEON" ? "NEON_WITHOUT_AES" : target;
}

TEST(Target, TheForcedOneIsTheOneThatRuns) {
  const Pages pages(8192);
  const Array indices = Ints(Dims(5000, 1));
  const Array ones = Array::Of<uint8_t>({600}, std::vector<uint8_t>(600, 1));
  const TensorView table(pages.begin(), {8, 512});
  for (const Target target : Target::Supported()) {
    const Context c = Context().WithTarget(target);
    const std::function<void()> calls[] = {
        [&] { EXPECT_TRUE(Gather(c, table, indices.view()).ok()); },
        [&] { EXPECT_TRUE(NonZero(c, table).ok()); },
        [&] {
          EXPECT_TRUE(
              NonZeroInto(
                  c, ones.view(),
                  {DataType::GetType<int64_t>(), pages.begin(), {1, 600}})
                  .ok());
        }};
    for (const auto& call : calls) {
      const std::string name = WhoTouches(pages, call);
      // SSE4 adds nothing to a copy of rows.
      const bool is_sse4_copy =
          &call == calls && std::string_view(target.name()) == "SSE4";
      EXPECT_TRUE(IsOf(name, target.name()) ||
                  IsOf(name, is_sse4_copy ? "SSE2" : Below(target.name())))
          << name << " on " << target.name();
    }
  }
}

TEST(Context, ChangesAreCopies) {
  CountingAllocator allocator;
  const Context base;
  const Context changed =
      base.WithExecutor(ThreadExecutor(3)).WithAllocator(&allocator);
  EXPECT_EQ(base.Concurrency(), 1U);
  EXPECT_EQ(changed.Concurrency(), 3U);
  EXPECT_EQ(changed.WithExecutor(nullptr).Concurrency(), 1U);
  EXPECT_TRUE(AllocateTensor(changed, DataType::GetType<Int4x2>(), {5}).ok());
  EXPECT_TRUE(AllocateTensor(changed.WithAllocator(nullptr),
                             DataType::GetType<float>(), {5})
                  .ok());
  EXPECT_EQ(allocator.total_bytes(), 3);
  EXPECT_FALSE(AllocateTensor(base, nullptr, {1}).ok());
  EXPECT_FALSE(
      AllocateTensor(base, DataType::GetTensorType<float>(), {1}).ok());
}

TEST(DefaultAllocator, AlignsAndRefusesTooMuch) {
  for (const size_t bytes : {1, 100, 5 << 20}) {
    void* const block = DefaultAllocator().Allocate(bytes);
    EXPECT_EQ(reinterpret_cast<uintptr_t>(block) % 64, 0U);
    std::memset(block, 1, bytes);
    DefaultAllocator().Deallocate(block, bytes);
  }
  EXPECT_EQ(DefaultAllocator().Allocate(size_t{1} << 47), nullptr);
  EXPECT_EQ(DefaultAllocator().Allocate(SIZE_MAX), nullptr);
}

TEST(DefaultAllocator, ReusesALargeBlockThatFits) {
  Allocator& allocator = DefaultAllocator();
  constexpr size_t kBytes = 40 << 20;
  std::vector<std::pair<void*, size_t>> held;
  void* const freed = allocator.Allocate(kBytes);
  allocator.Deallocate(freed, kBytes);
  for (const size_t bytes : {kBytes + 1, kBytes / 2, kBytes - 100}) {
    auto* const block = static_cast<char*>(allocator.Allocate(bytes));
    EXPECT_EQ(block == freed, bytes == kBytes - 100);
    block[0] = block[bytes - 1] = 1;
    held.emplace_back(block, bytes);
  }
  for (const auto& [block, bytes] : held) allocator.Deallocate(block, bytes);
}

TEST(DefaultTuning, StreamsOnlyWhereThatIsKnownToPay) {
  using internal::Vendor;
  constexpr int64_t kMiB = 1 << 20;
  const auto streams_from = [](Vendor vendor, int family, int model) {
    return internal::TuningFor({vendor, family, model, 2 * kMiB, 96 * kMiB})
        .stream_min_bytes;
  };
  constexpr int64_t kAnyMemory = kMiB * kMiB * 1000;
  EXPECT_GT(streams_from(Vendor::kIntel, 6, 0x55), kAnyMemory);  // Skylake.
  EXPECT_EQ(streams_from(Vendor::kIntel, 6, 0x6A), 12 * kMiB);   // Ice Lake.
  EXPECT_EQ(streams_from(Vendor::kIntel, 6, 0xAD), 12 * kMiB);   // Granite.
  EXPECT_EQ(streams_from(Vendor::kAmd, 0x1A, 2), 18 * kMiB);     // Zen 5.
  EXPECT_EQ(streams_from(Vendor::kAmd, 0x17, 0x6A), 78 * kMiB);  // Zen 2.
  EXPECT_EQ(streams_from(Vendor::kIntel, 6, 0xB7), 96 * kMiB);   // Desktop.
  EXPECT_EQ(streams_from(Vendor::kOther, 0, 0), 96 * kMiB);
}

TEST(DefaultTuning, HasOnlyValuesThatAProfileCouldGive) {
  for (const internal::Machine& machine :
       {internal::ThisMachine(), internal::Machine()}) {
    const internal::Tuning tuning = internal::TuningFor(machine);
    for (const internal::TuningKey& key : internal::TuningKeys()) {
      EXPECT_TRUE(key.least <= tuning.*key.field &&
                  tuning.*key.field <= key.most)
          << key.name;
    }
  }
}

// This file must load, whole, in every later release.
TEST(Profile, Version1Loads) {
  std::vector<std::string> warnings;
  const auto context =
      LoadProfile(Context(), "tests/data/version_1.profile", &warnings);
  ASSERT_TRUE(context.ok()) << context.status();
  EXPECT_EQ(warnings, std::vector<std::string>());
  const internal::Tuning& t = Access::TuningOf(*context);
  EXPECT_EQ(Dims({t.parallel_min_bytes, t.task_min_bytes, t.stream_min_bytes,
                  t.prefetch_min_bytes, t.prefetch_rows, t.prefetch_bytes,
                  t.tile_bytes, t.block_rows, t.tiny_rows, t.permute_min_slabs,
                  t.chunk_words, t.sparse_word_bits, t.compress_decoder}),
            Dims({1000000, 100000, 9000000, 700000, 24, 3000, 200000, 300, 8,
                  50, 128, 3, 0}));
}

TEST(Profile, AKeySetsNoOther) {
  const auto context = ParseProfile(
      Context(), "version = 1\nprefetch_bytes = 100\nsparse_word_bits = 9\n");
  const internal::Tuning& t = Access::TuningOf(*context);
  const internal::Tuning& defaults = internal::DefaultTuning();
  EXPECT_EQ(Dims({t.prefetch_max_row_bytes, t.prefetch_slab_bytes,
                  t.prefetch_scan_bytes, t.dense_word_bits}),
            Dims({defaults.prefetch_max_row_bytes, defaults.prefetch_slab_bytes,
                  defaults.prefetch_scan_bytes, defaults.dense_word_bits}));
}

TEST(Profile, SurvivesEditingByHand) {
  const Target worst = Target::Supported().back();
  const auto context = ParseProfile(
      Context(),
      absl::StrCat(
          "\xEF\xBB\xBF# mine\r\n\r\n  Prefetch_Rows=7 # why\r\ntarget =\t",
          absl::AsciiStrToLower(worst.name()), "\r\nversion = 1"));
  ASSERT_TRUE(context.ok()) << context.status();
  EXPECT_EQ(Access::TuningOf(*context).prefetch_rows, 7);
  EXPECT_EQ(context->target(), worst);
}

TEST(Profile, WarnsOfWhatItSkips) {
  std::vector<std::string> warnings;
  EXPECT_EQ(ParseProfile(Context(), "version = 1\nold_key = 3\ntarget = RVV\n",
                         &warnings)
                ->target(),
            Target::Best());
  ASSERT_EQ(warnings.size(), 2U);
  EXPECT_TRUE(absl::StartsWith(warnings[0], "line 2: old_key"));
  EXPECT_TRUE(absl::StartsWith(warnings[1], "line 3: target \"RVV\""));
}

TEST(Profile, ABadOneNamesItsLine) {
  for (const char* line :
       {"prefetch_rows", "prefetch_rows = 257", "block_rows = 0",
        "tiny_rows = 1.5", "version = 1", "target = a b", "= 3"}) {
    EXPECT_TRUE(
        Fails(ParseProfile(Context(), absl::StrCat("version = 1\n\n", line)),
              kInvalid, {"line 3"}))
        << line;
  }
  EXPECT_TRUE(Fails(ParseProfile(Context(), "version = 2"), kInvalid,
                    {"line 1", "version 2"}));
  EXPECT_TRUE(Fails(ParseProfile(Context(), ""), kInvalid, {"version"}));
  EXPECT_TRUE(Fails(ParseProfile(Context(), std::string("v\0e\0", 4)), kInvalid,
                    {"UTF-16"}));
  EXPECT_TRUE(
      Fails(LoadProfile(Context(), "/dev/zero"), kInvalid, {"at most 65536"}));
  EXPECT_TRUE(Fails(LoadProfile(Context(), "missing"), kInvalid,
                    {"missing", "No such file"}));
}

TEST(Target, Avx512MeansTheBestOfItsKind) {
#ifdef __x86_64__
  using internal::BestTargetNamed;
  for (const char* name : {"avx512", "AVX-512", "avx_512"}) {
    EXPECT_EQ(BestTargetNamed(name, HWY_AVX2 | HWY_AVX3 | HWY_AVX3_DL),
              HWY_AVX3_DL);
    EXPECT_EQ(BestTargetNamed(name, HWY_AVX2 | HWY_AVX3), HWY_AVX3);
    EXPECT_EQ(BestTargetNamed(name, HWY_AVX2), 0);
  }
  EXPECT_EQ(BestTargetNamed("avx3", HWY_AVX3 | HWY_AVX3_DL), HWY_AVX3);
#endif
}

}  // namespace
}  // namespace pluck::testing
