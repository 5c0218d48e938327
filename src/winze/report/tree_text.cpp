#include "winze/report/tree_text.h"

#include "winze/base/text.h"
#include "winze/format/json_writer.h"
#include "winze/metrics/metric.h"
#include "winze/report/condition_text.h"
#include "winze/report/plain_text.h"

namespace winze {
namespace {

std::string rows_text(double cover) { return rounded_text(cover) + (cover == 1 ? " row" : " rows"); }

// Calls `visit(node, depth, is_else, is_end)` in reading order. A loop, since a tree may be very deep.
template <class Visit>
void walk(const Tree& tree, std::optional<int> max_depth, const Visit& visit) {
  struct Step {
    std::int32_t node;
    int depth;
    bool is_else;
  };
  std::vector<Step> steps{{0, 0, false}};
  while (!steps.empty()) {
    const Step step = steps.back();
    steps.pop_back();
    const Node& node = tree.nodes[step.node];
    const bool is_end = node.is_leaf() || step.depth == max_depth;
    visit(step.node, step.depth, step.is_else, is_end);
    if (is_end) continue;
    steps.push_back({node.missing_left ? node.left : node.right, step.depth + 1, true});
    steps.push_back({node.missing_left ? node.right : node.left, step.depth + 1, false});
  }
}

std::string indent(int depth) {
  constexpr int deepest = 200;
  return std::string(2 * std::min(depth, deepest), ' ') + (depth > deepest ? fmt::format("[depth {}] ", depth) : "");
}

std::string dot_node(std::size_t id, std::string_view text, bool is_end) {
  std::string label;
  for (const char letter : text) {
    if (letter == '"' || letter == '\\') label += '\\';
    label += letter == '&' ? "&amp;" : std::string(1, letter);
  }
  return fmt::format("  {} [label=\"{}\"{}];\n", id, label, is_end ? ", style=rounded" : "");
}

std::string dot_edges(std::size_t from, std::size_t passed, std::size_t failed) {
  return fmt::format("  {0} -> {1} [label=yes];\n  {0} -> {2} [label=no];\n", from, passed, failed);
}

std::string dot_graph(const std::string& body) { return "digraph model {\n  node [shape=box];\n" + body + "}\n"; }

}  // namespace

Fork fork_at(const TreeEnsemble& model, const Tree& tree, const Node& node, std::span<const std::string> labels) {
  const bool left = !node.missing_left;
  const ColumnSpec& column = model.schema()[node.column];
  return {condition_text(branch_condition(tree, node, column, left), column, labels[node.column]),
          left ? node.left : node.right, left ? node.right : node.left};
}

std::string node_text(const TreeEnsemble& model, const Tree& tree, std::size_t node) {
  const TargetSpec& target = model.target();
  const std::size_t top = predicted_class(tree.values_at(node));
  const std::size_t score = tree.first_score + top;
  const double value = tree.values_at(node)[top];
  const std::string rows = rows_text(tree.nodes[node].cover);
  const bool alone = model.kind() == EnsembleKind::tree;
  if (!target.is_classification()) {
    return fmt::format("{}{}  ({})", alone ? "" : "add ", rounded_text(value + (alone ? model.base()[0] : 0)), rows);
  }
  const std::string label = printable(target.classes.at(model.link() == Link::logistic ? 1 : score));
  return alone ? fmt::format("{}  ({} of {})", label, percent(value), rows)
               : fmt::format("add {} to {}  ({})", rounded_text(value), label, rows);
}

std::string tree_text(const TreeEnsemble& model, std::size_t tree, std::span<const std::string> labels,
                      std::optional<int> max_depth) {
  const Tree& shown = model.trees().at(tree);
  std::string text;
  walk(shown, max_depth, [&](std::size_t node, int depth, bool is_else, bool is_end) {
    if (is_else) text += indent(depth - 1) + "else:\n";
    text += indent(depth);
    text += is_end ? node_text(model, shown, node) + (shown.nodes[node].is_leaf() ? "\n" : " ...\n")
                   : fmt::format("if {}:\n", fork_at(model, shown, shown.nodes[node], labels).test);
  });
  return text;
}

std::string tree_graphviz(const TreeEnsemble& model, std::size_t tree, std::span<const std::string> labels,
                          std::optional<int> max_depth) {
  const Tree& shown = model.trees().at(tree);
  std::string body;
  walk(shown, max_depth, [&](std::size_t node, int /*depth*/, bool /*is_else*/, bool is_end) {
    if (is_end) {
      body += dot_node(node, node_text(model, shown, node), true);
    } else {
      const Fork fork = fork_at(model, shown, shown.nodes[node], labels);
      body += dot_node(node, fork.test, false) + dot_edges(node, fork.passed, fork.failed);
    }
  });
  return dot_graph(body);
}

std::string list_graphviz(const DecisionList& model, std::span<const std::string> labels) {
  std::string body;
  std::size_t id = 0;
  for (const Rule& rule : model.rules()) {
    if (!rule.conditions.empty()) {
      body += dot_node(id, rule_text(rule, model.schema(), labels), false) + dot_edges(id, id + 1, id + 2);
      ++id;
    }
    const std::string label = printable(model.target().classes[predicted_class(rule.probabilities)]);
    body += dot_node(id++, fmt::format("{}  ({} of {})", label, percent(rule.precision), rows_text(rule.cover)), true);
  }
  return dot_graph(body);
}

std::string pruning_path_text(const PruningPath& path) {
  std::vector<std::vector<std::string>> rows{{"ccp_alpha", "leaves", "impurity"}};
  for (std::size_t step = 0; step < path.leaves.size(); ++step) {
    rows.push_back(
        {rounded_text(path.ccp_alphas[step]), with_commas(path.leaves[step]), rounded_text(path.impurities[step])});
  }
  return aligned_text(rows, ">>>");
}

std::string pruning_path_json(const PruningPath& path) {
  JsonWriter out;
  out.object([&] {
    out.field("ccp_alphas", path.ccp_alphas);
    out.field("leaves", Rows(path.leaves.begin(), path.leaves.end()));
    out.field("impurities", path.impurities);
  });
  return std::move(out).text();
}

}  // namespace winze
