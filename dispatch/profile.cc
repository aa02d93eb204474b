#include "pluck/dispatch/profile.h"

#include "pluck/base/status.h"
#include "pluck/dispatch/access.h"
#include "pluck/dispatch/environment.h"
#include "pluck/dispatch/profile_reader.h"

namespace pluck {
namespace {

Context WithProfile(const Context& context, const internal::Profile& profile) {
  // Under PLUCK_TARGET the context has that target or one from WithTarget, and
  // both win over a profile's.
  const Target target = internal::ThisEnvironment().forces_target
                            ? context.target()
                            : profile.target;
  return internal::Access::WithTuning(context.WithTarget(target),
                                      profile.tuning);
}

}  // namespace

absl::StatusOr<Context> ParseProfile(const Context& context,
                                     absl::string_view text,
                                     std::vector<std::string>* warnings) {
  PLUCK_ASSIGN_OR_RETURN(
      const internal::Profile profile,
      internal::ReadProfileText(text, context.target(), warnings));
  return WithProfile(context, profile);
}

absl::StatusOr<Context> LoadProfile(const Context& context,
                                    const std::string& path,
                                    std::vector<std::string>* warnings) {
  PLUCK_ASSIGN_OR_RETURN(
      const internal::Profile profile,
      internal::WithErrorPrefix(
          path, internal::ReadProfileFile(path, context.target(), warnings)));
  return WithProfile(context, profile);
}

}  // namespace pluck
