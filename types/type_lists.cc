// DataType's All...Types lists.

#include <string>
#include <vector>

#include "pluck/base/once.h"
#include "pluck/types/data_type.h"
#include "pluck/types/type_factory.h"

namespace pluck {
namespace {

using internal::Once;
using Kind = DataType::GeneralType;
using List = std::vector<MLDataType>;

template <typename... T>
List Tensors() {
  return {DataType::GetTensorType<T>()...};
}

List BasicTensors() {
  return Tensors<float, double, int64_t, uint64_t, int32_t, uint32_t, int16_t,
                 uint16_t, int8_t, uint8_t>();
}

List Concat(List first, const List& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

List Sequences(List tensors) {
  for (MLDataType& type : tensors) {
    type = internal::TypeFactory::Wrap(Kind::kTensorSequence,
                                       type->GetElementType());
  }
  return tensors;
}

List Optionals(List types) {
  for (MLDataType& type : types) {
    type = internal::TypeFactory::Wrap(Kind::kOptional, type);
  }
  return types;
}

}  // namespace

const List& DataType::AllNumericTensorTypes() {
  return Once(
      [] { return Concat(BasicTensors(), Tensors<Float16, BFloat16>()); });
}

const List& DataType::AllFixedSizeTensorTypes() {
  return Once([] { return Concat(AllNumericTensorTypes(), Tensors<bool>()); });
}

const List& DataType::AllTensorTypes() {
  return Once(
      [] { return Concat(AllFixedSizeTensorTypes(), Tensors<std::string>()); });
}

const List& DataType::AllIEEEFloatTensorTypes() {
  return Once([] { return Tensors<float, double, Float16>(); });
}

const List& DataType::AllIEEEFloatTensorExceptHalfTypes() {
  return Once([] { return Tensors<float, double>(); });
}

const List& DataType::AllFixedSizeTensorExceptHalfTypes() {
  return Once([] { return Concat(BasicTensors(), Tensors<bool>()); });
}

const List& DataType::AllSequenceTensorTypes() {
  return Once([] { return Sequences(AllTensorTypes()); });
}

const List& DataType::AllFixedSizeSequenceTensorTypes() {
  return Once([] { return Sequences(AllFixedSizeTensorTypes()); });
}

const List& DataType::AllTensorAndSequenceTensorTypes() {
  return Once(
      [] { return Concat(AllTensorTypes(), AllSequenceTensorTypes()); });
}

const List& DataType::AllFixedSizeTensorAndSequenceTensorTypes() {
  return Once([] {
    return Concat(AllFixedSizeTensorTypes(), AllFixedSizeSequenceTensorTypes());
  });
}

const List& DataType::AllOptionalTypes() {
  return Once([] { return Optionals(AllTensorAndSequenceTensorTypes()); });
}

const List& DataType::AllTensorAndSequenceTensorAndOptionalTypes() {
  return Once([] {
    return Concat(AllTensorAndSequenceTensorTypes(), AllOptionalTypes());
  });
}

}  // namespace pluck
