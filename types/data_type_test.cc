#include "pluck/types/data_type.h"

#include <cstdlib>
#include <map>
#include <memory>
#include <thread>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "pluck/tests/support/expect.h"
#include "pluck/types/value.h"

namespace pluck::testing {
namespace {

using D = DataType;
using Kind = D::GeneralType;

const MLDataType kFromStaticInitialisation =
    D::GetOptionalType<TensorSequence, bool>();

MLDataType Named(const std::string& name) {
  return D::GetDataType(name).value();
}

template <typename T>
void ExpectElement(int number, const std::string& name, int bits) {
  const MLDataType type = D::GetType<T>();
  EXPECT_EQ(D::ToString(type), name);
  EXPECT_EQ(type->AsPrimitiveDataType()->GetDataType(), number);
  EXPECT_EQ(type->BitWidth(), bits);
  EXPECT_EQ(type->Size(), sizeof(T));
  EXPECT_EQ(*type->ByteSize(5), (5 * bits + 7) / 8);
  EXPECT_EQ(Named(name), type);
  EXPECT_EQ(*D::PrimitiveTypeFromONNXEnum(number),
            PrimitiveDataType<T>::Type());
  EXPECT_EQ(*D::TensorTypeFromONNXEnum(number), TensorType<T>::Type());
  EXPECT_EQ(*D::SparseTensorTypeFromONNXEnum(number),
            SparseTensorType<T>::Type());
  EXPECT_EQ(*D::SequenceTensorTypeFromONNXEnum(number),
            SequenceTensorType<T>::Type());
  EXPECT_EQ(Named("tensor(" + name + ")"), D::GetTensorType<T>());
  EXPECT_EQ(Named("sparse_tensor(" + name + ")"), D::GetSparseTensorType<T>());
  EXPECT_EQ(Named("seq(tensor(" + name + "))"), D::GetSequenceTensorType<T>());
  EXPECT_EQ(Named("optional(tensor(" + name + "))"),
            (OptionalType<Tensor, T>::Type()));
  EXPECT_EQ(D::GetTensorType<T>()->GetElementType(), type);
  type->GetDeleteFunc()(new T());
}

TEST(DataType, TheElementTypesHaveOnnxsNumbers) {
  ExpectElement<float>(1, "float", 32);
  ExpectElement<uint8_t>(2, "uint8", 8);
  ExpectElement<int8_t>(3, "int8", 8);
  ExpectElement<uint16_t>(4, "uint16", 16);
  ExpectElement<int16_t>(5, "int16", 16);
  ExpectElement<int32_t>(6, "int32", 32);
  ExpectElement<int64_t>(7, "int64", 64);
  ExpectElement<std::string>(8, "string", 8 * sizeof(std::string));
  ExpectElement<bool>(9, "bool", 8);
  ExpectElement<Float16>(10, "float16", 16);
  ExpectElement<double>(11, "double", 64);
  ExpectElement<uint32_t>(12, "uint32", 32);
  ExpectElement<uint64_t>(13, "uint64", 64);
  ExpectElement<std::complex<float>>(14, "complex64", 64);
  ExpectElement<std::complex<double>>(15, "complex128", 128);
  ExpectElement<BFloat16>(16, "bfloat16", 16);
  ExpectElement<Float8E4M3FN>(17, "float8e4m3fn", 8);
  ExpectElement<Float8E4M3FNUZ>(18, "float8e4m3fnuz", 8);
  ExpectElement<Float8E5M2>(19, "float8e5m2", 8);
  ExpectElement<Float8E5M2FNUZ>(20, "float8e5m2fnuz", 8);
  ExpectElement<UInt4x2>(21, "uint4", 4);
  ExpectElement<Int4x2>(22, "int4", 4);
  ExpectElement<Float4E2M1x2>(23, "float4e2m1", 4);
  ExpectElement<Float8E8M0>(24, "float8e8m0", 8);
  ExpectElement<UInt2x4>(25, "uint2", 2);
  ExpectElement<Int2x4>(26, "int2", 2);
}

TEST(DataType, EachKindHasOnePredicateAndOneCast) {
  EXPECT_EQ(static_cast<int>(Kind::kInvalid), 0);
  int kind = 1;
  for (const char* name :
       {"map(int64,tensor(float))", "tensor(float)", "seq(tensor(int64))",
        "sparse_tensor(double)", "optional(seq(tensor(bool)))", "float"}) {
    const MLDataType t = Named(name);
    EXPECT_STREQ(D::ToString(t), name);
    EXPECT_EQ(static_cast<int>(t->GetGeneralType()), kind);
    const bool is[] = {t->IsNonTensorType(),      t->IsTensorType(),
                       t->IsTensorSequenceType(), t->IsSparseTensorType(),
                       t->IsOptionalType(),       t->IsPrimitiveDataType()};
    const MLDataType as[] = {
        t->AsNonTensorType(),    t->AsTensorType(),   t->AsSequenceTensorType(),
        t->AsSparseTensorType(), t->AsOptionalType(), t->AsPrimitiveDataType()};
    for (int k = 1; k <= 6; ++k) {
      EXPECT_EQ(is[k - 1], k == kind) << name;
      EXPECT_EQ(as[k - 1], k == kind ? t : nullptr) << name;
    }
    ++kind;
  }
  EXPECT_EQ(kFromStaticInitialisation,
            Named(" optional( seq(tensor(bool)) ) "));
  EXPECT_EQ(D::GetTensorType<float>()->Size(), sizeof(Tensor));
  EXPECT_EQ((D::GetType<std::map<int64_t, float>>()),
            Named("map(int64, float)"));
  EXPECT_EQ(Named("map(string,seq(map(uint64,int8)))")
                ->AsNonTensorType()
                ->GetKeyType(),
            D::GetType<std::string>());
  EXPECT_EQ(Named("bytes(12)")->Size(), 12U);
  Named("bytes(12)")->GetDeleteFunc()(new char[12]);
}

TEST(DataType, TheTwelveLists) {
  const auto list = [](const std::vector<std::string>& elements,
                       const char* before = "", const char* after = "") {
    return absl::StrJoin(
        elements, "", [&](std::string* out, const std::string& e) {
          absl::StrAppend(out, before, "tensor(", e, ")", after, " ");
        });
  };
  const auto text = [](const std::vector<MLDataType>& types) {
    return absl::StrJoin(D::ToString(types), " ") + " ";
  };
  std::vector<std::string> names = {"float", "double", "int64", "uint64",
                                    "int32", "uint32", "int16", "uint16",
                                    "int8",  "uint8"};
  EXPECT_EQ(text(D::AllFixedSizeTensorExceptHalfTypes()),
            list(names) + list({"bool"}));
  EXPECT_EQ(text(D::AllIEEEFloatTensorTypes()),
            list({"float", "double", "float16"}));
  EXPECT_EQ(text(D::AllIEEEFloatTensorExceptHalfTypes()),
            list({"float", "double"}));
  names.insert(names.end(), {"float16", "bfloat16"});
  EXPECT_EQ(text(D::AllNumericTensorTypes()), list(names));
  names.emplace_back("bool");
  EXPECT_EQ(text(D::AllFixedSizeTensorTypes()), list(names));
  EXPECT_EQ(text(D::AllFixedSizeSequenceTensorTypes()),
            list(names, "seq(", ")"));
  EXPECT_EQ(text(D::AllFixedSizeTensorAndSequenceTensorTypes()),
            list(names) + list(names, "seq(", ")"));
  names.emplace_back("string");
  const std::string both = list(names) + list(names, "seq(", ")");
  const std::string optionals =
      list(names, "optional(", ")") + list(names, "optional(seq(", "))");
  EXPECT_EQ(text(D::AllTensorTypes()), list(names));
  EXPECT_EQ(text(D::AllSequenceTensorTypes()), list(names, "seq(", ")"));
  EXPECT_EQ(text(D::AllTensorAndSequenceTensorTypes()), both);
  EXPECT_EQ(text(D::AllOptionalTypes()), optionals);
  EXPECT_EQ(text(D::AllTensorAndSequenceTensorAndOptionalTypes()),
            both + optionals);
}

TEST(DataType, BadNumbersAndStrings) {
  for (const int number : {0, -1, 27}) {
    EXPECT_TRUE(Fails(D::TensorTypeFromONNXEnum(number), kInvalid,
                      {absl::StrCat(number), "[1, 26]"}));
    EXPECT_FALSE(D::SparseTensorTypeFromONNXEnum(number).ok());
    EXPECT_FALSE(D::SequenceTensorTypeFromONNXEnum(number).ok());
  }
  for (const char* bad :
       {"", "real", "tensor(float", "tensor(float))", "tensor(tensor(float))",
        "seq(float)", "list(float)", "optional(optional(tensor(bool)))",
        "map(float,float)", "map(int64)", "opaque(no,such)", "bytes(0)",
        "bytes(x)"}) {
    EXPECT_TRUE(Fails(D::GetDataType(bad), kInvalid, {bad}));
  }
  std::string deep = "tensor(float)";
  for (int depth = 1; depth < 16; ++depth)
    deep = absl::StrCat("seq(", deep, ")");
  EXPECT_EQ(D::ToString(Named(deep)), deep);
  EXPECT_TRUE(
      Fails(D::GetDataType("seq(" + deep + ")"), kInvalid, {"limit of 16"}));
  EXPECT_TRUE(Fails(D::GetType<double>()->ByteSize(INT64_MAX), kInvalid,
                    {"overflows"}));
  EXPECT_TRUE(
      Fails(D::GetType<double>()->ByteSize(-1), kInvalid, {"negative"}));
  EXPECT_TRUE(Fails(D::GetTensorType<double>()->ByteSize(1), kInvalid,
                    {"tensor(double)"}));
  EXPECT_STREQ(D::ToString(nullptr), "(null)");
}

void MakeTooManyTypes() {
  absl::Status status;
  for (int size = 1; size <= 100000 && status.ok(); ++size)
    status = D::GetDataType(absl::StrCat("bytes(", size, ")")).status();
  std::_Exit(Fails(status, kExhausted, {"limit of 100000"}) &&
                     D::GetDataType("float").ok()
                 ? 0
                 : 1);
}

TEST(DataTypeDeathTest, StringsMakeALimitedNumberOfTypes) {
  EXPECT_EXIT(MakeTooManyTypes(), ::testing::ExitedWithCode(0), "");
}

struct Vocabulary {
  std::shared_ptr<int> words;
};
struct Other {};

TEST(DataType, RegistrationIsThreadSafeAndReportsClashes) {
  std::vector<MLDataType> seen(8);
  std::vector<std::thread> threads;
  threads.reserve(seen.size());
  for (MLDataType& type : seen) {
    threads.emplace_back([&type] {
      type =
          D::RegisterDataType<Vocabulary>("org.example", "Vocabulary").value();
    });
  }
  for (std::thread& thread : threads) thread.join();
  EXPECT_EQ(seen, std::vector(8, D::GetType<Vocabulary>()));
  EXPECT_EQ(Named("opaque(org.example,Vocabulary)"), seen[0]);
  EXPECT_TRUE(Fails(D::RegisterDataType<Vocabulary>("", "Again"), kInvalid,
                    {"already registered as"}));
  EXPECT_TRUE(Fails(D::RegisterDataType<Other>("org.example", "Vocabulary"),
                    kInvalid, {"another class"}));
  EXPECT_TRUE(Fails(D::RegisterDataType<Other>("a b", "c"), kInvalid, {"a b"}));
  EXPECT_EQ(D::GetType<Other>(), nullptr);

  const auto words = std::make_shared<int>();
  seen[0]->GetDeleteFunc()(new Vocabulary{words});
  EXPECT_EQ(words.use_count(), 1);
}

}  // namespace
}  // namespace pluck::testing
