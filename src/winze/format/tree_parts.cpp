#include "winze/format/tree_parts.h"

#include "winze/base/limits.h"

// A list for each field of the nodes. Those that only splits have hold one item for each split, in the nodes' order.
namespace winze {
namespace {

Rows splits_of(const Tree& tree) {
  Rows splits(tree.nodes.size());
  std::size_t count = 0;
  for (std::size_t node = 0; node < splits.size(); ++node) {
    splits[count] = node;
    count += tree.nodes[node].is_leaf() ? 0 : 1;
  }
  splits.resize(count);
  return splits;
}

template <class Field>
void write_field(JsonWriter& out, const char* key, const Tree& tree, Field Node::*field, const Rows& nodes) {
  std::vector<std::conditional_t<std::is_same_v<Field, double>, double, std::int32_t>> values(nodes.size());
  for (std::size_t i = 0; i < nodes.size(); ++i) values[i] = tree.nodes[nodes[i]].*field;
  out.key(key).long_list(values);
}

template <class Field>
void read_field(const JsonValue& json, const char* key, Tree& tree, Field Node::*field, const Rows& nodes) {
  const auto values = [&] {
    if constexpr (std::is_same_v<Field, double>) {
      return json[key].numbers();
    } else {
      return json[key].integers();
    }
  }();
  require(nodes.size() == values.size(), "a tree needs {} values of \"{}\"; it has {}", nodes.size(), key,
          values.size());
  for (std::size_t i = 0; i < nodes.size(); ++i) tree.nodes[nodes[i]].*field = static_cast<Field>(values[i]);
}

}  // namespace

void write_tree(JsonWriter& out, const Tree& tree) {
  const Rows all = all_rows(tree.nodes.size());
  const Rows splits = splits_of(tree);
  out.object([&] {
    write_field(out, "column", tree, &Node::column, all);
    write_field(out, "left", tree, &Node::left, splits);
    write_field(out, "right", tree, &Node::right, splits);
    write_field(out, "threshold", tree, &Node::threshold, splits);
    write_field(out, "missing_left", tree, &Node::missing_left, splits);
    if (!tree.level_sets.empty()) {
      write_field(out, "level_set", tree, &Node::level_set, splits);
      out.key("level_sets").array([&] {
        for (const auto& levels : tree.level_sets) out.value(levels);
      });
    }
    write_field(out, "gain", tree, &Node::gain, splits);
    write_field(out, "cover", tree, &Node::cover, all);
    write_field(out, "impurity", tree, &Node::impurity, all);
    out.field("first_score", tree.first_score);
    out.field("width", tree.width);
    out.key("values").long_list(tree.values);
  });
}

Tree read_tree(const JsonValue& json) {
  Tree tree;
  const std::vector<std::int32_t> columns = json["column"].integers();
  tree.nodes.resize(columns.size());
  for (std::size_t node = 0; node < columns.size(); ++node) {
    require(columns[node] >= -1, "a tree splits on column {}", columns[node]);
    tree.nodes[node].column = columns[node];
  }
  const Rows all = all_rows(columns.size());
  const Rows splits = splits_of(tree);
  read_field(json, "left", tree, &Node::left, splits);
  read_field(json, "right", tree, &Node::right, splits);
  read_field(json, "threshold", tree, &Node::threshold, splits);
  read_field(json, "missing_left", tree, &Node::missing_left, splits);
  if (const auto level_sets = json.find("level_sets")) {
    read_field(json, "level_set", tree, &Node::level_set, splits);
    for (const JsonValue& levels : level_sets->items()) tree.level_sets.push_back(levels.indices());
  }
  read_field(json, "gain", tree, &Node::gain, splits);
  read_field(json, "cover", tree, &Node::cover, all);
  read_field(json, "impurity", tree, &Node::impurity, all);
  tree.first_score = json["first_score"].index(limits::classes);
  tree.width = json["width"].integer(1, limits::classes);
  tree.values = json["values"].finite_numbers();
  return tree;
}

}  // namespace winze
