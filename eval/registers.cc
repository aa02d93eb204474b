#include "pluck/eval/registers.h"

#include <functional>

#include "pluck/base/status.h"

namespace pluck {

// A search tree that branches on the bits of a name's hash, which keeps it
// shallow with no balancing. A change copies the path to one node.
struct Registers::Node {
  static size_t Hash(const Register& name) {
    return std::hash<std::string>()(name.name());
  }

  static std::shared_ptr<const Node> With(const Node* old, const Register& name,
                                          size_t hash, Value value) {
    if (old == nullptr)
      return std::make_shared<Node>(Node{name, std::move(value), 1, {}});
    auto node = std::make_shared<Node>(*old);
    if (node->name == name) {
      node->value = std::move(value);
      return node;
    }
    auto& child = node->children[hash % 2];
    node->size -= child ? child->size : 0;
    child = With(child.get(), name, hash / 2, std::move(value));
    node->size += child->size;
    return node;
  }

  Register name;
  Value value;
  size_t size;
  std::shared_ptr<const Node> children[2];
};

Registers Registers::With(const Register& name, Value value) const {
  Registers result;
  result.root_ =
      Node::With(root_.get(), name, Node::Hash(name), std::move(value));
  return result;
}

size_t Registers::size() const { return root_ ? root_->size : 0; }

const Value* Registers::Find(const Register& name) const {
  size_t hash = Node::Hash(name);
  for (const Node* node = root_.get(); node != nullptr; hash /= 2) {
    if (node->name == name) return &node->value;
    node = node->children[hash % 2].get();
  }
  return nullptr;
}

absl::StatusOr<Value> Registers::Get(const Register& name) const {
  if (const Value* value = Find(name)) return *value;
  return internal::Invalid("register '", name.name(), "' is not set");
}

absl::StatusOr<const Tensor*> Registers::GetTensor(const Register& name) const {
  PLUCK_ASSIGN_OR_RETURN(const Value value, Get(name));
  if (const auto* tensor = value.Get<Tensor>()) return tensor;
  return internal::Invalid("register '", name.name(), "' holds ",
                           DataType::ToString(value.type()), ", not a tensor");
}

}  // namespace pluck
