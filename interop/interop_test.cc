// DLPack and ONNX's TypeProto.

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/substitute.h"
#include "pluck/dispatch/context.h"
#include "pluck/interop/dlpack.h"
#include "pluck/interop/onnx_types.h"
#include "pluck/kernels/gather.h"
#include "pluck/tests/support/expect.h"

namespace pluck::testing {
namespace {

struct Tokenizer {};

TEST(TypeProto, EveryTypeSurvivesARoundTrip) {
  std::vector<std::string> names = {
      DataType::ToString(
          *DataType::RegisterDataType<Tokenizer>("org.example", "Tokenizer")),
      "seq(opaque(org.example,Tokenizer))"};
  for (int number = 1; number <= 26; ++number) {
    const std::string tensor =
        DataType::ToString(*DataType::TensorTypeFromONNXEnum(number));
    for (const char* pattern :
         {"$0", "sparse_$0", "seq($0)", "optional($0)", "optional(seq($0))",
          "map(int64,$0)", "seq(map(string,$0))"}) {
      names.push_back(absl::Substitute(pattern, tensor));
    }
    const auto proto = GetTypeProto(*DataType::GetDataType(tensor));
    const std::string onnx_name =
        onnx::TensorProto::DataType_Name(proto->tensor_type().elem_type());
    EXPECT_EQ(absl::StrCat("tensor(", absl::AsciiStrToLower(onnx_name), ")"),
              tensor);
  }
  for (const std::string& name : names) {
    const MLDataType type = DataType::GetDataType(name).value();
    EXPECT_EQ(DataType::ToString(type), name);
    onnx::TypeProto proto;
    ASSERT_TRUE(
        proto.ParseFromString(GetTypeProto(type).value().SerializeAsString()));
    EXPECT_EQ(TypeFromProto(proto).value(), type);
    EXPECT_TRUE(IsCompatible(type, proto));
    EXPECT_EQ(IsCompatible(DataType::GetTensorType<float>(), proto),
              name == "tensor(float)");
  }
}

TEST(TypeProto, IgnoresShapesAndRefusesNonsense) {
  onnx::TypeProto proto;
  EXPECT_TRUE(Fails(TypeFromProto(proto), kInvalid, {"no type"}));
  EXPECT_FALSE(IsCompatible(nullptr, proto));
  proto.mutable_tensor_type()->set_elem_type(99);
  EXPECT_TRUE(Fails(TypeFromProto(proto), kInvalid, {"99"}));
  proto.mutable_tensor_type()->set_elem_type(onnx::TensorProto::DOUBLE);
  proto.mutable_tensor_type()->mutable_shape()->add_dim()->set_dim_value(3);
  EXPECT_TRUE(IsCompatible(DataType::GetTensorType<double>(), proto));
  onnx::TypeProto* inner = &proto;
  for (int i = 0; i < 50; ++i)
    inner = inner->mutable_sequence_type()->mutable_elem_type();
  EXPECT_TRUE(Fails(TypeFromProto(proto), kInvalid, {"limit of 16"}));
  for (const char* name : {"float", "tensor(bytes(3))"})
    EXPECT_TRUE(
        Fails(GetTypeProto(*DataType::GetDataType(name)), kInvalid, {name}));
}

TEST(DLPack, EveryTypeButStringSurvivesARoundTrip) {
  for (int number = 1; number <= 26; ++number) {
    Tensor tensor = *AllocateTensor(
        Context(), *DataType::PrimitiveTypeFromONNXEnum(number), {3, 5});
    const TensorView before = tensor;
    const auto exported = TensorToDLPack(std::move(tensor));
    ASSERT_EQ(exported.ok(), number != 8);
    if (!exported.ok()) continue;
    const MutableTensorView after =
        MutableViewFromDLPack((*exported)->dl_tensor).value();
    EXPECT_TRUE(after.type() == before.type() &&
                after.data() == before.data() &&
                after.shape() == before.shape());
    (*exported)->deleter(*exported);
  }
}

TEST(DLPack, StridesCountElementsAndTheOffsetBytes) {
  int64_t data[] = {0, 1, 2, 3, 4}, shape[] = {2}, strides[] = {-3};
  const DLTensor good = {data,  {kDLCPU, 0}, 1, {kDLInt, 64, 1},
                         shape, strides,     32};
  EXPECT_TRUE(
      Gives(Gather(Context(), *ViewFromDLPack(good), Ints({0, 1}).view()),
            Ints({4, 1})));
  ASSERT_TRUE(GatherInto(Context(), Ints({7, 8}).view(), Ints({0, 1}).view(), 0,
                         *MutableViewFromDLPack(good))
                  .ok());
  EXPECT_EQ(Dims(data, data + 5), (Dims{0, 8, 2, 3, 7}));

  std::vector<DLTensor> bad(5, good);
  bad[0].device.device_type = kDLCUDA;
  bad[1].dtype.lanes = 4;
  bad[2].ndim = -1;
  bad[3].shape = nullptr;
  bad[4].data = nullptr;
  for (const DLTensor& tensor : bad)
    EXPECT_TRUE(Fails(ViewFromDLPack(tensor), kInvalid, {}));
  strides[0] = INT64_MAX;
  EXPECT_TRUE(Fails(ViewFromDLPack(good), kInvalid, {"overflows"}));
}

TEST(OnnxTypes, AnOpaqueTypeWithNoDomain) {
  struct Plain {};
  const MLDataType type = *DataType::RegisterDataType<Plain>("", "a");
  const onnx::TypeProto proto = *GetTypeProto(type);
  EXPECT_EQ(proto.opaque_type().domain() + "/" + proto.opaque_type().name(),
            "/a");
  EXPECT_TRUE(IsCompatible(type, proto));
}

}  // namespace
}  // namespace pluck::testing
