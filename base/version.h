// The version of pluck. The C ABI and Python report the same one.
//
//   std::cout << Version();  // Such as "0.3.0".

#ifndef PLUCK_BASE_VERSION_H_
#define PLUCK_BASE_VERSION_H_

namespace pluck {

// "major.minor.patch".
constexpr const char* Version() { return "0.3.0"; }

}  // namespace pluck

#endif  // PLUCK_BASE_VERSION_H_
