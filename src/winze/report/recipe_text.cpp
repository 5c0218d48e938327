#include "winze/report/recipe_text.h"

#include <algorithm>

#include "winze/base/text.h"
#include "winze/format/recipe_file.h"
#include "winze/formula/text.h"
#include "winze/report/plain_text.h"

namespace winze {
namespace {

std::string heading(const Recipe& recipe, std::optional<double> seconds) {
  const TargetSpec& target = recipe.target;
  return fmt::format("{}, {}; target \"{}\" ({}). {}{}.\n", counted(recipe.rows, "row"),
                     counted(recipe.schema.size(), "column"), printable(target.name),
                     target.is_classification() ? counted(target.classes.size(), "class") : "regression",
                     counted(recipe.candidates, "candidate"), seconds ? fmt::format(" in {:.1f} s", *seconds) : "");
}

// The gain comes first, since a formula may be long.
std::string feature_lines(const Recipe& recipe) {
  std::string text = "  #    gain  feature\n";
  for (std::size_t i = 0; i < recipe.features.size(); ++i) {
    const Feature& feature = recipe.features[i];
    text += fmt::format("{:3}  {:5.1f}%  {}\n", i + 1, 100 * feature.gain,
                        printable(to_label(feature.formula, recipe.schema)));
    if (feature.evidence)
      text += fmt::format("{:13}added by hand; on unseen rows: {}\n", "", evidence_text(*feature.evidence));
  }
  return text;
}

std::string finding(const Recipe& recipe) {
  if (!recipe.features.empty()) {
    return feature_lines(recipe) +
           (recipe.evidence ? fmt::format("On unseen rows: {}.\n", evidence_text(*recipe.evidence)) : "");
  }
  std::string text = "Result: no feature helps, so the recipe is empty.\n";
  if (!recipe.evidence) return text;
  text += fmt::format("The best set tried, on unseen rows: {}.\n", evidence_text(*recipe.evidence));
  const bool is_unproven = recipe.evidence->gain > 0 && recipe.evidence->low <= 0;
  return is_unproven ? text + "The interval includes 0, so that gain may be luck.\n" : text;
}

std::string dependency_lines(const Recipe& recipe) {
  constexpr std::size_t most_shown = 8;
  if (recipe.dependencies.empty()) return "";
  std::string text = "Dependencies among the columns:\n";
  const char* differs = recipe.target.is_classification() ? "; differs between classes" : "; varies with the target";
  for (std::size_t i = 0; i < std::min(most_shown, recipe.dependencies.size()); ++i) {
    const Dependency& dependency = recipe.dependencies[i];
    text += fmt::format("  {} = {}  (R^2 {:.4f}{})\n", printable(to_text(dependency.left, recipe.schema)),
                        printable(to_text(dependency.right, recipe.schema)), dependency.fit,
                        dependency.differs_by_target ? differs : "");
  }
  if (recipe.dependencies.size() > most_shown)
    text += fmt::format("  and {} more; see --json\n", recipe.dependencies.size() - most_shown);
  return text;
}

std::vector<std::string> names_in(const Formula& formula, const Schema& schema) {
  std::vector<std::string> names;
  for (const std::size_t column : columns_of(formula)) names.push_back(schema[column].name);
  return names;
}

}  // namespace

std::string evidence_text(const Evidence& evidence) {
  const double sign = evidence.gain < 0 ? -100 : 100;
  const double one_end = sign * evidence.low;
  const double other_end = sign * evidence.high;
  return fmt::format("{} {:.4g} -> {:.4g} ({:.1f}% {}, 95% interval {:.1f} to {:.1f})", evidence.loss,
                     evidence.loss_before, evidence.loss_after, sign * evidence.gain,
                     evidence.gain < 0 ? "higher" : "lower", std::min(one_end, other_end),
                     std::max(one_end, other_end));
}

std::string recipe_text(const Recipe& recipe, std::optional<double> seconds) {
  std::string text = heading(recipe, seconds) + finding(recipe) + dependency_lines(recipe);
  for (const std::string& leak : recipe.leaks) text += fmt::format("Warning: {}\n", printable(leak));
  for (const std::string& note : recipe.notes) text += fmt::format("Note: {}\n", printable(note));
  return text;
}

std::string recipe_summary_json(const Recipe& recipe) {
  JsonWriter out;
  out.object([&] {
    out.field("rows", recipe.rows);
    out.field("columns", recipe.schema.size());
    out.field("target", recipe.target.name);
    out.field("task", task_name(recipe.target.task));
    out.field("for_model", recipe.for_linear ? "linear" : "trees");
    out.field("candidates", recipe.candidates);
    out.key("features").array([&] {
      for (const Feature& feature : recipe.features) {
        out.object([&] {
          out.field("name", feature.name);
          out.field("formula", to_text(feature.formula, recipe.schema));
          out.field("columns", names_in(feature.formula, recipe.schema));
          out.field("family", feature.family);
          out.field("gain", feature.gain);
          write_evidence(out.key("evidence"), feature.evidence);
        });
      }
    });
    write_evidence(out.key("evidence"), recipe.evidence);
    out.key("dependencies").array([&] {
      for (const Dependency& dependency : recipe.dependencies) {
        out.object([&] {
          out.field("left", to_text(dependency.left, recipe.schema));
          out.field("right", to_text(dependency.right, recipe.schema));
          out.field("columns", names_in(dependency.left - dependency.right, recipe.schema));
          out.field("fit", dependency.fit);
          out.field("differs_by_target", dependency.differs_by_target);
        });
      }
    });
    out.field("leaks", recipe.leaks);
    out.field("notes", recipe.notes);
  });
  return std::move(out).text();
}

}  // namespace winze
