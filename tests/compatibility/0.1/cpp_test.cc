// A program written against release 0.1.0, using every public C++ name. Later
// releases must pass it unedited: add to it, but change nothing.

#include <map>
#include <memory>
#include <set>
#include <sstream>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "gtest/gtest.h"
#include "pluck/base/version.h"
#include "pluck/dispatch/allocator.h"
#include "pluck/dispatch/context.h"
#include "pluck/dispatch/executor.h"
#include "pluck/dispatch/profile.h"
#include "pluck/dispatch/target.h"
#include "pluck/dispatch/tbb_context.h"
#include "pluck/eval/operations.h"
#include "pluck/eval/registers.h"
#include "pluck/interop/dlpack.h"
#include "pluck/interop/onnx_types.h"
#include "pluck/kernels/comparison.h"
#include "pluck/kernels/compress.h"
#include "pluck/kernels/gather.h"
#include "pluck/kernels/gather_elements.h"
#include "pluck/kernels/gather_nd.h"
#include "pluck/kernels/nonzero.h"
#include "pluck/kernels/options.h"
#include "pluck/kernels/sparse.h"
#include "pluck/kernels/where.h"
#include "pluck/shape/tensor_shape.h"
#include "pluck/types/data_type.h"
#include "pluck/types/element_type.h"
#include "pluck/types/sparse_tensor.h"
#include "pluck/types/tensor.h"
#include "pluck/types/tensor_view.h"
#include "pluck/types/value.h"

namespace {

using namespace pluck;  // NOLINT(google-build-using-namespace)
using Ints = std::vector<int64_t>;

const int64_t kX[] = {2, 0, 1};
const TensorView kView(kX, {3});
const Context kSerial;

Ints Values(const absl::StatusOr<Tensor>& tensor) {
  const auto values = tensor.value().As<int64_t>().value();
  return {values.begin(), values.end()};
}

Tensor Owned() { return Gather(kSerial, kView, kView).value(); }  // [1, 2, 0].

TEST(Release010, Shapes) {
  const Ints dims = {2, 3};
  TensorShape shape = TensorShape::FromExistingBuffer(dims);
  shape[0] = 2;
  for (const TensorShape& same :
       {TensorShape(dims), TensorShape({2, 3}), TensorShape(dims.data(), 2),
        TensorShape(dims, 0, 2), TensorShape(shape.GetDims()), shape.Slice(0),
        shape.Slice(0, 2)})
    EXPECT_EQ(same, shape);
  Ints out(2);
  shape.CopyDims(out.data(), 2);
  shape.CopyDims(out.data(), 1, 1);
  EXPECT_EQ(out, Ints({3, 3}));
  EXPECT_EQ(Ints({shape.Size(), shape.SizeToDimension(1),
                  shape.SizeFromDimension(1), shape.SizeHelper(0, 2),
                  *shape.CheckedSize(), *shape.CheckedSize(0, 1)}),
            Ints({6, 2, 3, 6, 6, 2}));
  EXPECT_TRUE(TensorShape().IsScalar() && shape != TensorShape() &&
              shape.NumDimensions() == 2);
  EXPECT_EQ(shape.ToString(), "{2,3}");
  static_assert(kUnknownDim == -1 && kMaxRank >= 64);
}

TEST(Release010, ElementTypes) {
  using E = ElementType;
  int number = 0;
  for (const E e : {E::kBytes,          E::kFloat,      E::kUInt8,
                    E::kInt8,           E::kUInt16,     E::kInt16,
                    E::kInt32,          E::kInt64,      E::kString,
                    E::kBool,           E::kFloat16,    E::kDouble,
                    E::kUInt32,         E::kUInt64,     E::kComplex64,
                    E::kComplex128,     E::kBFloat16,   E::kFloat8E4M3FN,
                    E::kFloat8E4M3FNUZ, E::kFloat8E5M2, E::kFloat8E5M2FNUZ,
                    E::kUInt4,          E::kInt4,       E::kFloat4E2M1,
                    E::kFloat8E8M0,     E::kUInt2,      E::kInt2}) {
    EXPECT_EQ(static_cast<int>(e), number++);
  }
  EXPECT_EQ(Float16{1}.bits + BFloat16{1}.bits + Float8E4M3FN{1}.bits +
                Float8E4M3FNUZ{1}.bits + Float8E5M2{1}.bits +
                Float8E5M2FNUZ{1}.bits + Float8E8M0{1}.bits + UInt4x2{1}.bits +
                Int4x2{1}.bits + Float4E2M1x2{1}.bits + UInt2x4{1}.bits +
                Int2x4{1}.bits,
            12);
}

struct Mine {};

TEST(Release010, DataTypes) {
  using D = DataTypeImpl;
  using K = DataType::GeneralType;
  const PrimitiveDataTypeBase* f = D::GetType<float>()->AsPrimitiveDataType();
  const TensorTypeBase* tensor = D::GetTensorType<float>()->AsTensorType();
  const SparseTensorTypeBase* sparse =
      D::GetSparseTensorType<float>()->AsSparseTensorType();
  const SequenceTensorTypeBase* sequence =
      D::GetSequenceTensorType<float>()->AsSequenceTensorType();
  const OptionalTypeBase* optional =
      D::GetOptionalType<Tensor, float>()->AsOptionalType();
  const NonTensorTypeBase* mine =
      D::RegisterDataType<Mine>("", "Mine").value()->AsNonTensorType();
  using Types = std::vector<MLDataType>;
  EXPECT_EQ(
      Types({PrimitiveDataType<float>::Type(), TensorType<float>::Type(),
             SparseTensorType<float>::Type(), SequenceTensorType<float>::Type(),
             OptionalType<Tensor, float>::Type()}),
      Types({f, tensor, sparse, sequence, optional}));
  EXPECT_EQ(
      Types({*D::PrimitiveTypeFromONNXEnum(1), *D::TensorTypeFromONNXEnum(1),
             *D::SparseTensorTypeFromONNXEnum(1),
             *D::SequenceTensorTypeFromONNXEnum(1)}),
      Types({f, tensor, sparse, sequence}));
  EXPECT_TRUE(f->IsPrimitiveDataType() && tensor->IsTensorType() &&
              sparse->IsSparseTensorType() &&
              sequence->IsTensorSequenceType() && optional->IsOptionalType() &&
              mine->IsNonTensorType());
  EXPECT_EQ(std::set<K>({K::kInvalid, K::kNonTensor, K::kTensor,
                         K::kTensorSequence, K::kSparseTensor, K::kOptional,
                         K::kPrimitive, f->GetGeneralType()})
                .size(),
            7U);
  EXPECT_TRUE(f->Size() == 4 && f->BitWidth() == 32 && *f->ByteSize(2) == 8 &&
              f->GetDataType() == 1 &&
              f->element_type() == ElementType::kFloat);
  EXPECT_TRUE(tensor->GetElementType() == f && mine->GetKeyType() == nullptr);
  EXPECT_EQ(*D::GetDataType(D::ToString(Types{f})[0]), f);
  EXPECT_STREQ(D::ToString(*D::GetBytesType(3)), "bytes(3)");
  const DeleteFunc destroy = mine->GetDeleteFunc();
  destroy(new Mine);
  for (const auto list :
       {D::AllNumericTensorTypes, D::AllFixedSizeTensorTypes, D::AllTensorTypes,
        D::AllIEEEFloatTensorTypes, D::AllIEEEFloatTensorExceptHalfTypes,
        D::AllFixedSizeTensorExceptHalfTypes, D::AllSequenceTensorTypes,
        D::AllFixedSizeSequenceTensorTypes, D::AllTensorAndSequenceTensorTypes,
        D::AllFixedSizeTensorAndSequenceTensorTypes, D::AllOptionalTypes,
        D::AllTensorAndSequenceTensorAndOptionalTypes}) {
    EXPECT_FALSE(list().empty());
  }
}

TEST(Release010, Values) {
  int64_t memory[2] = {4, 5};
  const TensorView strided(kView.type(), kView.data(), {2}, {16});
  EXPECT_TRUE(strided.Validate().ok() && !strided.is_contiguous() &&
              strided.byte_strides()[0] == 16 && strided.size() == 2 &&
              strided.Overlaps(kView) && kView.As<int64_t>().ok());
  const MutableTensorView view(kView.type(), memory, strided.shape());
  EXPECT_TRUE(view.size() == 2 && view.view().size() == 2 &&
              view.As<int64_t>().ok());
  Tensor tensor =
      Tensor::Adopt(view.type(), view.data(), view.shape(), Tensor::Deleter())
          .value();
  EXPECT_TRUE(tensor.data() == tensor.mutable_view().data() &&
              tensor.type() == tensor.view().type() &&
              tensor.shape()[0] == tensor.size() && Tensor().size() == 0);

  const SparseTensor sparse = DenseToSparse(kSerial, kView).value();
  EXPECT_TRUE(sparse.type() == kView.type() &&
              sparse.coordinates().size() == sparse.values().size());
  EXPECT_EQ(Values(SparseToDense(kSerial, sparse)), Ints({2, 0, 1}));
  const Value held(
      SparseTensor::Create(sparse.dense_shape(),
                           *NonZero(kSerial, kView, {Layout::kCountByRank}),
                           std::move(tensor))
          .value());
  TensorSequence sequence = TensorSequence::Create(kView.type()).value();
  EXPECT_TRUE(sequence.Append(Value(Owned())).ok() && sequence.size() == 1 &&
              sequence.Get(0)->type() == sequence.type());
  const OptionalValue some = OptionalValue::Some(Value(sequence)).value();
  EXPECT_TRUE(some.has_value() && some.value().type() == some.type() &&
              !OptionalValue::None(held.type())->has_value());
  EXPECT_NE(Value(some).Get<OptionalValue>(), nullptr);
  EXPECT_NE(Value::Create(std::map<int64_t, float>())->type(), Value().type());
}

class Host final : public Executor, public Allocator {
  void ParallelFor(size_t count,
                   absl::FunctionRef<void(size_t)> task) override {
    for (size_t i = 0; i < count; ++i) task(i);
  }
  size_t Concurrency() const override { return 3; }
  void* Allocate(size_t bytes) override {
    return DefaultAllocator().Allocate(bytes);
  }
  void Deallocate(void* block, size_t bytes) override {
    DefaultAllocator().Deallocate(block, bytes);
  }
};

TEST(Release010, Contexts) {
  const auto host = std::make_shared<Host>();
  const Context context =
      TbbContext()
          .WithTarget(*Target::FromName(Target::Best().name()))
          .WithExecutor(nullptr)
          .WithExecutor(host.get())
          .WithExecutor(host)
          .WithAllocator(nullptr)
          .WithAllocator(host.get())
          .WithAllocator(host);
  EXPECT_TRUE(context.target() == Target::Supported()[0] &&
              context.Concurrency() == 3 && TbbContext(1).Concurrency() == 1);
  EXPECT_EQ(AllocateTensor(context, kView.type(), {2})->size(), 2);
  std::vector<std::string> warnings;
  EXPECT_TRUE(ParseProfile(context, "version = 1").ok() &&
              ParseProfile(context, "version = 1", &warnings).ok());
  EXPECT_FALSE(LoadProfile(context, "missing").ok() ||
               LoadProfile(context, "missing", &warnings).ok());
  EXPECT_GE(std::string(Version()), "0.1.0");
}

TEST(Release010, Gathers) {
  Ints out(3);
  const MutableTensorView to(out.data(), {3});
  const TensorView tuples(kX, {3, 1});
  GatherOptions options;
  options.batch_dims = 0;
  for (const IndexMode mode : {IndexMode::kError, IndexMode::kClip,
                               IndexMode::kWrap, IndexMode::kFill})
    options.mode = mode;
  options.fill = TensorView(kX, {});
  for (const auto& shape :
       {InferGatherShape({3}, {3}), InferGatherShape({3}, {3}, 0, options),
        InferGatherElementsShape({3}, {3}),
        InferGatherElementsShape({3}, {3}, 0), InferGatherNDShape({3}, {3, 1}),
        InferGatherNDShape({3}, {3, 1}, 0)})
    EXPECT_EQ(*shape, to.shape());
  for (const auto& result :
       {Gather(kSerial, kView, kView, 0, options),
        GatherElements(kSerial, kView, kView),
        GatherElements(kSerial, kView, kView, 0),
        GatherND(kSerial, kView, tuples), GatherND(kSerial, kView, tuples, 0)})
    EXPECT_EQ(Values(result), Ints({1, 2, 0}));
  for (const auto& status : {GatherInto(kSerial, kView, kView, 0, to),
                             GatherInto(kSerial, kView, kView, 0, to, options),
                             GatherElementsInto(kSerial, kView, kView, 0, to),
                             GatherNDInto(kSerial, kView, tuples, 0, to)})
    EXPECT_TRUE(status.ok());
}

TEST(Release010, Masks) {
  Ints out(2);
  const MutableTensorView row(out.data(), {1, 2}), flat(out.data(), {2});
  NonZeroOptions options;
  options.layout = Layout::kFlat;
  options.coordinate_type = ElementType::kInt64;
  options.capacity = 2;
  options.fill = 0;
  const Comparison test(CompareOp::kGreater, 0);
  const NonZeroScan scan = ScanNonZero(kSerial, kView).value();
  for (const auto& hits :
       {NonZero(kSerial, kView), NonZero(kSerial, kView, options),
        FindWhere(kSerial, kView, test),
        FindWhere(kSerial, kView, test, options)})
    EXPECT_EQ(Values(hits), Ints({0, 2}));
  for (const auto& kept :
       {Compress(kSerial, kView, kView), Compress(kSerial, kView, kView, 0),
        CompressWhere(kSerial, kView, test)})
    EXPECT_EQ(Values(kept), Ints({2, 1}));
  for (const auto& count :
       {CountNonZero(kSerial, kView), NonZeroInto(kSerial, kView, row),
        NonZeroInto(kSerial, kView, flat, options),
        FindWhereInto(kSerial, kView, test, row),
        FindWhereInto(kSerial, kView, test, flat, options)})
    EXPECT_EQ(*count, ScanWhere(kSerial, kView, test)->count());
  for (const auto& status :
       {scan.WriteTo(row), scan.WriteTo(row, Layout::kRankByCount),
        scan.WriteTo(flat, options),
        CompressInto(kSerial, kView, kView, 0, flat),
        CompressInto(kSerial, kView, scan, std::nullopt, flat)})
    EXPECT_TRUE(status.ok());
  for (const auto& shape :
       {scan.OutputShape(options), InferNonZeroShape({3}, options),
        InferCompressShape({3}, scan), InferCompressShape({3}, scan, 0)})
    EXPECT_EQ(*shape, flat.shape());
  EXPECT_TRUE(scan.OutputShape().ok() && InferNonZeroShape({3}).ok() &&
              InferCompressShape({3}, {3}).ok() &&
              InferCompressShape({3}, {3}, 0).ok());
  Ints counts;
  for (const CompareOp op :
       {CompareOp::kEqual, CompareOp::kNotEqual, CompareOp::kLess,
        CompareOp::kLessEqual, CompareOp::kGreater, CompareOp::kGreaterEqual})
    counts.push_back(*CountWhere(kSerial, kView, {op, 2.0}));
  EXPECT_EQ(counts, Ints({1, 2, 2, 3, 0, 1}));
}

TEST(Release010, Operations) {
  const Register x("x");
  const Registers in =
      Registers().With(x, Owned()).With(std::string("y"), Value(Owned()));
  EXPECT_TRUE(in.size() == 2 && in.Contains(x) && in.Get(x).ok() &&
              x == x.name() && x != "y" && x < "y");
  const NonZeroOp a = {x, "at"};
  const GatherOp b = {a.input, x, "b", 0};
  const GatherElementsOp c = {b.data, b.indices, b.output, b.axis};
  const GatherNDOp d = {c.data, a.output, c.output, c.axis};
  const CompressOp e = {d.data, c.indices, d.output, d.batch_dims};
  EXPECT_TRUE(e.data == e.condition && e.output != d.indices && e.axis == 0);
  const Registers out = ApplyAll(kSerial, {a, b, c, d, e}, in).value();
  EXPECT_EQ(out.GetTensor("b").value()->size(), 2);
  const auto check = [&](const auto& op) {
    const Operation any = op;
    EXPECT_TRUE(op.Apply(kSerial, out).ok() && any.Apply(kSerial, out).ok() &&
                any == op && any != NonZeroOp({"p", "q"}));
    EXPECT_EQ((std::ostringstream() << op).str(), op.ToString());
  };
  std::apply([&](const auto&... ops) { (check(ops), ...); },
             std::tie(a, b, c, d, e));
}

TEST(Release010, Interop) {
  EXPECT_EQ(*TypeFromDLPack(*TypeToDLPack(kView.type())), kView.type());
  DLManagedTensorVersioned* exported = TensorToDLPack(Owned()).value();
  EXPECT_EQ(ViewFromDLPack(exported->dl_tensor)->data(),
            MutableViewFromDLPack(exported->dl_tensor)->data());
  exported->deleter(exported);
  const onnx::TypeProto proto =
      GetTypeProto(DataType::GetTensorType<float>()).value();
  EXPECT_TRUE(IsCompatible(*TypeFromProto(proto), proto));
}

}  // namespace
