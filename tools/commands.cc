#include "pluck/tools/commands.h"

#include <algorithm>
#include <chrono>
#include <iostream>

#include "absl/functional/function_ref.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "pluck/base/status.h"
#include "pluck/base/version.h"
#include "pluck/dispatch/access.h"
#include "pluck/dispatch/cpu_defaults.h"
#include "pluck/dispatch/machine.h"
#include "pluck/dispatch/tuning.h"
#include "pluck/kernels/compress.h"
#include "pluck/kernels/gather.h"
#include "pluck/kernels/nonzero.h"
#include "pluck/tools/npy.h"
#include "pluck/tools/replace_file.h"
#include "pluck/tools/report.h"

namespace pluck::tools {
namespace {

absl::Status RunAndReport(
    const Context& context, const Outputs& outputs, const NpyArray* like,
    absl::FunctionRef<absl::StatusOr<Tensor>(const Context&)> run) {
  const std::string& out = outputs.path;
  const bool to_stdout = IsStandardOutput(out);
  std::string plans;
  const auto record = [&](const std::string& line) {
    absl::StrAppend(&plans, "plan: ", line, "\n");
  };
  const Context traced = outputs.explain ? context.WithTrace(record) : context;
  const auto start = std::chrono::steady_clock::now();
  PLUCK_ASSIGN_OR_RETURN(Tensor result, run(traced));
  const std::chrono::duration<double, std::milli> time =
      std::chrono::steady_clock::now() - start;
  if (!out.empty()) {
    if (like != nullptr && like->is_swapped)
      ReverseBytes(result, like->element.swap_bytes);
    PLUCK_ASSIGN_OR_RETURN(const std::string preamble,
                           NpyPreamble(result, like));
    PLUCK_RETURN_IF_ERROR(
        ReplaceFile(out, {preamble,
                          {static_cast<const char*>(result.data()),
                           result.size() * result.type()->Size()}}));
  }
  // The report must not run into an array that goes down the same pipe.
  (to_stdout ? std::cerr : std::cout) << absl::StrFormat(
      "result: %s %v\ntarget: %s\nthreads: %d\n%stime: %.3f ms\n",
      DataType::ToString(result.type()), result.shape(),
      context.target().name(), context.Concurrency(), plans, time.count());
  return absl::OkStatus();
}

// Which of NumPy's fixed-width strings are not empty.
absl::StatusOr<Tensor> MaskOfStrings(const Context& context,
                                     const TensorView& strings) {
  const int64_t size = strings.size();
  const bool yes = true;
  PLUCK_ASSIGN_OR_RETURN(
      const Tensor in_order,
      Compress(context, strings, TensorView(&yes, {size}, {0})));
  PLUCK_ASSIGN_OR_RETURN(
      Tensor mask,
      AllocateTensor(context, DataType::GetType<bool>(), strings.shape()));
  const size_t width = strings.type()->Size();
  const auto* text = static_cast<const char*>(in_order.data());
  for (int64_t i = 0; i < size; ++i, text += width) {
    static_cast<bool*>(mask.data())[i] =
        std::any_of(text, text + width, [](char c) { return c != 0; });
  }
  return mask;
}

absl::StatusOr<Tensor> NonZeroOf(const Context& context, const NpyArray& x,
                                 Layout layout) {
  const char kind = x.element.kind;
  if (kind == 'U' || kind == 'S') {
    PLUCK_ASSIGN_OR_RETURN(const Tensor mask, MaskOfStrings(context, x.view));
    return NonZero(context, mask, {layout});
  }
  if (kind == 'M' || kind == 'm') {
    return NonZero(context,
                   {DataType::GetType<int64_t>(), x.view.data(), x.view.shape(),
                    x.view.byte_strides()},
                   {layout});
  }
  if (x.view.type()->element_type() == ElementType::kBytes) {
    return internal::Invalid("NonZero cannot test elements of dtype ",
                             x.element.literal);
  }
  return NonZero(context, x.view, {layout});
}

}  // namespace

absl::Status RunGather(const Context& context, const std::string& data_path,
                       const std::string& indices_path, int64_t axis,
                       const Outputs& outputs) {
  PLUCK_ASSIGN_OR_RETURN(const NpyArray data,
                         MapNpyFile(data_path, NpyUse::kMoved));
  PLUCK_ASSIGN_OR_RETURN(const NpyArray indices,
                         MapNpyFile(indices_path, NpyUse::kValues));
  return RunAndReport(context, outputs, &data, [&](const Context& traced) {
    return Gather(traced, data.view, indices.view, axis);
  });
}

absl::Status RunNonZero(const Context& context, const std::string& path,
                        Layout layout, const Outputs& outputs) {
  PLUCK_ASSIGN_OR_RETURN(const NpyArray x, MapNpyFile(path, NpyUse::kValues));
  return RunAndReport(context, outputs, nullptr, [&](const Context& traced) {
    return NonZeroOf(traced, x, layout);
  });
}

void PrintInfo(const Context& context) {
  std::cout << "version: " << Version() << "\ncpu: " << CpuName()
            << "\ntargets:";
  for (const Target target : Target::Supported())
    std::cout << " " << target.name();
  std::cout << "\ntarget: " << context.target().name()
            << "\nthreads: " << context.Concurrency() << "\n";
#if defined(__x86_64__) || defined(__i386__)
  std::cout << "note: in the names of targets, AVX3 is AVX-512\n";
#endif
  const internal::Machine& machine = internal::ThisMachine();
  std::cout << "L2 cache: " << machine.l2_bytes / 1024
            << " KiB\nlast cache: " << machine.last_cache_bytes / 1024
            << " KiB\ndefaults for: " << internal::CpuKindOf(machine)
            << "\ntuning:\n";
  const internal::Tuning& tuning = internal::TuningOf(context);
  for (const internal::TuningKey& key : internal::TuningKeys()) {
    if (key.is_listed)
      std::cout << "  " << key.name << " = " << tuning.*key.field << "\n";
  }
}

}  // namespace pluck::tools
