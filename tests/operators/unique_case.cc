// Unique: its reference, its drawn case and its entry in the registry.

#include <algorithm>
#include <cstring>
#include <map>
#include <utility>

#include "pluck/kernels/unique.h"
#include "pluck/tests/support/rank_case_base.h"

namespace pluck::testing {
namespace {

class UniqueCase : public RankCaseBase {
 public:
  using RankCaseBase::RankCaseBase;

  void Run() {
    Array x = Ranked();
    if (draw_.OneIn(2)) Repeat(x);
    const Placed in = Place(x);
    const UniqueOptions options = {!draw_.OneIn(3), !draw_.OneIn(3),
                                   !draw_.OneIn(3), !draw_.OneIn(3),
                                   IndexType()};
    story_ << " sorted " << options.sorted;
    const Expected expected = Reference(x, options);
    takes_strided_outputs_ = false;
    Check(
        expected.values, TensorShape({kUnknownDim}),
        [&](const Context& c) -> absl::StatusOr<Tensor> {
          auto found = Unique(c, in.view(), options);
          if (!found.ok()) return found.status();
          if (options.first_indices)
            ExpectSame(found->first_indices, expected.first_indices);
          if (options.inverse) ExpectSame(found->inverse, expected.inverse);
          if (options.counts) ExpectSame(found->counts, expected.counts);
          return std::move(found->values);
        },
        [&](const Context& c, const auto& values) {
          const auto room = [](const Array& like) {
            return Placed(Array(like.type, like.dims));
          };
          const Placed first = room(expected.first_indices),
                       inverse = room(expected.inverse),
                       counts = room(expected.counts);
          const auto size =
              UniqueInto(c, in.view(),
                         {values, first.mutable_view(), inverse.mutable_view(),
                          counts.mutable_view()},
                         options);
          Expect(size.value_or(-1) == expected.values.size(),
                 "the number of values");
          Expect(first.SurroundingsIntact() && inverse.SurroundingsIntact() &&
                     counts.SurroundingsIntact(),
                 "the bytes around the outputs");
          ExpectSame(first.view(), expected.first_indices);
          ExpectSame(inverse.view(), expected.inverse);
          ExpectSame(counts.view(), expected.counts);
          return size.status();
        });
  }

 private:
  struct Expected {
    Array values, first_indices, inverse, counts;
  };

  // Makes most elements copies of a few, with a new value now and then.
  void Repeat(Array& x) {
    const int64_t few = draw_.OneOf({1, 5, 100, 3000});
    const int64_t period = draw_.OneOf({7, 200, 100000});
    for (int64_t i = few, size = x.size(); i < size; ++i) {
      if (i % period != 0) std::memcpy(x.at(i), x.at(i * i / 3 % few), x.width);
    }
  }

  static Expected Reference(const Array& x, const UniqueOptions& options) {
    const Dims scores = Scores(x, false);
    std::map<int64_t, Dims> by_score;
    for (int64_t i = 0, size = x.size(); i < size; ++i)
      by_score[scores[i]].push_back(i);
    std::vector<Dims> groups;
    groups.reserve(by_score.size());
    for (auto& [score, positions] : by_score)
      groups.push_back(std::move(positions));
    if (!options.sorted) std::sort(groups.begin(), groups.end());
    const auto size = static_cast<int64_t>(groups.size());
    Array values(x.type, {size});
    Dims first(size), inverse(x.size()), counts(size);
    for (int64_t i = 0; i < size; ++i) {
      first[i] = groups[i][0];
      counts[i] = static_cast<int64_t>(groups[i].size());
      std::memcpy(values.at(i), x.at(first[i]), x.width);
      for (const int64_t position : groups[i]) inverse[position] = i;
    }
    const ElementType type = options.index_type;
    return {values, AsIndices({size}, first, type),
            AsIndices(x.dims, inverse, type), AsIndices({size}, counts, type)};
  }
};

absl::StatusOr<Tensor> CallUnique(const Context& c, const TensorView& /*data*/,
                                  const TensorView& selector) {
  auto found = Unique(c, selector, {/*sorted=*/false, true, true, true});
  if (!found.ok()) return found.status();
  return std::move(found->inverse);
}

const Registration kUnique({"Unique", DrawAndCheck<UniqueCase>, CallUnique});

}  // namespace
}  // namespace pluck::testing
