#include "pluck/benchmarks/many_cores/calls.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <memory>
#include <optional>
#include <random>

#include "pluck/kernels/arg_max.h"
#include "pluck/kernels/bin_count.h"
#include "pluck/kernels/boolean_mask.h"
#include "pluck/kernels/compress.h"
#include "pluck/kernels/count_along.h"
#include "pluck/kernels/gather.h"
#include "pluck/kernels/gather_dequantize.h"
#include "pluck/kernels/gather_elements.h"
#include "pluck/kernels/gather_nd.h"
#include "pluck/kernels/gather_reduce.h"
#include "pluck/kernels/group_indices.h"
#include "pluck/kernels/masked_scatter.h"
#include "pluck/kernels/nonzero.h"
#include "pluck/kernels/scatter.h"
#include "pluck/kernels/scatter_elements.h"
#include "pluck/kernels/scatter_nd.h"
#include "pluck/kernels/top_k.h"
#include "pluck/kernels/unique.h"
#include "pluck/kernels/where.h"

namespace pluck::benchmarks {

namespace {

constexpr int64_t kMi = 1 << 20;

// A tensor that calls can copy.
class Array {
 public:
  // Each element is make(a random number in [0, 1)).
  template <typename Make>
  Array(const TensorShape& shape, const Make& make) {
    using T = decltype(make(0.0));
    tensor_ = std::make_shared<Tensor>(
        AllocateTensor(Context(), DataType::GetType<T>(), shape).value());
    static std::mt19937_64 random(1);
    std::generate_n(static_cast<T*>(tensor_->data()), shape.Size(), [&] {
      return make(static_cast<double>(random() >> 11) * 0x1p-53);
    });
  }

  operator TensorView() const { return *tensor_; }  // NOLINT: implicit.
  MutableTensorView out() const { return tensor_->mutable_view(); }

 private:
  std::shared_ptr<Tensor> tensor_;
};

Array Floats(const TensorShape& shape) {
  return {shape, [](double u) { return static_cast<float>(u); }};
}

Array Mask(const TensorShape& shape, double density) {
  return {shape, [=](double u) { return u < density; }};
}

Array Uniform(const TensorShape& shape, int64_t limit) {
  return {shape, [=](double u) {
            return static_cast<int64_t>(u * static_cast<double>(limit));
          }};
}

// The popular rows are spread over the table.
Array Zipf(const TensorShape& shape, int64_t limit) {
  return {shape, [=](double u) {
            return (static_cast<int64_t>(std::pow(limit, u)) - 1) * 7919 %
                   limit;
          }};
}

LargeCall GatherRows(int64_t rows, int64_t width, int64_t picks) {
  return [x = Floats({rows, width}), ids = Uniform({picks}, rows),
          out = Floats({picks, width})](const Context& c) {
    return GatherInto(c, x, ids, 0, out.out());
  };
}

LargeCall AddRows(int64_t rows, int64_t width, int64_t picks,
                  decltype(Uniform) draw = Uniform) {
  return [x = Floats({rows, width}), ids = draw({picks}, rows),
          updates = Floats({picks, width})](const Context& c) {
    return ScatterInPlace(c, x.out(), ids, updates, 0, {Reduction::kAdd});
  };
}

LargeCall PassMessages(int64_t nodes, int64_t width, int64_t edges) {
  return [x = Floats({nodes, width}), sums = Floats({nodes, width}),
          to = Uniform({edges}, nodes), from = Uniform({edges}, nodes),
          weights = Floats({edges})](const Context& c) {
    ScatterOptions options = {Reduction::kAdd};
    options.weights = weights;
    options.update_indices = from;
    return ScatterInPlace(c, sums.out(), to, x, 0, options);
  };
}

LargeCall FindHits(const TensorShape& shape, double density) {
  return [mask = Mask(shape, density)](const Context& c) {
    return NonZero(c, mask).status();
  };
}

LargeCall Group(int64_t keys, int64_t groups) {
  return [=, ids = Uniform({keys}, groups), order = Uniform({keys}, 1),
          offsets = Uniform({groups + 1}, 1)](const Context& c) {
    return GroupIndicesInto(c, ids, groups, order.out(), offsets.out())
        .status();
  };
}

LargeCall FindDistinct(const Array& keys) {
  return [=](const Context& c) {
    UniqueOptions options;
    options.inverse = options.counts = true;
    return Unique(c, keys, options).status();
  };
}

LargeCall Dequantize() {
  const Array codes({30522, 768 + 8},
                    [](double u) { return static_cast<uint8_t>(48 + 16 * u); });
  return [=, ids = Uniform({4096}, 30522),
          out = Floats({4096, 768})](const Context& c) {
    return GatherDequantizeInto(c, *QuantizedTable::FromFusedRows(codes, 8),
                                ids, out.out());
  };
}

}  // namespace

std::vector<ListedCall> ListedCalls() {
  return {
      {"Gather 4,096 rows of 768", [] { return GatherRows(30522, 768, 4096); }},
      {"Gather 1M rows of 16",
       [] { return GatherRows(200'000, 16, 1'000'000); }},
      {"Gather 2M elements",
       [] { return GatherRows(16'000'000, 1, 2'000'000); }},
      {"Gather 16,384 rows of 32 from 512 MB",
       [] { return GatherRows(4'000'000, 32, 16384); }},
      {"Gather 16,384 elements from 512 MB",
       [] { return GatherRows(128'000'000, 1, 16384); }},
      {"GatherElements of [2048,1024]",
       []() -> LargeCall {
         return [x = Floats({2048, 1024}), ids = Uniform({2048, 1024}, 1024),
                 out = Floats({2048, 1024})](const Context& c) {
           return GatherElementsInto(c, x, ids, 1, out.out());
         };
       }},
      {"GatherND of 1M pairs",
       []() -> LargeCall {
         return [x = Floats({2048, 2048}), ids = Uniform({kMi, 2}, 2048),
                 out = Floats({kMi})](const Context& c) {
           return GatherNDInto(c, x, ids, 0, out.out());
         };
       }},
      {"GatherReduce of 2,048 bags of 80 rows of 64",
       []() -> LargeCall {
         return
             [x = Floats({1'000'000, 64}), ids = Uniform({2048, 80}, 1'000'000),
              out = Floats({2048, 64})](const Context& c) {
               return GatherReduceInto(c, x, ids, std::nullopt, out.out());
             };
       }},
      {"GatherDequantize 4,096 rows of 768", Dequantize},
      {"NonZero of 4M at 10%", [] { return FindHits({4 * kMi}, 0.1); }},
      {"NonZero of [1080,1920] at 20%",
       [] {
         return FindHits({1080, 1920}, 0.2);
       }},
      {"NonZero of [256,256,256] at 2%",
       [] {
         return FindHits({256, 256, 256}, 0.02);
       }},
      {"NonZero of 64M at 0.1%", [] { return FindHits({64 * kMi}, 0.001); }},
      {"CountNonZeroAlong of [4096,4096]",
       []() -> LargeCall {
         return [mask = Mask({4096, 4096}, 0.3)](const Context& c) {
           return CountNonZeroAlong(c, mask, {1}).status();
         };
       }},
      {"Compress 8M at 30%",
       []() -> LargeCall {
         return [x = Floats({8 * kMi}), mask = Mask({8 * kMi}, 0.3)](
                    const Context& c) { return Compress(c, x, mask).status(); };
       }},
      {"BooleanMask of 1M rows of 8 at 30%",
       []() -> LargeCall {
         return
             [x = Floats({kMi, 8}), mask = Mask({kMi}, 0.3)](const Context& c) {
               return BooleanMask(c, x, mask).status();
             };
       }},
      {"CompressWhere 8M at 10%",
       []() -> LargeCall {
         return [x = Floats({8 * kMi})](const Context& c) {
           return CompressWhere(c, x, {CompareOp::kLess, 0.1}).status();
         };
       }},
      {"MaskedScatter of a scalar into 8M at 30%",
       []() -> LargeCall {
         return [x = Floats({8 * kMi}), mask = Mask({8 * kMi}, 0.3),
                 fill = Floats({})](const Context& c) {
           return MaskedScatterInPlace(c, x.out(), mask, fill);
         };
       }},
      {"Scatter 1M rows of 16 into 200,000",
       [] { return AddRows(200'000, 16, 1'000'000); }},
      {"Scatter 1M rows of 16 by Zipf's law",
       [] { return AddRows(200'000, 16, 1'000'000, Zipf); }},
      {"Scatter 300,000 rows of 128",
       [] { return AddRows(100'000, 128, 300'000); }},
      {"Scatter 500,000 rows of 32 into 64",
       [] { return AddRows(64, 32, 500'000); }},
      {"Scatter 2M elements into 4M",
       [] { return AddRows(4'000'000, 1, 2'000'000); }},
      {"Scatter 4M elements into 1,000",
       [] { return AddRows(1000, 1, 4'000'000); }},
      {"Scatter 1M picked, weighted rows of 64",
       [] { return PassMessages(170'000, 64, 1'000'000); }},
      {"ScatterElements of [2048,1024]",
       []() -> LargeCall {
         return [x = Floats({2048, 1024}), ids = Uniform({2048, 1024}, 1024),
                 updates = Floats({2048, 1024})](const Context& c) {
           return ScatterElementsInPlace(c, x.out(), ids, updates, 1,
                                         {Reduction::kAdd});
         };
       }},
      {"ScatterND of 1M pairs",
       []() -> LargeCall {
         return [x = Floats({2048, 2048}), ids = Uniform({kMi, 2}, 2048),
                 updates = Floats({kMi})](const Context& c) {
           return ScatterNDInPlace(c, x.out(), ids, updates, {Reduction::kAdd});
         };
       }},
      {"TopK, 100 of [16,1M]",
       []() -> LargeCall {
         return [x = Floats({16, kMi})](const Context& c) {
           return TopK(c, x, 100).status();
         };
       }},
      {"ArgMax of [19,524288] on axis 0",
       []() -> LargeCall {
         return [x = Floats({19, 524288})](const Context& c) {
           return ArgMax(c, x, 0).status();
         };
       }},
      {"GroupIndices of 1M keys into 128", [] { return Group(kMi, 128); }},
      {"GroupIndices of 1M keys into 170,000",
       [] { return Group(kMi, 170'000); }},
      {"BinCount of 2M keys into 1,000",
       []() -> LargeCall {
         return [keys = Uniform({2 * kMi}, 1000)](const Context& c) {
           return BinCount(c, keys).status();
         };
       }},
      {"Unique of 2M ids below 1M, by Zipf's law",
       [] { return FindDistinct(Zipf({2 * kMi}, 1'000'000)); }},
      {"Unique of 2M wide keys, 100,000 distinct",
       [] {
         return FindDistinct({{2 * kMi}, [](double u) {
                                return static_cast<uint64_t>(u * 1e5) *
                                       0xD6E8FEB86659FD93;
                              }});
       }},
  };
}

}  // namespace pluck::benchmarks
