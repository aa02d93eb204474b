// Decides whether strided views share a byte.
//
// A byte of a view is at its lowest address, plus a multiple of each stride's
// size, plus a place in the element. So each question here is whether a number
// is a sum of bounded multiples. That is NP-complete, but the slices of one
// buffer leave only one or two candidates for each stride.

#include <algorithm>
#include <cstdlib>
#include <numeric>

#include "pluck/types/tensor_view.h"

namespace pluck {
namespace {

// Any multiple of `step`, from 0 to `most` times.
struct Term {
  int64_t step;
  int64_t most;
};

using Terms = absl::InlinedVector<Term, 8>;

bool IsLonger(const Term& a, const Term& b) { return a.step > b.step; }

class Sums {
 public:
  // The terms have positive steps. The search spends `budget`.
  Sums(Terms terms, int64_t& budget) : budget_(budget) {
    terms.push_back({1, 0});
    std::sort(terms.begin(), terms.end(), IsLonger);
    // A term that leaves no hole between the multiples of a longer one absorbs
    // that one.
    for (auto term = terms.rbegin(); term != terms.rend(); ++term) {
      if (!levels_.empty()) {
        Level& last = levels_.back();
        if (term->step % last.step == 0 &&
            term->step / last.step <= last.most + 1) {
          last.most += term->step / last.step * term->most;
          continue;
        }
      }
      levels_.push_back({term->step, term->most, 0, 0});
    }
    for (size_t i = 1; i < levels_.size(); ++i) {
      const Level& below = levels_[i - 1];
      levels_[i].reach_below = below.reach_below + below.step * below.most;
      levels_[i].divisor = std::gcd(levels_[i].step, below.divisor);
    }
  }

  // Also true if the budget runs out.
  bool MayInclude(int64_t sum) {
    return sum >= 0 && Search(levels_.size() - 1, sum);
  }

 private:
  // Level 0 has a step of 1, and the steps grow from there.
  struct Level {
    int64_t step;
    int64_t most;
    int64_t reach_below;  // The largest sum of the lower levels.
    int64_t divisor;      // Of the steps from level 1 to this one.
  };

  bool Search(size_t i, int64_t sum) {
    const Level& level = levels_[i];
    if (i == 0) return sum <= level.most;
    if (sum % level.divisor > levels_[0].most) return false;
    for (int64_t times = std::min(level.most, sum / level.step);
         times >= 0 && sum - times * level.step <= level.reach_below; --times) {
      if (--budget_ < 0 || Search(i - 1, sum - times * level.step)) return true;
    }
    return false;
  }

  absl::InlinedVector<Level, 8> levels_;
  int64_t& budget_;
};

constexpr int64_t kBudget = 4096;

// Adds a term for each dimension of a strided view that is longer than 1.
void AddDimensions(const TensorView& view, Terms& terms) {
  const auto dims = view.shape().GetDims();
  for (size_t i = 0; i < dims.size(); ++i) {
    if (dims[i] > 1)
      terms.push_back({std::abs(view.byte_strides()[i]), dims[i] - 1});
  }
}

}  // namespace

// A shared byte is some distance after this view's first byte, and some
// distance before the other's last.
bool TensorView::SharesAByte(const TensorView& other) const {
  if (size_ < 0 || other.size_ < 0) return true;
  Terms terms;
  for (const TensorView* view : {this, &other}) {
    auto bytes = static_cast<int64_t>(view->end_ - view->begin_);
    if (!view->is_contiguous()) {
      AddDimensions(*view, terms);
      bytes = view->type_->BitWidth() / 8;
    }
    terms.push_back({1, bytes - 1});
  }
  terms.erase(std::remove_if(terms.begin(), terms.end(),
                             [](const Term& term) { return term.step == 0; }),
              terms.end());
  int64_t budget = kBudget;
  return Sums(std::move(terms), budget)
      .MayInclude(static_cast<int64_t>(other.end_ - 1 - begin_));
}

// Two elements share a byte if some steps along one dimension can be undone by
// steps either way along the dimensions with shorter strides.
bool TensorView::RepeatsAByte() const {
  if (size_ < 0) return true;
  Terms dims;
  AddDimensions(*this, dims);
  dims.push_back({1, type_->BitWidth() / 8 - 1});
  std::sort(dims.begin(), dims.end() - 1, IsLonger);
  int64_t budget = kBudget;
  int64_t reach = 0;
  for (size_t i = dims.size() - 1; i-- > 0;) {
    reach += dims[i + 1].step * dims[i + 1].most;
    if (dims[i].step == 0) return true;
    if (dims[i].step > reach) continue;
    Terms terms = {{dims[i].step, dims[i].most - 1}};
    for (size_t j = i + 1; j < dims.size(); ++j)
      terms.push_back({dims[j].step, 2 * dims[j].most});
    if (Sums(std::move(terms), budget).MayInclude(reach - dims[i].step))
      return true;
  }
  return false;
}

}  // namespace pluck
