// In place, a scatter writes no byte that it did not pick. So threads may
// update neighbouring elements of one tensor.

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <random>
#include <thread>
#include <vector>

#include "pluck/kernels/gather.h"
#include "pluck/kernels/gather_reduce.h"
#include "pluck/kernels/masked_scatter.h"
#include "pluck/kernels/scatter.h"
#include "pluck/kernels/scatter_elements.h"
#include "pluck/kernels/scatter_nd.h"
#include "pluck/tests/support/expect.h"
#include "pluck/tests/support/hosts.h"
#include "pluck/tests/support/placed.h"
#include "pluck/tests/support/seed.h"

namespace pluck::testing {
namespace {

constexpr uint8_t kNew = 0xAB;

TensorView MaskOf(const std::vector<uint8_t>& bytes) {
  return {bytes.data(), {static_cast<int64_t>(bytes.size())}};
}

// Rows of zeros, of which those from `boundary` on lie in one page and those
// before it in another. One of the two pages is read-only.
class HalfWritable {
 public:
  static constexpr int64_t kRows = 150;

  HalfWritable(int64_t width, int64_t boundary, bool first_is_writable)
      : width_(width),
        boundary_(boundary),
        first_is_writable_(first_is_writable) {
    mprotect(pages_.begin() + (first_is_writable ? page_ : 0), page_,
             PROT_READ);
  }

  bool IsWritable(int64_t row) const {
    return (row < boundary_) == first_is_writable_;
  }
  uint8_t* Row(int64_t row) const {
    return pages_.begin() + page_ + (row - boundary_) * width_;
  }
  MutableTensorView view() const {
    return {*DataType::GetBytesType(width_), Row(0), {kRows}};
  }

 private:
  const int64_t page_ = getpagesize();
  const Pages pages_{2 * static_cast<size_t>(page_)};
  const int64_t width_;
  const int64_t boundary_;
  const bool first_is_writable_;
};

void CheckMaskedScatter(const Context& context, int64_t width, int64_t boundary,
                        int percent, bool repeats) {
  std::minstd_rand random(Seed() + boundary);
  const HalfWritable data(width, boundary, random() % 2 == 0);
  std::vector<uint8_t> mask(HalfWritable::kRows);
  for (int64_t i = 0; i < HalfWritable::kRows; ++i)
    mask[i] = data.IsWritable(i) && static_cast<int>(random() % 100) < percent;
  const int64_t hits = std::count(mask.begin(), mask.end(), 1);
  const std::vector<uint8_t> values((hits + 1) * width, kNew);
  ASSERT_TRUE(MaskedScatterInPlace(
                  context, data.view(), MaskOf(mask),
                  {data.view().type(), values.data(), {repeats ? 1 : hits}})
                  .ok());
  for (int64_t i = 0; i < HalfWritable::kRows; ++i) {
    ASSERT_EQ(std::count(data.Row(i), data.Row(i + 1), mask[i] != 0 ? kNew : 0),
              width)
        << context.target().name() << ", width " << width << ", row " << i;
  }
}

TEST(Neighbours, AMaskedScatterWritesNothingOnAReadOnlyPage) {
  for (const Target target : Target::Supported()) {
    for (const int64_t width : {1, 2, 3, 4, 8, 16, 24}) {
      for (int64_t boundary = 1; boundary < HalfWritable::kRows;
           boundary += 5) {
        for (const int percent : {10, 50, 97, 100}) {
          CheckMaskedScatter(Context().WithTarget(target), width, boundary,
                             percent, false);
          CheckMaskedScatter(Context().WithTarget(target), width, boundary,
                             percent, true);
        }
      }
    }
  }
}

// With so many indices into so little data, Scatter starts to write before it
// has checked them all.
TEST(Neighbours, AFailedScatterRestoresOnlyWhatItPicked) {
  const HalfWritable data(/*width=*/4, /*boundary=*/70,
                          /*first_is_writable=*/true);
  Dims indices(5000);
  for (int64_t i = 0; i < 5000; ++i) indices[i] = i % 70;
  indices[4000] = HalfWritable::kRows;
  const std::vector<uint8_t> updates(indices.size() * 4, kNew);
  EXPECT_TRUE(
      Fails(ScatterInPlace(Context(), data.view(), Ints(indices).view(),
                           {data.view().type(), updates.data(), {5000}}),
            kOutOfRange, {"position [4000]"}));
  EXPECT_EQ(std::count(data.Row(0), data.Row(70), 0), 70 * 4);
}

template <typename T>
void FillEvenAndOddPlaces(const Context& context) {
  constexpr int64_t kSize = 1 << 17;
  std::vector<uint8_t> masks[2];
  for (int64_t i = 0; i < kSize; ++i) {
    masks[0].push_back(i % 2 == 0);
    masks[1].push_back(i % 2 == 1);
  }
  std::vector<T> data(kSize);
  for (int i = 1; i <= 10; ++i) {
    const auto round = static_cast<T>(i);
    const auto fill = [&](int parity) {
      EXPECT_TRUE(MaskedScatterInPlace(context, {data.data(), {kSize}},
                                       MaskOf(masks[parity]), {&round, {}})
                      .ok());
    };
    std::thread other(fill, 1);
    fill(0);
    other.join();
    ASSERT_EQ(std::count(data.begin(), data.end(), round), kSize);
  }
}

TEST(Neighbours, TwoThreadsFillTheEvenAndTheOddPlaces) {
  for (const Target target : Target::Supported()) {
    FillEvenAndOddPlaces<uint8_t>(Context().WithTarget(target));
    FillEvenAndOddPlaces<uint16_t>(Context().WithTarget(target));
    FillEvenAndOddPlaces<float>(Context().WithTarget(target));
    FillEvenAndOddPlaces<int64_t>(Context().WithTarget(target));
  }
}

// ThreadSanitizer also sees a byte that is written back unchanged.
TEST(Neighbours, TwoThreadsFillSlicesSideBySide) {
  constexpr int64_t kRows = 3000;
  const Array picks = RandomIndices(kRows, 50);
  for (const int64_t width : {1, 3, 9, 37}) {
    std::vector<float> buffer(kRows * 2 * width);
    const auto fill = [&](int64_t side) {
      const std::vector<float> table(50 * width,
                                     1.0F + static_cast<float>(side));
      const TensorView data(table.data(), {50, width});
      const MutableTensorView out(&buffer[side * width], {kRows, width},
                                  {8 * width, 4});
      for (const Target target : Target::Supported()) {
        const Context context = Context().WithTarget(target);
        EXPECT_TRUE(GatherInto(context, data, picks.view(), 0, out).ok());
        EXPECT_TRUE(GatherReduceInto(
                        context, data,
                        TensorView(picks.type, picks.bytes.data(), {kRows, 1}),
                        std::nullopt, out)
                        .ok());
      }
    };
    std::thread other(fill, 1);
    fill(0);
    other.join();
    for (int64_t i = 0; i < kRows * 2 * width; ++i)
      ASSERT_EQ(buffer[i], 1 + i / width % 2) << i << " of width " << width;
  }
}

TEST(Neighbours, AScatterInPlaceTouchesOnlyItsRow) {
  constexpr int64_t kRows = 1 << 14, kRow = 1 << 16, kChosen = 12345;
  const Pages pages(kRows * kRow);
  uint8_t* const row = pages.begin() + kChosen * kRow;
  ASSERT_EQ(mprotect(pages.begin(), kRows * kRow, PROT_NONE), 0);
  ASSERT_EQ(mprotect(row, kRow, PROT_READ | PROT_WRITE), 0);
  const MutableTensorView data(pages.begin(), {kRows, kRow});
  const Array one = List<uint8_t>({1}), at = Ints({1, 1}, {kChosen});
  Array mask(TypeOf(ElementType::kBool), {kRows});
  mask.bytes[kChosen] = 1;
  for (const Context& c : EveryContext()) {
    std::fill_n(row, kRow, 0);
    EXPECT_TRUE(MaskedScatterInPlace(c, data, mask.view(), one.view()).ok());
    EXPECT_TRUE(
        ScatterInPlace(c, data, at.view(), one.view(), 0, {Reduction::kAdd})
            .ok());
    EXPECT_TRUE(ScatterNDInPlace(Eager(c), data, at.view(), one.view(),
                                 {Reduction::kAdd})
                    .ok());
    EXPECT_TRUE(ScatterElementsInPlace(c, data, at.view(), one.view()).ok());
    EXPECT_EQ(Dims({row[0], row[1], row[kRow - 1]}), Dims({1, 3, 3}));
  }
}

}  // namespace
}  // namespace pluck::testing
