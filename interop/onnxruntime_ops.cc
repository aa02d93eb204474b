// EXPERIMENTAL, and outside the compatibility promise: Gather, GatherElements,
// GatherND, NonZero, Compress, ScatterElements and ScatterND as onnxruntime
// custom operators in the domain "pluck". In ONNX's own domain they would
// replace the built-ins with no fallback.

#include <atomic>
#include <optional>
#include <string>
#include <vector>

#include "pluck/base/excerpt.h"
#include "pluck/base/once.h"
#include "pluck/interop/onnxruntime_host.h"
#include "pluck/kernels/compress.h"
#include "pluck/kernels/gather.h"
#include "pluck/kernels/gather_elements.h"
#include "pluck/kernels/gather_nd.h"
#include "pluck/kernels/internal/operators.h"
#include "pluck/kernels/internal/scatter/indexed_scatter.h"
#include "pluck/kernels/nonzero.h"

namespace pluck::ort {
namespace {

using Attribute = std::optional<int64_t>;
using ElementNumber = ONNXTensorElementDataType;

constexpr ElementNumber kAny = ONNX_TENSOR_ELEMENT_DATA_TYPE_UNDEFINED;
constexpr ElementNumber kInt64 = ONNX_TENSOR_ELEMENT_DATA_TYPE_INT64;

struct Definition {
  const char* name;
  const char* attribute;
  size_t inputs;
  absl::StatusOr<TensorShape> (*infer)(const TensorShape& first,
                                       const TensorShape& last,
                                       Attribute attribute);
  absl::Status (*run)(Host& host, const TensorView& first,
                      const TensorView& last, Attribute attribute,
                      Reduction reduction);

  bool is_scatter() const { return inputs == 3; }
};

template <auto kInfer, auto kRun, typename... Options>
constexpr Definition WithIndices(const char* name, const char* attribute) {
  return {name, attribute, 2,
          [](const auto& data, const auto& indices, Attribute a) {
            return kInfer(data, indices, a.value_or(0), Options()...);
          },
          [](Host& host, const auto& data, const auto& indices, Attribute a,
             Reduction) {
            return kRun(host.context(), data, indices, a.value_or(0),
                        Options()..., host);
          }};
}

constexpr Definition kGather =
    WithIndices<InferGatherShape, internal::GatherTo, GatherOptions>("Gather",
                                                                     "axis");
constexpr Definition kGatherElements =
    WithIndices<InferGatherElementsShape, internal::GatherElementsTo>(
        "GatherElements", "axis");
constexpr Definition kGatherND =
    WithIndices<InferGatherNDShape, internal::GatherNDTo>("GatherND",
                                                          "batch_dims");

constexpr Definition kNonZero = {
    "NonZero", "", 1,
    [](const auto& x, const auto&, Attribute) { return InferNonZeroShape(x); },
    [](Host& host, const auto& x, const auto&, Attribute, Reduction) {
      return internal::FindTo(host.context(), x, {}, host).status();
    }};

constexpr Definition kCompress = {
    "Compress", "axis", 2,
    [](const auto& data, const auto& condition, Attribute axis) {
      return InferCompressShape(data, condition, axis);
    },
    [](Host& host, const auto& data, const auto& condition, Attribute axis,
       Reduction) {
      return internal::CompressTo(host.context(), data, condition, axis, host);
    }};

template <internal::IndexedBy kBy>
constexpr Definition WithUpdates(const char* name, const char* attribute) {
  return {name, attribute, 3,
          [](const auto& data, const auto&, Attribute) {
            return absl::StatusOr<TensorShape>(data);
          },
          [](Host& host, const auto& data, const auto& updates, Attribute axis,
             Reduction reduction) {
            PLUCK_ASSIGN_OR_RETURN(const TensorView indices, host.Input(1));
            return internal::ScatterTo(host.context(), kBy, data, indices,
                                       updates, axis.value_or(0), {reduction},
                                       host);
          }};
}

constexpr Definition kScatterElements =
    WithUpdates<internal::IndexedBy::kElements>("ScatterElements", "axis");
constexpr Definition kScatterND =
    WithUpdates<internal::IndexedBy::kTuples>("ScatterND", "");

// For an attribute that could not be read as `type`. onnxruntime gives the same
// error whether it is absent or has another type, so the others are tried.
absl::Status CheckAbsent(const OrtKernelInfo* info, const char* name,
                         const char* type) {
  int64_t integer = 0;
  float real = 0;
  size_t size = 0;
  if (FromOrt(api->KernelInfoGetAttribute_int64(info, name, &integer)).ok() ||
      FromOrt(api->KernelInfoGetAttribute_float(info, name, &real)).ok() ||
      FromOrt(api->KernelInfoGetAttribute_string(info, name, nullptr, &size))
          .ok() ||
      FromOrt(
          api->KernelInfoGetAttributeArray_int64(info, name, nullptr, &size))
          .ok() ||
      FromOrt(
          api->KernelInfoGetAttributeArray_float(info, name, nullptr, &size))
          .ok()) {
    return internal::Invalid("the attribute ", name, " must be ", type);
  }
  return absl::OkStatus();
}

absl::StatusOr<Attribute> ReadInteger(const OrtKernelInfo* info,
                                      const char* name) {
  int64_t value = 0;
  if (FromOrt(api->KernelInfoGetAttribute_int64(info, name, &value)).ok())
    return Attribute(value);
  PLUCK_RETURN_IF_ERROR(CheckAbsent(info, name, "an integer"));
  return Attribute();
}

absl::StatusOr<Reduction> ReadReduction(const OrtKernelInfo* info) {
  size_t size = 0;  // With the final zero.
  if (!FromOrt(api->KernelInfoGetAttribute_string(info, "reduction", nullptr,
                                                  &size))
           .ok()) {
    PLUCK_RETURN_IF_ERROR(CheckAbsent(info, "reduction", "a string"));
    return Reduction::kNone;
  }
  std::string name(size, '\0');
  PLUCK_RETURN_IF_ERROR(FromOrt(api->KernelInfoGetAttribute_string(
      info, "reduction", name.data(), &size)));
  name.pop_back();
  if (name == "none") return Reduction::kNone;
  if (name == "add") return Reduction::kAdd;
  if (name == "mul") return Reduction::kMul;
  if (name == "min") return Reduction::kMin;
  if (name == "max") return Reduction::kMax;
  return internal::Invalid(
      "reduction must be none, add, mul, min or max, not '",
      internal::Excerpt(name), "'");
}

struct Kernel {
  const Definition& definition;
  Attribute attribute;
  Reduction reduction;

  absl::Status Compute(OrtKernelContext* call) const {
    Host host(call);
    PLUCK_ASSIGN_OR_RETURN(const TensorView first, host.Input(0));
    PLUCK_ASSIGN_OR_RETURN(const TensorView last,
                           host.Input(definition.inputs - 1));
    return definition.run(host, first, last, attribute, reduction);
  }
};

absl::Status MakeKernel(const Definition& definition, const OrtKernelInfo* info,
                        void** kernel) {
  size_t outputs = 0;
  PLUCK_RETURN_IF_ERROR(
      FromOrt(api->KernelInfo_GetOutputCount(info, &outputs)));
  if (outputs != 1)
    return internal::Invalid(definition.name, " has one output, not ", outputs);
  PLUCK_ASSIGN_OR_RETURN(const Attribute attribute,
                         ReadInteger(info, definition.attribute));
  PLUCK_ASSIGN_OR_RETURN(const Reduction reduction, definition.is_scatter()
                                                        ? ReadReduction(info)
                                                        : Reduction::kNone);
  *kernel = new Kernel{definition, attribute, reduction};
  return absl::OkStatus();
}

// Only one input may be of any type, so each type of index is an overload. A
// scatter has two such inputs, which onnxruntime allows if the output is
// variadic.
struct Overload : OrtCustomOp {
  Overload(const Definition& given, ElementNumber second)
      : OrtCustomOp{}, definition(given), second_input(second) {
    version = ORT_API_VERSION;
    GetName = [](const OrtCustomOp* op) { return Of(op).definition.name; };
    GetExecutionProviderType = [](const OrtCustomOp*) -> const char* {
      return nullptr;
    };
    GetInputTypeCount = [](const OrtCustomOp* op) {
      return Of(op).definition.inputs;
    };
    GetInputType = [](const OrtCustomOp* op, size_t i) {
      return i == 1 ? Of(op).second_input : kAny;
    };
    GetOutputTypeCount = [](const OrtCustomOp*) { return size_t{1}; };
    GetOutputType = [](const OrtCustomOp* op, size_t) {
      return Of(op).definition.inputs == 1 ? kInt64 : kAny;
    };
    GetInputCharacteristic = [](const OrtCustomOp*, size_t) {
      return INPUT_OUTPUT_REQUIRED;
    };
    GetOutputCharacteristic = [](const OrtCustomOp* op, size_t) {
      return Of(op).definition.is_scatter() ? INPUT_OUTPUT_VARIADIC
                                            : INPUT_OUTPUT_REQUIRED;
    };
    GetInputMemoryType = [](const OrtCustomOp*, size_t) {
      return OrtMemTypeDefault;
    };
    GetVariadicInputMinArity = GetVariadicInputHomogeneity =
        GetVariadicOutputMinArity = GetVariadicOutputHomogeneity =
            GetStartVersion =
                GetEndVersion = [](const OrtCustomOp*) { return 1; };
    CreateKernelV2 = [](const OrtCustomOp* op, const OrtApi*,
                        const OrtKernelInfo* info,
                        void** kernel) -> OrtStatus* {
      return ToOrt(MakeKernel(Of(op).definition, info, kernel));
    };
    KernelComputeV2 = [](void* kernel, OrtKernelContext* call) {
      return ToOrt(static_cast<Kernel*>(kernel)->Compute(call));
    };
    KernelDestroy = [](void* kernel) { delete static_cast<Kernel*>(kernel); };
    InferOutputShapeFn = [](const OrtCustomOp* op,
                            OrtShapeInferContext* context) {
      return ToOrt(Of(op).Infer(context));
    };
  }

  static const Overload& Of(const OrtCustomOp* op) {
    return *static_cast<const Overload*>(op);
  }

  Attribute ReadAttribute(const OrtShapeInferContext* context) const {
    const OrtOpAttr* attribute = nullptr;
    int64_t value = 0;
    size_t size = 0;
    const bool is_set = FromOrt(api->ShapeInferContext_GetAttribute(
                                    context, definition.attribute, &attribute))
                            .ok() &&
                        attribute != nullptr &&
                        FromOrt(api->ReadOpAttr(attribute, ORT_OP_ATTR_INT,
                                                &value, sizeof(value), &size))
                            .ok();
    return is_set ? Attribute(value) : std::nullopt;
  }

  absl::Status Infer(OrtShapeInferContext* context) const {
    OrtTensorTypeAndShapeInfo* first = nullptr;
    OrtTensorTypeAndShapeInfo* last = nullptr;
    PLUCK_RETURN_IF_ERROR(
        FromOrt(api->ShapeInferContext_GetInputTypeShape(context, 0, &first)));
    PLUCK_RETURN_IF_ERROR(FromOrt(api->ShapeInferContext_GetInputTypeShape(
        context, definition.inputs - 1, &last)));
    PLUCK_ASSIGN_OR_RETURN(const TensorShape a, ShapeOf(first));
    PLUCK_ASSIGN_OR_RETURN(const TensorShape b, ShapeOf(last));
    // An unknown rank arrives as rank 0. What cannot be inferred is left
    // unknown, and the kernel reports any error.
    const absl::StatusOr<TensorShape> shape =
        definition.infer(a, b, ReadAttribute(context));
    if (!shape.ok() || a.NumDimensions() == 0 || b.NumDimensions() == 0)
      return absl::OkStatus();

    ElementNumber element = kInt64;
    if (definition.inputs > 1)
      PLUCK_RETURN_IF_ERROR(
          FromOrt(api->GetTensorElementType(first, &element)));
    OrtTensorTypeAndShapeInfo* raw = nullptr;
    PLUCK_RETURN_IF_ERROR(FromOrt(api->CreateTensorTypeAndShapeInfo(&raw)));
    const ShapeInfo info(raw, api->ReleaseTensorTypeAndShapeInfo);
    // Without a name, onnxruntime takes -1 for the dimension's value. Equal
    // names would claim equal sizes.
    static std::atomic<int64_t> unknowns = 0;
    std::string texts[kMaxRank];
    std::vector<const char*> names;
    for (const int64_t dim : shape->GetDims()) {
      std::string& text = texts[names.size()];
      if (dim < 0) text = absl::StrCat("pluck_unknown_", unknowns++);
      names.push_back(text.c_str());
    }
    PLUCK_RETURN_IF_ERROR(FromOrt(api->SetTensorElementType(raw, element)));
    PLUCK_RETURN_IF_ERROR(FromOrt(
        api->SetDimensions(raw, shape->GetDims().data(), names.size())));
    PLUCK_RETURN_IF_ERROR(
        FromOrt(api->SetSymbolicDimensions(raw, names.data(), names.size())));
    return FromOrt(api->ShapeInferContext_SetOutputTypeShape(context, 0, raw));
  }

  const Definition& definition;
  ElementNumber second_input;
};

// Sessions keep pointers to it, so it is never freed.
absl::StatusOr<OrtCustomOpDomain*> MakeDomain() {
  constexpr ElementNumber kInt32 = ONNX_TENSOR_ELEMENT_DATA_TYPE_INT32;
  const auto& overloads = *new std::vector<Overload>{
      {kGather, kInt64},
      {kGather, kInt32},
      {kGatherElements, kInt64},
      {kGatherElements, kInt32},
      {kGatherND, kInt64},
      {kGatherND, kInt32},
      {kScatterElements, kInt64},
      {kScatterElements, kInt32},
      {kScatterND, kInt64},
      {kScatterND, kInt32},
      {kNonZero, kAny},
      {kCompress, ONNX_TENSOR_ELEMENT_DATA_TYPE_BOOL}};
  OrtCustomOpDomain* domain = nullptr;
  PLUCK_RETURN_IF_ERROR(FromOrt(api->CreateCustomOpDomain("pluck", &domain)));
  for (const Overload& overload : overloads)
    PLUCK_RETURN_IF_ERROR(FromOrt(api->CustomOpDomain_Add(domain, &overload)));
  return domain;
}

}  // namespace

extern "C" OrtStatus* RegisterCustomOps(OrtSessionOptions* options,
                                        const OrtApiBase* base) {
  if (base->GetApi(ORT_API_VERSION) == nullptr)
    return base->GetApi(1)->CreateStatus(
        ORT_FAIL,
        "onnxruntime is older than the headers that pluck's operators were "
        "built with");
  const auto& domain = internal::Once([&] {
    api = base->GetApi(ORT_API_VERSION);
    return MakeDomain();
  });
  return domain.ok() ? api->AddCustomOpDomain(options, *domain)
                     : ToOrt(domain.status());
}

}  // namespace pluck::ort
