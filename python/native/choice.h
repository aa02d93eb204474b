// Turns the name of an option into its value.

#ifndef PLUCK_PYTHON_NATIVE_CHOICE_H_
#define PLUCK_PYTHON_NATIVE_CHOICE_H_

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

#include "absl/strings/str_cat.h"
#include "pluck/base/excerpt.h"
#include "pluck/python/native/binding.h"

namespace pluck::python {

// Any other name raises a ValueError that lists the choices for `what`.
template <typename T, size_t kCount>
T Choose(const char* what, std::string_view name,
         const std::pair<std::string_view, T> (&choices)[kCount]) {
  for (const auto& choice : choices) {
    if (choice.first == name) return choice.second;
  }
  std::string message = absl::StrCat(what, " must be ");
  for (size_t i = 0; i < kCount; ++i)
    absl::StrAppend(&message,
                    i == 0           ? "'"
                    : i + 1 < kCount ? ", '"
                                     : " or '",
                    choices[i].first, "'");
  Raise(PyExc_ValueError,
        absl::StrCat(message, ", not '", internal::Excerpt(name), "'"));
}

}  // namespace pluck::python

#endif  // PLUCK_PYTHON_NATIVE_CHOICE_H_
