#include "pluck/python/native/explain.h"

#include <list>
#include <string>

#include "absl/strings/str_cat.h"
#include "pluck/python/native/function.h"
#include "pluck/python/native/into_python.h"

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

nb::object Traced(const Arguments& a) {
  if (!PyTuple_Check(a[1].ptr()) || !PyDict_Check(a[2].ptr()))
    Raise(PyExc_TypeError, "_traced() needs a tuple and a dict");
  const Explanation explanation;
  Own(IntoPython(
      [&] { return PyObject_Call(a[0].ptr(), a[1].ptr(), a[2].ptr()); }));
  return nb::str(explanation.text().c_str());
}

}  // namespace

Context WithThisThreadsTrace(const Context& context) {
  return texts.empty() ? context : context.WithTrace(Record);
}

void BindExplain(nb::module_& m) {
  Define<Traced>(m,
                 "_traced(function: Callable[..., object], args: tuple[object, "
                 "...], kwargs: dict[str, object]) -> str",
                 "See pluck.explain.");
}

}  // namespace pluck::python
