#include "winze/format/tree_parts.h"

#include "winze/base/limits.h"

// A list for each field of the nodes. Those that only splits have hold one item for each split, in the nodes' order.
namespace winze {
namespace {

enum class Nodes { all, splits };

template <class Saved, class Field>
void write_field(JsonWriter& out, const char* key, const Tree& tree, Field Node::*field, Nodes which) {
  std::vector<Saved> values;
  values.reserve(tree.nodes.size());
  for (const Node& node : tree.nodes) {
    if (which == Nodes::all || !node.is_leaf()) values.push_back(node.*field);
  }
  out.field(key, values);
}

template <class Field>
void read_field(const JsonValue& json, const char* key, Tree& tree, Field Node::*field, Nodes which) {
  const auto values = [&] {
    if constexpr (std::is_same_v<Field, double>) {
      return json[key].numbers();
    } else {
      return json[key].integers();
    }
  }();
  std::size_t next = 0;
  for (Node& node : tree.nodes) {
    if (which == Nodes::splits && node.is_leaf()) continue;
    if (next < values.size()) node.*field = static_cast<Field>(values[next]);
    ++next;
  }
  require(next == values.size(), "a tree needs {} values of \"{}\"; it has {}", next, key, values.size());
}

}  // namespace

void write_tree(JsonWriter& out, const Tree& tree) {
  out.object([&] {
    write_field<std::int32_t>(out, "column", tree, &Node::column, Nodes::all);
    write_field<std::int32_t>(out, "left", tree, &Node::left, Nodes::splits);
    write_field<std::int32_t>(out, "right", tree, &Node::right, Nodes::splits);
    write_field<double>(out, "threshold", tree, &Node::threshold, Nodes::splits);
    write_field<std::int32_t>(out, "missing_left", tree, &Node::missing_left, Nodes::splits);
    if (!tree.level_sets.empty()) {
      write_field<std::int32_t>(out, "level_set", tree, &Node::level_set, Nodes::splits);
      out.key("level_sets").array([&] {
        for (const auto& levels : tree.level_sets) out.value(levels);
      });
    }
    write_field<double>(out, "gain", tree, &Node::gain, Nodes::splits);
    write_field<double>(out, "cover", tree, &Node::cover, Nodes::all);
    write_field<double>(out, "impurity", tree, &Node::impurity, Nodes::all);
    out.field("first_score", tree.first_score);
    out.field("width", tree.width);
    out.field("values", tree.values);
  });
}

Tree read_tree(const JsonValue& json) {
  Tree tree;
  const std::vector<std::int32_t> columns = json["column"].integers();
  tree.nodes.reserve(columns.size());
  for (const std::int32_t column : columns) {
    require(column >= -1, "a tree splits on column {}", column);
    tree.nodes.push_back({column});
  }
  read_field(json, "left", tree, &Node::left, Nodes::splits);
  read_field(json, "right", tree, &Node::right, Nodes::splits);
  read_field(json, "threshold", tree, &Node::threshold, Nodes::splits);
  read_field(json, "missing_left", tree, &Node::missing_left, Nodes::splits);
  if (const auto level_sets = json.find("level_sets")) {
    read_field(json, "level_set", tree, &Node::level_set, Nodes::splits);
    for (const JsonValue& levels : level_sets->items()) tree.level_sets.push_back(levels.indices());
  }
  read_field(json, "gain", tree, &Node::gain, Nodes::splits);
  read_field(json, "cover", tree, &Node::cover, Nodes::all);
  read_field(json, "impurity", tree, &Node::impurity, Nodes::all);
  tree.first_score = json["first_score"].index(limits::classes);
  tree.width = json["width"].integer(1, limits::classes);
  tree.values = json["values"].finite_numbers();
  return tree;
}

}  // namespace winze
