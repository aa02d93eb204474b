#include "pluck/tools/file_probe.h"

#include <memory>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "pluck/base/status.h"
#include "pluck/kernels/compress.h"
#include "pluck/kernels/gather.h"
#include "pluck/kernels/nonzero.h"
#include "pluck/tools/npy.h"

namespace pluck::tools {
namespace {

struct Arrays {
  std::vector<NpyArray> in;
  Tensor out;
};

absl::StatusOr<Probe> MakeCall(const Context& context,
                               const std::shared_ptr<Arrays>& arrays,
                               std::optional<int64_t> axis) {
  const TensorView data = arrays->in[0].view;
  if (arrays->in.size() == 1) {
    if (data.type()->element_type() == ElementType::kBytes) {
      return internal::Invalid("tune cannot time NonZero on elements of dtype ",
                               arrays->in[0].element.literal);
    }
    PLUCK_ASSIGN_OR_RETURN(arrays->out, NonZero(context, data));
    return Probe{
        "NonZero", [=](const Context& c) {
          return NonZeroInto(c, data, arrays->out.mutable_view()).status();
        }};
  }
  const TensorView picks = arrays->in[1].view;
  if (picks.type() == DataType::GetType<bool>()) {
    // As in NumPy's data[mask], a mask of rank 1 picks along the first axis.
    if (!axis && picks.shape().NumDimensions() == 1) axis = 0;
    PLUCK_ASSIGN_OR_RETURN(arrays->out, Compress(context, data, picks, axis));
    return Probe{"Compress", [=](const Context& c) {
                   return CompressInto(c, data, picks, axis,
                                       arrays->out.mutable_view());
                 }};
  }
  PLUCK_ASSIGN_OR_RETURN(arrays->out,
                         Gather(context, data, picks, axis.value_or(0)));
  return Probe{"Gather", [=](const Context& c) {
                 return GatherInto(c, data, picks, axis.value_or(0),
                                   arrays->out.mutable_view());
               }};
}

}  // namespace

absl::StatusOr<Probe> ProbeOfFiles(const Context& context,
                                   const std::vector<std::string>& paths,
                                   std::optional<int64_t> axis) {
  const auto arrays = std::make_shared<Arrays>();
  for (const std::string& path : paths) {
    PLUCK_ASSIGN_OR_RETURN(NpyArray array, ReadNpyFile(path));
    arrays->in.push_back(std::move(array));
  }
  const std::string names = absl::StrJoin(paths, " by ");
  PLUCK_ASSIGN_OR_RETURN(
      Probe probe,
      internal::WithErrorPrefix(names, MakeCall(context, arrays, axis)));
  absl::StrAppend(&probe.kind, ", ", names);
  return probe;
}

}  // namespace pluck::tools
