#include "pluck/python/native/explain.h"

#include <list>
#include <string>

#include "absl/strings/str_cat.h"
#include "nanobind/stl/string.h"

namespace pluck::python {
namespace {

// One text for each call of explain that this thread is inside.
thread_local std::list<std::string> texts;

// It needs no GIL: a trace runs on the thread that called the operator.
void Record(const std::string& line) {
  for (std::string& text : texts)
    absl::StrAppend(&text, text.empty() ? "" : "\n", line);
}

// Collects this thread's lines for as long as it lives.
class Explanation {
 public:
  Explanation() : text_(texts.emplace(texts.end())) { ++running_explanations; }
  Explanation(const Explanation&) = delete;
  Explanation& operator=(const Explanation&) = delete;
  ~Explanation() {
    --running_explanations;
    texts.erase(text_);
  }

  const std::string& text() const { return *text_; }

 private:
  const std::list<std::string>::iterator text_;
};

std::string Explain(nb::handle function, const nb::args& args,
                    const nb::kwargs& kwargs) {
  const Explanation explanation;
  Own(PyObject_Call(function.ptr(), args.ptr(), kwargs.ptr()));
  return explanation.text();
}

}  // namespace

Context WithThisThreadsTrace(const Context& context) {
  return texts.empty() ? context : context.WithTrace(Record);
}

void BindExplain(nb::module_& m) {
  m.def("explain", Explain,
        nb::sig("def explain(function: collections.abc.Callable[..., object], "
                "/, *args: object, **kwargs: object) -> str"),
        R"(Calls function(*args, **kwargs), and returns what pluck ran for it.

The text has a line for each operator that this thread called meanwhile, with
its inputs, target and plan. The wording may change in any release. The
function's result is dropped, and its exceptions pass through.)");
}

}  // namespace pluck::python
