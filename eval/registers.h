// An immutable set of named values, which operations read and extend.
//
//   const Registers inputs = Registers().With("x", std::move(tensor));
//   absl::StatusOr<const Tensor*> x = inputs.GetTensor("x");

#ifndef PLUCK_EVAL_REGISTERS_H_
#define PLUCK_EVAL_REGISTERS_H_

#include <cstddef>
#include <memory>
#include <ostream>
#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "pluck/types/value.h"

namespace pluck {

// The name of a value.
class Register {
 public:
  // NOLINTBEGIN(google-explicit-constructor): a name is a register.
  Register(std::string name) : name_(std::move(name)) {}
  Register(const char* name) : name_(name == nullptr ? "" : name) {}
  // NOLINTEND(google-explicit-constructor)

  const std::string& name() const { return name_; }

  friend bool operator==(const Register& a, const Register& b) {
    return a.name_ == b.name_;
  }
  friend bool operator!=(const Register& a, const Register& b) {
    return a.name_ != b.name_;
  }
  friend bool operator<(const Register& a, const Register& b) {
    return a.name_ < b.name_;
  }
  template <typename H>
  friend H AbslHashValue(H state, const Register& r) {
    return H::combine(std::move(state), r.name_);
  }
  friend std::ostream& operator<<(std::ostream& out, const Register& r) {
    return out << r.name_;
  }

 private:
  std::string name_;
};

// An immutable set of registers, which threads may share. Copies and extensions
// share the values, and all but about log(size) of the entries.
class Registers {
 public:
  // These with one more, or with a new value for one that they have.
  [[nodiscard]] Registers With(const Register& name, Value value) const;
  [[nodiscard]] Registers With(const Register& name, Tensor tensor) const {
    return With(name, Value(std::move(tensor)));
  }

  size_t size() const;
  bool Contains(const Register& name) const { return Find(name) != nullptr; }

  // The errors name the register. A tensor lives while some Registers hold it.
  absl::StatusOr<Value> Get(const Register& name) const;
  absl::StatusOr<const Tensor*> GetTensor(const Register& name) const;

 private:
  struct Node;

  const Value* Find(const Register& name) const;

  std::shared_ptr<const Node> root_;
};

}  // namespace pluck

#endif  // PLUCK_EVAL_REGISTERS_H_
