// Views, tensors and values.

#include "pluck/types/value.h"

#include <map>

#include "pluck/kernels/sparse.h"
#include "pluck/tests/support/expect.h"

namespace pluck::testing {
namespace {

const MLDataType kInt64 = DataType::GetType<int64_t>();

TEST(TensorView, IsTheSameWithItsShapeInBraces) {
  const int16_t data[8] = {};
  const auto expect_same = [&](const TensorView& view,
                               const TensorShape& shape) {
    const TensorView other(view.type(), view.data(), shape, {});
    EXPECT_EQ(view.shape(), shape);
    EXPECT_EQ(view.Validate(), other.Validate());
    return view.size();
  };
  constexpr int64_t kHuge = int64_t{1} << 32;
  EXPECT_EQ(expect_same({data, {2, 3}}, {2, 3}), 6);
  EXPECT_EQ(expect_same({data, {1, 1, 1, 2, 1, 1, 2}}, {1, 1, 1, 2, 1, 1, 2}),
            4);
  EXPECT_EQ(expect_same({data, {0, 3}}, {0, 3}), 0);
  EXPECT_EQ(expect_same({data, {-1, -1}}, {-1, -1}), -1);
  EXPECT_EQ(expect_same({data, {kHuge, kHuge}}, {kHuge, kHuge}), -1);
  EXPECT_EQ(expect_same({nullptr, data, {2}}, {2}), -1);
  EXPECT_TRUE(TensorView(data, {2, 3}).Overlaps({data + 5, {1}}));
  EXPECT_FALSE(TensorView(data, {2, 3}).Overlaps({data + 6, {1}}));
}

TEST(TensorView, SaysWhatIsWrongWithIt) {
  const int64_t data[4] = {};
  const auto* odd = reinterpret_cast<const char*>(data) + 1;
  const auto why = [](const TensorView& view) { return view.Validate(); };
  EXPECT_TRUE(Fails(why({nullptr, data, {1}}), kInvalid, {"(null)"}));
  EXPECT_TRUE(Fails(why({kInt64, nullptr, {1}}), kInvalid, {"null"}));
  EXPECT_TRUE(Fails(why({data, {-1}}), kInvalid, {"unknown"}));
  EXPECT_TRUE(Fails(why({data, Dims(65, 1)}), kInvalid, {"rank 65"}));
  EXPECT_TRUE(Fails(why({data, {2, 2}, {8}}), kInvalid, {"1 strides"}));
  EXPECT_TRUE(Fails(why({data, {3}, {INT64_MAX}}), kInvalid, {"overflows"}));
  EXPECT_TRUE(Fails(why({DataType::GetType<Int4x2>(), data, {2}, {1}}),
                    kInvalid, {"packed"}));
  EXPECT_TRUE(Fails(why({DataType::GetType<std::string>(), odd, {1}}), kInvalid,
                    {"aligned"}));
  EXPECT_TRUE(
      Fails(TensorView(data, {4}).As<float>(), kInvalid, {"int64", "float"}));
  EXPECT_TRUE(
      Fails(TensorView(kInt64, odd, {1}).As<int64_t>(), kInvalid, {"aligned"}));
  EXPECT_TRUE(TensorView(data, {2, 1, 2}, {16, 99, 8}).is_contiguous());
  EXPECT_TRUE(TensorView(data + 3, {2}, {-16}).Overlaps({data + 1, {1}}));
  EXPECT_FALSE(TensorView(data + 3, {2}, {-16}).Overlaps({data, {1}}));
}

TEST(Tensor, RunsItsDeleterExactlyOnce) {
  int64_t data[2] = {4, 5};
  int deleted = 0;
  const auto adopt = [&](const TensorShape& shape) {
    return Tensor::Adopt(kInt64, data, shape, [&](void*) { ++deleted; });
  };
  {
    Tensor a = *adopt({2});
    Tensor b = std::move(a);
    EXPECT_EQ(b.As<int64_t>()->back(), 5);
    EXPECT_EQ(deleted, 0);
    b = *adopt({1});
    EXPECT_EQ(deleted, 1);
  }
  EXPECT_EQ(deleted, 2);
  EXPECT_FALSE(adopt({-1}).ok());
  EXPECT_EQ(deleted, 3);
}

TEST(Value, HoldsEachKindWithItsType) {
  const Value tensor(ToTensor(Ints({0, 7})));
  EXPECT_EQ(tensor.type(), DataType::GetTensorType<int64_t>());
  EXPECT_EQ(tensor.Get<SparseTensor>(), nullptr);
  EXPECT_EQ(Value().Get<Tensor>(), nullptr);

  const Value sparse(*DenseToSparse(Context(), *tensor.Get<Tensor>()));
  EXPECT_EQ(sparse.type(), DataType::GetSparseTensorType<int64_t>());

  TensorSequence tensors = *TensorSequence::Create(kInt64);
  EXPECT_TRUE(tensors.Append(tensor).ok());
  EXPECT_TRUE(
      Fails(tensors.Append(sparse), kInvalid, {"sparse_tensor(int64)"}));
  EXPECT_FALSE(TensorSequence::Create(tensor.type()).ok());
  EXPECT_EQ(tensors.Get(0), tensor.Get<Tensor>());
  EXPECT_EQ(tensors.Get(1), nullptr);

  const Value some(*OptionalValue::Some(Value(tensors)));
  EXPECT_STREQ(DataType::ToString(some.type()), "optional(seq(tensor(int64)))");
  EXPECT_EQ(some.Get<OptionalValue>()->value().Get<TensorSequence>()->size(),
            1U);
  EXPECT_FALSE(OptionalValue::None(tensor.type())->has_value());
  EXPECT_FALSE(OptionalValue::Some(some).ok());

  using Map = std::map<std::string, float>;
  EXPECT_EQ(Value::Create(Map{{"a", 2}})->Get<Map>()->at("a"), 2);
  EXPECT_TRUE(Fails(Value::Create(std::pair(1, 2)), kInvalid, {"register"}));
  EXPECT_FALSE(Value::Create(Map(), tensor.type()).ok());
}

TEST(Value, AContainerHoldsOnlyWhatItsTypeNames) {
  const auto type = [](const char* name) {
    return *DataType::GetDataType(name);
  };
  const MLDataType maps = type("seq(map(int64,float))");
  const Value tensor(ToTensor(Ints({1})));
  const Value empty = *Value::Create(std::vector<Value>(), maps);
  for (const Value& wrong : {tensor, empty, Value()}) {
    EXPECT_TRUE(Fails(Value::Create(std::vector<Value>{wrong}, maps), kInvalid,
                      {"cannot hold", DataType::ToString(wrong.type())}));
  }
  using ByNumber = std::map<int64_t, Value>;
  EXPECT_TRUE(
      Value::Create(ByNumber{{-128, tensor}}, type("map(int8,int64)")).ok());
  EXPECT_TRUE(
      Fails(Value::Create(ByNumber{{128, tensor}}, type("map(int8,int64)")),
            kInvalid, {"key 128"}));
  EXPECT_TRUE(Fails(Value::Create(std::map<std::string, Value>{{"a", tensor}},
                                  type("map(string,int32)")),
                    kInvalid, {"tensor(int64)"}));
}

TEST(DataType, NamesAsOnnxDoes) {
  struct Plain {};
  const MLDataType type = *DataType::RegisterDataType<Plain>("", "a");
  EXPECT_STREQ(DataType::ToString(type), "opaque(a)");
  EXPECT_EQ(*DataType::GetDataType("opaque(,a)"), type);
  EXPECT_EQ(*DataType::GetDataType("opaque(a)"), type);
  EXPECT_TRUE(
      Fails(DataType::PrimitiveTypeFromONNXEnum(27), kInvalid, {"float6e2m3"}));
  EXPECT_TRUE(
      Fails(DataType::TensorTypeFromONNXEnum(28), kInvalid, {"float6e3m2"}));
}

}  // namespace
}  // namespace pluck::testing
