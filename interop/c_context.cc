// The C interface's errors and contexts.

#include <memory>
#include <new>
#include <string>
#include <vector>

#include "absl/strings/str_join.h"
#include "pluck/base/version.h"
#include "pluck/dispatch/profile.h"
#include "pluck/interop/c_boundary.h"

namespace pluck::internal {
namespace {

// An array, so that reporting a lack of memory needs none.
thread_local char last_error[2048];

void KeepError(absl::string_view message) {
  last_error[message.copy(last_error, sizeof(last_error) - 1)] = '\0';
}

class Host final : public Executor, public Allocator {
 public:
  explicit Host(const pluck_context_options& options) : options_(options) {}

  void ParallelFor(size_t count,
                   absl::FunctionRef<void(size_t)> task) override {
    options_.parallel_for(
        options_.host, count,
        [](void* held, size_t i) { (*static_cast<decltype(task)*>(held))(i); },
        &task);
  }
  size_t Concurrency() const override { return options_.concurrency; }
  void* Allocate(size_t bytes) override {
    return options_.allocate(options_.host, bytes);
  }
  void Deallocate(void* block, size_t bytes) override {
    options_.deallocate(options_.host, block, bytes);
  }

 private:
  const pluck_context_options options_;
};

absl::Status Create(const pluck_context_options* given,
                    pluck_context** result) {
  PLUCK_RETURN_IF_ERROR(NotNull("context", result));
  *result = nullptr;
  PLUCK_ASSIGN_OR_RETURN(const pluck_context_options options,
                         ReadOptions(given));
  if ((options.allocate == nullptr) != (options.deallocate == nullptr))
    return Invalid("give both allocate and deallocate, or neither");
  if (options.parallel_for != nullptr && options.concurrency == 0)
    return Invalid("there is a parallel_for, but its concurrency is 0");
  Context context;
  std::vector<std::string> warnings;
  if (options.profile_path != nullptr) {
    PLUCK_ASSIGN_OR_RETURN(
        context, LoadProfile(context, options.profile_path, &warnings));
  }
  if (options.target != nullptr) {
    PLUCK_ASSIGN_OR_RETURN(const Target target,
                           Target::FromName(options.target));
    context = context.WithTarget(target);
  }
  const auto host = std::make_shared<Host>(options);
  if (options.parallel_for != nullptr) context = context.WithExecutor(host);
  if (options.allocate != nullptr) context = context.WithAllocator(host);
  if (options.trace != nullptr) {
    context = context.WithTrace([options](const std::string& line) {
      options.trace(options.host, line.c_str());
    });
  }
  *result = new pluck_context{context, absl::StrJoin(warnings, "\n")};
  return absl::OkStatus();
}

}  // namespace

pluck_status Guard(absl::FunctionRef<absl::Status()> call) {
  try {
    const absl::Status status = call();
    if (status.ok()) return PLUCK_OK;
    KeepError(status.message());
    if (absl::IsOutOfRange(status)) return PLUCK_OUT_OF_RANGE;
    return absl::IsResourceExhausted(status) ? PLUCK_RESOURCE_EXHAUSTED
                                             : PLUCK_INVALID_ARGUMENT;
  } catch (const std::bad_alloc&) {
    KeepError("out of memory");
    return PLUCK_RESOURCE_EXHAUSTED;
  }
}

}  // namespace pluck::internal

const char* pluck_last_error() { return pluck::internal::last_error; }

const char* pluck_version() { return pluck::Version(); }

const char* pluck_target_name(size_t i) {
  const char* name = nullptr;
  pluck::internal::Guard([&] {
    const std::vector<pluck::Target> targets = pluck::Target::Supported();
    if (i < targets.size()) name = targets[i].name();
    return absl::OkStatus();
  });
  return name;
}

size_t pluck_release_spare_memory() { return pluck::ReleaseSpareMemory(); }

pluck_status pluck_context_create(const pluck_context_options* options,
                                  pluck_context** context) {
  return pluck::internal::Guard(
      [&] { return pluck::internal::Create(options, context); });
}

void pluck_context_destroy(pluck_context* context) { delete context; }

const char* pluck_context_target(const pluck_context* context) {
  return context == nullptr ? "" : context->context.target().name();
}

const char* pluck_context_warnings(const pluck_context* context) {
  return context == nullptr ? "" : context->warnings.c_str();
}
