#include "pluck/kernels/internal/bags/direct_bags.h"

#include <algorithm>
#include <cstring>
#include <mutex>

#include "pluck/kernels/internal/bags/bag_bounds.h"
#include "pluck/kernels/internal/bags/bag_plan.h"
#include "pluck/kernels/internal/bags/table.h"
#include "pluck/kernels/internal/call/call.h"
#include "pluck/kernels/internal/layout/float_mode.h"
#include "pluck/kernels/internal/layout/row_layout.h"
#include "pluck/kernels/internal/layout/stack_array.h"
#include "pluck/kernels/internal/picks/plain_picks.h"
#include "pluck/kernels/internal/picks/timed_prefetch.h"
#include "pluck/kernels/internal/simd/index_loops.h"

namespace pluck::internal {
namespace {

class DirectBags {
 public:
  // These fill in the work, in this order. Each returns false if the arguments
  // are not plain, or not valid.

  bool TakeTable(const TensorView& data) {
    if (data.size() <= 0 || data.shape().NumDimensions() == 0) return false;
    const std::optional<BagElement> element = BagElementOf(data.type());
    if (!element) return false;
    element_ = *element;
    result_type_ = data.type();
    const auto dims = data.shape().GetDims();
    shape_.after = dims.subspan(1);
    work_.columns = 1;
    for (const int64_t dim : shape_.after) work_.columns *= dim;
    const int64_t element_bytes = data.type()->BitWidth() >> 3;
    total_bytes_ = std::max<int64_t>(element_bytes, 4);
    work_.stride = row_bytes_ = work_.columns * element_bytes;
    if (!data.is_contiguous()) {
      if (dims.size() != 2 || data.byte_strides()[1] != element_bytes)
        return false;
      work_.stride = data.byte_strides()[0];
    }
    work_.table = static_cast<const uint8_t*>(data.data());
    work_.scale_offset = 0;
    rows_ = dims[0];
    return true;
  }

  bool TakeTable(const QuantizedRows& table) {
    if (!table.is_fused || table.width == 0) return false;
    element_ = FusedElementOf(table);
    result_type_ = DataType::GetType<float>();
    shape_.after = {&table.width, 1};
    work_.columns = table.width;
    total_bytes_ = sizeof(float);
    work_.stride = table.codes.row_stride;
    work_.table = table.codes.data;
    work_.scale_offset = table.scales.data - table.codes.data;
    row_bytes_ = table.width / BlockOf(table.packing).elements;
    rows_ = table.rows;
    return true;
  }

  bool TakeBags(const TensorView& indices, const TensorView* offsets) {
    index_bytes_ = PlainIndexBytes(indices);
    const auto dims = indices.shape().GetDims();
    if (index_bytes_ == 0 || dims.empty() || indices.size() > INT32_MAX)
      return false;
    work_.indices = indices.data();
    work_.limit = LimitOf(rows_, index_bytes_, /*is_signed=*/true);
    work_.start = 0;
    work_.picks = indices.size();
    if (offsets == nullptr) {
      TakeEqualBags(dims.back());
      shape_.before = dims.first(dims.size() - 1);
      bags_ = 1;
      for (const int64_t dim : shape_.before) bags_ *= dim;
    } else {
      work_.end_step = PlainIndexBytes(*offsets);
      if (work_.end_step == 0 || dims.size() != 1 ||
          offsets->shape().NumDimensions() != 1) {
        return false;
      }
      work_.ends =
          static_cast<const uint8_t*>(offsets->data()) + work_.end_step;
      work_.length = 0;
      bags_ = offsets->size() - 1;
      shape_.before = {&bags_, 1};
      if (StartOf(0) != 0 || StartOf(bags_) != work_.picks) return false;
    }
    work_.bags = bags_;
    return bags_ > 0 && bags_ <= INT32_MAX && shape_.rank() <= kMaxRank;
  }

  bool TakeOptions(const GatherReduceOptions& options,
                   const TensorView& indices) {
    const BagReduction reduction = options.reduction;
    // The loops stop at a padding index that is outside the table.
    const int64_t padding = options.padding_index.value_or(-1);
    if ((padding >= 0 && padding < rows_) || reduction < BagReduction::kSum ||
        reduction > BagReduction::kMax) {
      return false;
    }
    const MLDataType total_type = TotalTypeOf(element_);
    combine_ = CombineOf(reduction, options.weights.has_value());
    work_.divides = reduction == BagReduction::kMean;
    work_.weights = nullptr;
    if (const auto& weights = options.weights) {
      if (reduction != BagReduction::kSum || weights->size() <= 0 ||
          weights->type() != total_type || !weights->is_contiguous() ||
          !ShapeParts{indices.shape().GetDims()}.Is(weights->shape())) {
        return false;
      }
      work_.weights = static_cast<const uint8_t*>(weights->data());
    }
    if (options.result_type != nullptr) result_type_ = options.result_type;
    if (result_type_ == total_type) {
      return !work_.divides ||
             (element_ != BagElement::kInt32 && element_ != BagElement::kInt64);
    }
    narrows_ = true;
    return total_type == DataType::GetType<float>() &&
           FloatFormatOf(result_type_).has_value();
  }

  bool Plan(const Context& context) {
    const Tuning& tuning = TuningOf(context);
    const StripLoops& loops =
        GetBagLoops(TargetOf(context), element_)
            .reduce[static_cast<int>(element_)][static_cast<int>(combine_)];
    if (loops.count == 0 || tuning.direct_bags == 0) return false;
    loop_ = &loops.For(work_.columns);
    if (loop_->any_bags[index_bytes_ == 8] == nullptr) return false;
    // The cache must hold a bag's rows from one strip to the next.
    if (work_.columns > loop_->columns &&
        static_cast<double>(work_.picks) * static_cast<double>(row_bytes_) >
            static_cast<double>(bags_) *
                static_cast<double>(tuning.tile_bytes)) {
      return false;
    }
    plan_.prefetch = PlanBagPrefetch(tuning, rows_, row_bytes_, work_.columns);
    work_.lookahead = plan_.prefetch.rows;
    work_.near_rows = plan_.prefetch.near_rows;
    if (work_.end_step != 0 && !PlanOffsets(context)) return false;
    const double traffic =
        BagTraffic(work_.picks, bags_, work_.columns, total_bytes_);
    if (traffic < static_cast<double>(tuning.parallel_min_bytes)) return true;
    // Tasks that share the columns of a bag need the planned path.
    const Resources resources(context);
    plan_.tasks = CountTasks(resources, traffic, INT64_MAX);
    if (bags_ < std::min(plan_.tasks, resources.threads())) return false;
    plan_.tasks = std::min(plan_.tasks, bags_);
    return true;
  }

  bool Run(const Context& context, const Inputs& inputs, Output& output,
           BagRange& undone) {
    work_.first_column = 0;
    work_.out_stride = work_.columns * (result_type_->BitWidth() >> 3);
    void* out = nullptr;
    if (!output.ProvideEarly(result_type_, shape_, inputs, out,
                             OutputForms::kStrided))
      return false;
    if (output.strided() != nullptr) {
      const std::optional<RowStrides> strides =
          EvenStridesOf(*output.strided(), 0, shape_.after.size());
      if (!strides) return false;
      work_.out_stride = strides->row;
    }
    work_.out = static_cast<uint8_t*>(out);
    output.ExpectWork(work_.picks *
                      std::min<int64_t>(work_.columns, INT32_MAX));
    undone = plan_.tasks == 1 ? BagRange{RunTask(context, 0, bags_), bags_}
                              : RunTasks(context, inputs[2]);
    return undone.first >= undone.end &&
           FinishWithoutCall(context, "GatherReduce", *inputs[0], inputs[1], 0,
                             plan_);
  }

 private:
  void TakeEqualBags(int64_t length) {
    static constexpr uint32_t kNoEnd = 0;
    work_.ends = &kNoEnd;
    work_.end_step = 0;
    work_.length = length;
  }

  bool PlanOffsets(const Context& context) {
    const IndexLoops& loops = GetIndexLoops(TargetOf(context));
    // Offsets often describe equal bags, such as one for each index.
    const int64_t length = StartOf(1);
    if (loop_->equal_bags[1] != nullptr && length > 0 &&
        length <= work_.picks && length * bags_ == work_.picks &&
        loops.are_multiples[work_.end_step == 8](
            static_cast<const uint8_t*>(work_.ends) - work_.end_step, bags_,
            length)) {
      TakeEqualBags(length);
    }
    // The loops read only the low half of an offset of 8 bytes.
    return work_.end_step != 8 ||
           loops.AreBelow(work_.ends, 8, bags_, work_.picks + 1);
  }

  // As the offsets have it, so it may be anything.
  int64_t StartOf(int64_t bag) const {
    if (work_.end_step == 0) return bag * work_.length;
    return work_.end_step == 8
               ? static_cast<const int64_t*>(work_.ends)[bag - 1]
               : static_cast<const int32_t*>(work_.ends)[bag - 1];
  }

  // The bags [first, last) of the call.
  BagWork Part(int64_t first, int64_t last, bool prefetches) const {
    BagWork part = work_;
    const int64_t start = std::clamp<int64_t>(StartOf(first), 0, work_.picks);
    part.indices =
        static_cast<const uint8_t*>(work_.indices) + start * index_bytes_;
    if (part.weights != nullptr) part.weights += start * total_bytes_;
    part.picks -= start;
    part.ends = static_cast<const uint8_t*>(part.ends) + first * part.end_step;
    if (part.end_step != 0) part.start = start;
    part.bags = last - first;
    part.out += first * part.out_stride;
    // Rows after the part are not prefetched, since they may be a timed sample.
    if (prefetches) {
      part.prefetching_picks =
          std::clamp<int64_t>(StartOf(last), 0, work_.picks) - start -
          plan_.prefetch.rows;
    }
    return part;
  }

  // Returns a range that holds every bag which a task has left undone.
  [[gnu::noinline]] BagRange RunTasks(const Context& context,
                                      const TensorView* offsets) const {
    const BagBounds bounds = offsets != nullptr
                                 ? BagBounds(*offsets, work_.picks)
                                 : BagBounds(bags_, work_.length);
    std::mutex mutex;
    BagRange undone = {bags_, 0};
    ForEachRange(
        context, plan_.tasks, plan_.tasks, 1, [&](int64_t task, int64_t) {
          const int64_t first = bounds.FirstBagOf(task, plan_.tasks);
          const int64_t last = bounds.FirstBagOf(task + 1, plan_.tasks);
          const int64_t stop =
              first < last ? RunTask(context, first, last) : last;
          if (stop == last) return;
          const std::scoped_lock lock(mutex);
          undone = {std::min(undone.first, stop), std::max(undone.end, last)};
        });
    return undone;
  }

  // This and the two below return the first of the bags [first, last) that they
  // have not finished, or `last`.
  [[gnu::always_inline]] int64_t RunTask(const Context& context, int64_t first,
                                         int64_t last) const {
    const DefaultFloatMode mode;
    const Tuning& tuning = TuningOf(context);
    // The bytes in the rows of a sample, which must take much longer than the
    // clock does to read.
    constexpr int64_t kSampleBytes = 16 << 10;
    const bool may_prefetch =
        plan_.prefetch.rows != 0 && work_.picks > plan_.prefetch.rows;
    if (!may_prefetch || tuning.prefetch_slow_ns == 0)
      return Reduce(context, first, last, may_prefetch);
    const int64_t rows =
        std::min(Tuning::kSampleRows, DivideUp(kSampleBytes, row_bytes_));
    // The loop for equal bags takes four at a time.
    const int64_t sample = DivideUp(rows * bags_, 4 * work_.picks) * 4;
    if (last - first < 3 * sample)
      return Reduce(context, first, last, row_bytes_ > kUntimedNarrowBytes);
    return first +
           PrefetchWhereSlow(
               tuning, last - first,
               {sample, (work_.picks + bags_) * sample / bags_, row_bytes_},
               [&](int64_t done, int64_t count, bool prefetches) {
                 const int64_t bag = first + done;
                 return Reduce(context, bag, bag + count, prefetches) - bag;
               });
  }

  int64_t Reduce(const Context& context, int64_t first, int64_t last,
                 bool prefetches) const {
    if (narrows_)
      return ReduceAndNarrow(TargetOf(context), first, last, prefetches);
    const auto run = [&](StripLoops::Reduce loop) {
      first += static_cast<int64_t>(first == 0 && last == bags_ && !prefetches
                                        ? loop(work_)
                                        : loop(Part(first, last, prefetches)));
    };
    const bool is_equal = work_.end_step == 0;
    const StripLoops::Reduce quick =
        (is_equal ? loop_->equal_bags : loop_->uneven_bags)[index_bytes_ == 8];
    if (quick != nullptr && !prefetches &&
        (is_equal ? last - first >= 4 : !work_.divides)) {
      run(quick);
    }
    if (first < last) run(loop_->any_bags[index_bytes_ == 8]);
    return first;
  }

  // The totals of a few bags, or of a panel of one, wait on the stack.
  [[gnu::noinline]] int64_t ReduceAndNarrow(int64_t target, int64_t first_bag,
                                            int64_t end,
                                            bool prefetches) const {
    constexpr int64_t kRoom = 2 * kPanelBytes / sizeof(float);
    const auto narrow =
        ConversionOf(target, DataType::GetType<float>(), result_type_)->convert;
    const StripLoops& loops =
        GetBagLoops(target, element_)
            .reduce[static_cast<int>(element_)][static_cast<int>(combine_)];
    const int64_t panel = std::min(work_.columns, kRoom);
    const int64_t step = std::min(kRoom / panel, end - first_bag);
    PLUCK_STACK_ARRAY(uint8_t, totals, step * panel * sizeof(float));
    for (int64_t bag = first_bag; bag < end; bag += step) {
      BagWork part = Part(bag, std::min(end, bag + step), prefetches);
      uint8_t* const out = part.out;
      part.out = totals;
      for (; part.first_column < work_.columns; part.first_column += panel) {
        part.columns = std::min(panel, work_.columns - part.first_column);
        part.out_stride = part.columns * int64_t{sizeof(float)};
        if (loops.For(part.columns).any_bags[index_bytes_ == 8](part) <
            part.bags)
          return bag;
        const size_t together = work_.out_stride == 2 * panel ? part.bags : 1;
        for (size_t i = 0; i < part.bags; i += together) {
          narrow(totals + i * part.out_stride, together * part.columns,
                 out + static_cast<int64_t>(i) * work_.out_stride +
                     2 * part.first_column);
        }
      }
    }
    return end;
  }

  BagWork work_;
  DirectBagPlan plan_;
  const StripLoops::Loop* loop_;
  BagElement element_;
  BagCombine combine_;
  bool narrows_ = false;  // From float32, to 2 bytes.
  MLDataType result_type_;
  ShapeParts shape_;
  int64_t rows_;
  int64_t row_bytes_;
  int64_t total_bytes_;
  int64_t index_bytes_;
  int64_t bags_;
};

}  // namespace

PLUCK_TINY_PATH bool TryDirectBags(const Context& context,
                                   const TensorView& data,
                                   const QuantizedRows* quantized,
                                   const TensorView& indices,
                                   const TensorView* offsets,
                                   const GatherReduceOptions& options,
                                   Output& output, BagRange& undone) {
  DirectBags bags;
  return (quantized != nullptr ? bags.TakeTable(*quantized)
                               : bags.TakeTable(data)) &&
         bags.TakeBags(indices, offsets) &&
         bags.TakeOptions(options, indices) && bags.Plan(context) &&
         bags.Run(context,
                  {&data, &indices, offsets,
                   options.weights ? &*options.weights : nullptr},
                  output, undone);
}

}  // namespace pluck::internal
