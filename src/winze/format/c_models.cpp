#include "winze/format/c_models.h"

#include "winze/base/text.h"
#include "winze/format/export_parts.h"
#include "winze/model/additive.h"
#include "winze/model/decision_list.h"
#include "winze/model/linear.h"
#include "winze/model/tree_ensemble.h"

namespace winze::c {
namespace {

std::string linked(Link link, std::size_t outputs) {
  if (link == Link::logistic) return "  out[1] = 1 / (1 + exp(-out[0]));\n  out[0] = 1 - out[1];\n";
  return link == Link::softmax ? fmt::format("  softmax(out, {});\n", outputs) : "";
}

// Writes the statements of one model's function.
struct BodyWriter {
  Source& source;
  const std::vector<std::size_t>& columns;
  Context& context;

  static std::string copy(const std::string& table, std::size_t count) {
    return fmt::format("memcpy(out, {}, {} * sizeof *out);", table, count);
  }

  struct Terms {
    std::vector<std::string> items;
    std::vector<double> values;
  };

  void add_term(Terms& terms, const Model& model, std::size_t column, double constant, const Matrix& values) const {
    terms.items.push_back(fmt::format("{{{}, {:d}, {}, {}}}", columns[column], model.schema()[column].is_category(),
                                      terms.values.size(), number_literal(constant)));
    terms.values.insert(terms.values.end(), values.values.begin(), values.values.end());
  }

  // Sets `out` to `base` plus what `helper` adds for each term, held finite as `additive_scores` holds it.
  std::string sum(std::string_view helper, const Terms& terms, const std::vector<double>& base) const {
    const std::array tables{source.numbers(base), source.array("struct term", terms.items, "{0}"),
                            source.numbers(terms.values)};
    return fmt::format(
        "  {0}\n  {1}(x, {2}, {3}, {4}, {5}, out);\n"
        "  for (int k = 0; k < {5}; ++k) out[k] = isnan(out[k]) ? {6}[k] : fmin(fmax(out[k], -{7}), {7});\n",
        copy(tables[0], base.size()), helper, tables[1], terms.items.size(), tables[2], base.size(), tables[0],
        number_literal(largest_score));
  }

  std::string operator()(const TreeEnsemble& model) const {
    std::vector<std::string> trees;
    std::vector<std::string> nodes;
    std::vector<double> levels;
    std::vector<double> values;
    for (const Tree& tree : model.trees()) {
      context.check();
      const std::size_t root = nodes.size();
      trees.push_back(fmt::format("{{{}, {}, {}}}", root, tree.first_score, tree.width));
      std::vector<std::size_t> set_starts;
      for (const std::vector<std::uint32_t>& set : tree.level_sets) {
        set_starts.push_back(levels.size());
        levels.insert(levels.end(), set.begin(), set.end());
      }
      for (std::size_t index = 0; index < tree.nodes.size(); ++index) {
        const Node& node = tree.nodes[index];
        if (node.is_leaf()) {
          nodes.push_back(fmt::format("{{-1, {}, 0, 0, 0, 0, 0}}", values.size()));
          values.insert(values.end(), tree.values_at(index).begin(), tree.values_at(index).end());
          continue;
        }
        const std::string test = node.level_set < 0 ? "-1, 0, " + number_literal(node.threshold)
                                                    : fmt::format("{}, {}, 0", set_starts[node.level_set],
                                                                  tree.level_sets[node.level_set].size());
        nodes.push_back(fmt::format("{{{}, {}, {}, {:d}, {}}}", columns[node.column], root + node.left,
                                    root + node.right, node.missing_left, test));
      }
    }
    const std::array tables{source.numbers(model.base()), source.array("struct tree", trees, "{0}"),
                            source.array("struct node", nodes, "{0}"), source.numbers(levels), source.numbers(values)};
    return fmt::format("  {}\n  add_leaves(x, {}, {}, {}, {}, {}, out);\n{}", copy(tables[0], model.base().size()),
                       tables[1], trees.size(), tables[2], tables[3], tables[4],
                       linked(model.link(), model.target().outputs()));
  }

  std::string holds(const Condition& condition) const {
    const std::string value = fmt::format("x[{}]", columns[condition.column]);
    const Comparison comparison = condition.comparison;
    std::string known = comparison == Comparison::any ? fmt::format("!isnan({})", value) : "0";
    if (comparison == Comparison::among) {
      const std::vector<double> levels(condition.levels.begin(), condition.levels.end());
      known = fmt::format("find_key(&{}, 1, {}, {}) >= 0", value, source.numbers(levels), levels.size());
    } else if (comparison == Comparison::at_most || comparison == Comparison::above) {
      known = fmt::format("{} {} {}", value,
                          comparison == Comparison::above ? ">" : "<=", number_literal(condition.threshold));
    }
    return condition.or_missing ? fmt::format("({} || isnan({}))", known, value) : known;
  }

  std::string operator()(const DecisionList& model) const {
    std::string body;
    for (const Rule& rule : model.rules()) {
      std::vector<std::string> conditions;
      for (const Condition& condition : rule.conditions) conditions.push_back(holds(condition));
      const std::string result = copy(source.numbers(rule.probabilities), rule.probabilities.size());
      body += conditions.empty()
                  ? fmt::format("  {}\n", result)
                  : fmt::format("  if ({}) {{\n    {}\n    return;\n  }}\n", join(conditions, " && "), result);
    }
    return body;
  }

  std::string operator()(const LinearModel& model) const {
    Terms terms;
    for (std::size_t j = 0; j < columns.size(); ++j) {
      add_term(terms, model, j, model.terms()[j].fill, model.terms()[j].weights);
    }
    return sum("add_linear_terms", terms, model.intercepts()) + linked(model.link(), model.target().outputs());
  }

  std::string operator()(const PrototypeModel& model) const {
    const std::size_t classes = model.target().outputs();
    Terms terms;
    for (std::size_t j = 0; j < columns.size(); ++j) {
      const PrototypeTerm& term = model.terms()[j];
      if (term.factor() == 0) continue;
      add_term(terms, model, j, term.factor(), model.schema()[j].is_category() ? level_distances(term) : term.centres);
    }
    return sum("add_distances", terms, std::vector<double>(classes)) +
           fmt::format(
               "  double nearest = out[0];\n"
               "  for (int k = 0; k < {0}; ++k) nearest = fmin(nearest, out[k]);\n"
               "  for (int k = 0; k < {0}; ++k) out[k] = fmax({1} * (nearest - out[k]), -1000);\n",
               classes, number_literal(model.sharpness())) +
           linked(Link::softmax, classes);
  }

  std::string operator()(const Committee& model) const {
    const std::size_t outputs = model.target().outputs();
    std::string body = fmt::format("  double own[{0}];\n  for (int k = 0; k < {0}; ++k) out[k] = 0;\n", outputs);
    for (const Member& member : model.members()) {
      const std::string weight = number_literal(member.weight);
      body += fmt::format("  {}(x, own);\n",
                          define_model(source, *member.model, member_columns(model, member, columns), context));
      body += model.counts_votes() ? fmt::format("  out[likeliest(own, {})] += {};\n", outputs, weight)
                                   : fmt::format("  add_scaled({}, own, {}, out);\n", weight, outputs);
    }
    return body;
  }
};

template <class Kind, class... Others>
std::string body_of(const Model& model, const BodyWriter& write) {
  if (const auto* known = dynamic_cast<const Kind*>(&model)) return write(*known);
  if constexpr (sizeof...(Others) > 0) return body_of<Others...>(model, write);
  fail("a model of this kind cannot be exported");
}

}  // namespace

std::string define_model(Source& source, const Model& model, const std::vector<std::size_t>& columns,
                         Context& context) {
  const std::string body =
      body_of<TreeEnsemble, DecisionList, LinearModel, PrototypeModel, Committee>(model, {source, columns, context});
  std::string name = source.new_name("model");
  source.define(fmt::format("static void {}(const double *x, double *out) {{\n  (void)x;\n{}}}\n", name, body));
  return name;
}

}  // namespace winze::c
