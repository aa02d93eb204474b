// Each loop of each target against a plain one, on inputs that a plan could
// give it. The operators' tests add guard pages and every size.

#include <algorithm>
#include <cstring>
#include <numeric>
#include <random>
#include <vector>

#include "gtest/gtest.h"
#include "pluck/dispatch/access.h"
#include "pluck/kernels/internal/simd/copy_loops.h"
#include "pluck/kernels/internal/simd/decode_loops.h"
#include "pluck/kernels/internal/simd/index_loops.h"
#include "pluck/kernels/internal/simd/lookup_loops.h"
#include "pluck/kernels/internal/simd/register_loops.h"
#include "pluck/kernels/internal/simd/scan_loops.h"
#include "pluck/kernels/internal/simd/strided_loops.h"
#include "pluck/tests/support/seed.h"

namespace pluck::internal {
namespace {

using Bytes = std::vector<uint8_t>;
using Offsets = std::vector<int64_t>;

class Loops : public ::testing::TestWithParam<Target> {
 protected:
  int64_t target() const { return Access::Bit(GetParam()); }

  Bytes RandomBytes(size_t count) {
    Bytes bytes(count);
    for (uint8_t& byte : bytes) byte = random_();
    return bytes;
  }

  std::vector<uint64_t> RandomWords(size_t count, uint64_t percent) {
    std::vector<uint64_t> words(count);
    for (size_t i = 0; i < count * 64; ++i) {
      words[i / 64] |= uint64_t{random_() % 100 < percent} << i % 64;
    }
    return words;
  }

  std::mt19937_64 random_{testing::Seed()};
};

INSTANTIATE_TEST_SUITE_P(Targets, Loops,
                         ::testing::ValuesIn(Target::Supported()),
                         [](const auto& info) { return info.param.name(); });

TEST_P(Loops, EveryRowLoopCopiesItsRows) {
  const CopyLoops& loops = GetCopyLoops(target());
  const size_t sizes[kRowLoops] = {1,  2,  3,  4,  7,  8,   12,  16,
                                   24, 32, 48, 64, 80, 112, 200, 300};
  constexpr size_t kRows = 50;
  constexpr size_t kLookahead = 4;
  for (int loop = 0; loop < kRowLoops; ++loop) {
    const size_t row = sizes[loop];
    const Bytes table = RandomBytes(100 * row);
    // A run of consecutive rows, between random ones.
    Offsets offsets(kRows + kLookahead);
    Bytes expected;
    for (size_t i = 0; i < kRows; ++i) {
      const size_t from = (i >= 16 && i < 40 ? i : random_() % 100) * row;
      offsets[i] = static_cast<int64_t>(from);
      expected.insert(expected.end(), &table[from], &table[from] + row);
    }
    ASSERT_NE(loops.rows[loop][0][0], nullptr);
    for (int way = 0; way < 8; ++way) {
      const CopyLoops::Copy copy = loops.rows[loop][way & 1][way >> 1 & 1];
      if (copy == nullptr) continue;
      Bytes out(kRows * row);
      copy({table.data(), offsets.data(), kRows, row, out.data(), way >= 4,
            kLookahead});
      loops.flush_streams();
      EXPECT_EQ(out, expected) << "loop " << loop << ", way " << way;
    }
  }
}

TEST_P(Loops, EachRuleTreatsIndicesOutsideTheAxis) {
  const std::vector<int32_t> indices = {0, 4, -1, -5, 5, 9, 2, 3};
  Offsets offsets(8);
  uint64_t marks = 0;
  const auto resolve = [&](Outside rule, int64_t wrap) {
    const IndexedAxis axis = {5, -10, wrap};
    return GetIndexLoops(target()).singles[static_cast<int>(rule)][1][2](
        indices.data(), 8, &axis, offsets.data(), &marks);
  };
  EXPECT_EQ(resolve(Outside::kStop, 5), 0U);
  EXPECT_EQ(resolve(Outside::kClip, 0), 8U);
  EXPECT_EQ(offsets, Offsets({0, -40, 0, 0, -40, -40, -20, -30}));
  EXPECT_EQ(resolve(Outside::kWrap, 5), 8U);
  EXPECT_EQ(offsets, Offsets({0, -40, -40, 0, 0, -40, -20, -30}));
  EXPECT_EQ(resolve(Outside::kMark, 5), 8U);
  EXPECT_EQ(offsets, Offsets({0, -40, -40, 0, 0, 0, -20, -30}));
  EXPECT_EQ(marks, 0b110000U);
}

TEST_P(Loops, ClippingLooksAtTheSignOfTheWholeIndex) {
  const Offsets indices = {128, 255, 0x8080, -1, -128, INT64_MIN, INT64_MAX, 7};
  const IndexedAxis axis = {40000, 1, 0};
  Offsets offsets(8);
  const auto& clip =
      GetIndexLoops(target()).singles[static_cast<int>(Outside::kClip)];
  clip[1][3](indices.data(), 8, &axis, offsets.data(), nullptr);
  EXPECT_EQ(offsets, Offsets({128, 255, 0x8080, 0, 0, 0, 39999, 7}));
  clip[0][3](indices.data(), 8, &axis, offsets.data(), nullptr);
  EXPECT_EQ(offsets,
            Offsets({128, 255, 0x8080, 39999, 39999, 39999, 39999, 7}));
}

TEST_P(Loops, ALookupStopsAtANegativeOrBadIndex) {
  const Bytes table = RandomBytes(256);
  std::vector<int8_t> indices(70, 100);
  indices[20] = -1;
  Bytes out(70);
  const auto look_up = [&](int64_t rows, bool is_signed) {
    return GetNarrowLookupLoops(target()).dense[0][0](
        {table.data(), 1, LimitOf(rows, 1, is_signed), indices.data(), 70}, 1,
        out.data());
  };
  EXPECT_EQ(look_up(256, false), 70U);
  EXPECT_EQ(Bytes({out[19], out[20], out[69]}),
            Bytes({table[100], table[255], table[100]}));
  EXPECT_EQ(look_up(256, true), 20U);
  EXPECT_EQ(look_up(255, false), 20U);
  EXPECT_EQ(look_up(100, false), 0U);
}

TEST_P(Loops, TheQuickCheckSeesEveryIndexAndNoOther) {
  const IndexLoops& loops = GetIndexLoops(target());
  constexpr int64_t kSize = 100;
  for (const int64_t bad : Offsets{9, -1, int64_t{1} << 32, INT64_MIN}) {
    for (int64_t at = 0; at < kSize; ++at) {
      Offsets wide(kSize, 8);
      wide[at] = bad;
      const std::vector<int32_t> narrow(wide.begin(), wide.end());
      for (const int64_t first : {0, 1, 5, 97}) {
        const int64_t count = kSize - first - 1;
        const bool is_apart = at < first || at >= first + count;
        EXPECT_EQ(loops.AreBelow(&wide[first], 8, count, 9), is_apart);
        EXPECT_EQ(loops.AreBelow(&narrow[first], 4, count, 9),
                  is_apart || narrow[at] == 0);
      }
    }
  }
}

TEST_P(Loops, RegistersGiveEveryByteOfATable) {
  const RegisterLoops& loops = GetRegisterLoops(target());
  const Bytes tables = RandomBytes(2 * kMaxRegisterBytes);
  for (int log_parts = 0; log_parts <= 4; ++log_parts) {
    const size_t size = kPartBytes << log_parts;
    Bytes indices(256);
    for (size_t i = 0; i < indices.size(); ++i) indices[i] = i * 7 % size;
    for (size_t log_row = 0; log_row + log_parts <= 4 && log_row <= 2;
         ++log_row) {
      Bytes expected, out(indices.size() << log_row);
      for (size_t i = 0; i < out.size(); ++i)
        expected.push_back(
            tables[i % (1 << log_row) * size + indices[i >> log_row]]);
      const auto look_up = [&](size_t last) {
        return loops.by_planes[log_row][log_parts](
            {tables.data(), static_cast<uint8_t>(last), indices.data(),
             indices.size(), out.data()});
      };
      EXPECT_EQ(look_up(size - 1), indices.size());
      EXPECT_EQ(out, expected);
      EXPECT_EQ(look_up(6), 0U);
    }
    Bytes expected, out(400);
    for (size_t i = 0; i < out.size(); ++i)
      expected.push_back(tables[i / 200 * size + indices[i % 200]]);
    loops.by_pattern[log_parts](
        {tables.data(), size, 2, indices.data(), 200, out.data(), 200});
    EXPECT_EQ(out, expected);
  }
}

TEST_P(Loops, BitsAreTransposedAtAnyOffset) {
  constexpr size_t kLines = 70;
  constexpr size_t kColumns = 100;
  const std::vector<uint64_t> source =
      RandomWords(kLines * kColumns / 64 + 3, 30);
  Offsets offsets(kColumns);
  std::vector<uint64_t> expected(source.size()), out(source.size());
  for (size_t j = 0; j < kColumns; ++j) {
    offsets[j] = static_cast<int64_t>(j * kLines);
    for (size_t i = 0; i < kLines; ++i) {
      const size_t from = 5 + j * kLines + i;
      const size_t to = 9 + i * kColumns + j;
      expected[to / 64] |= (source[from / 64] >> from % 64 & 1) << to % 64;
    }
  }
  GetStridedLoops(target()).transpose_bits({source.data(), 5, offsets.data(),
                                            kColumns, kLines, out.data(), 9,
                                            kColumns});
  EXPECT_EQ(out, expected);
}

TEST_P(Loops, ScansSetTheBitsOfHits) {
  Bytes bytes(128);
  std::iota(bytes.begin(), bytes.end(), 0);
  uint64_t words[2];
  const auto scan = [&](ScanLoop loop, const BitTest& test) {
    return GetScanLoops(target()).scan[static_cast<int>(loop)](bytes.data(), 2,
                                                               test, 64, words);
  };
  EXPECT_EQ(scan(ScanLoop::kMask8, {1}), 64);
  EXPECT_EQ(words[1], 0xAAAA'AAAA'AAAA'AAAA);
  EXPECT_EQ(scan(ScanLoop::kRange8, {0, 0, 62, 3}), 4);
  EXPECT_EQ(words[0], uint64_t{3} << 62);
  EXPECT_EQ(words[1], 3U);
}

TEST_P(Loops, EveryDecoderListsEveryDensity) {
  const DecodeLoops& loops = GetDecodeLoops(target());
  for (const uint64_t percent : {0, 1, 10, 60, 100}) {
    const std::vector<uint64_t> words = RandomWords(70, percent);
    std::vector<uint16_t> expected;
    for (size_t i = 0; i < words.size() * 64; ++i) {
      if ((words[i / 64] >> i % 64 & 1) != 0) expected.push_back(i);
    }
    OccupiedWords some = {words.data(), words.size(), {}};
    EXPECT_EQ(loops.find_occupied(some),
              words.size() - std::count(words.begin(), words.end(), 0));
    for (int decoder = 0; decoder < kDecoders; ++decoder) {
      if (loops.decode[decoder] == nullptr ||
          (decoder == static_cast<int>(Decoder::kAllSet) && percent != 100)) {
        continue;
      }
      std::vector<uint16_t> positions(expected.size() + kSpill / 2);
      positions.resize(loops.decode[decoder](some, positions.data()));
      EXPECT_EQ(positions, expected) << "decoder " << decoder;
    }
  }
}

TEST_P(Loops, DivisionIsExactBelow2To15) {
  constexpr size_t kCount = 1 << 15;
  std::vector<uint16_t> in(kCount), quotients(kCount), remainders(kCount);
  std::iota(in.begin(), in.end(), 0);
  for (const uint16_t divisor : {2, 3, 7, 255, 256, 257, 16383, 16384, 32767}) {
    GetDecodeLoops(target()).divide(in.data(), kCount, 0, divisor,
                                    quotients.data(), remainders.data());
    for (size_t i = 0; i < kCount; ++i) {
      ASSERT_TRUE(quotients[i] == i / divisor && remainders[i] == i % divisor)
          << i << " / " << divisor;
    }
  }
}

TEST_P(Loops, CompressKeepsTheElementsWithHits) {
  for (const int log_width : {0, 1, 2, 3, 4}) {
    const size_t width = size_t{1} << log_width;
    const std::vector<uint64_t> words = RandomWords(5, 40);
    const Bytes in = RandomBytes(words.size() * 64 * width);
    Bytes expected;
    for (size_t i = 0; i < in.size(); ++i) {
      if ((words[i / width / 64] >> i / width % 64 & 1) != 0)
        expected.push_back(in[i]);
    }
    Bytes out(expected.size() + kSpill);
    out.resize(GetDecodeLoops(target()).compress[log_width](
                   in.data(), words.data(), words.size(), 2048, out.data()) -
               out.data());
    EXPECT_EQ(out, expected);
  }
}

}  // namespace

}  // namespace pluck::internal
