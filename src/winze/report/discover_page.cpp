#include "winze/report/discover_page.h"

#include <algorithm>

#include "winze/base/sort.h"
#include "winze/base/text.h"
#include "winze/data/folds.h"
#include "winze/formula/evaluate.h"
#include "winze/formula/text.h"
#include "winze/report/charts.h"
#include "winze/report/page.h"
#include "winze/report/plain_text.h"

namespace winze {
namespace {

constexpr std::size_t drawn_rows = 3000;
constexpr std::size_t drawn_features = 4;
constexpr std::size_t drawn_parents = 4;

Html finding(const Recipe& recipe) {
  const Html target = name_of(recipe.target.name);
  if (recipe.features.empty()) {
    return markup("No new feature helped to predict {} on unseen rows, so none was kept.", target);
  }
  const Html best = name_of(to_label(recipe.features[0].formula, recipe.schema));
  const bool is_alone = recipe.features.size() == 1;
  const Html features =
      is_alone ? best : markup("{} new features, led by {},", with_commas(recipe.features.size()), best);
  if (!recipe.evidence) return markup("{} {} not been judged on unseen rows.", features, is_alone ? "has" : "have");
  const Evidence& evidence = *recipe.evidence;
  return markup("{} {}{} the {} of predicting {} by {} on unseen rows.", features,
                evidence.gain < 0 ? "raise" : "lower", is_alone ? "s" : "", evidence.loss, target,
                percent(std::abs(evidence.gain)));
}

Html evidence_part(const Recipe& recipe) {
  if (!recipe.evidence) return {};
  const Evidence& evidence = *recipe.evidence;
  const Figure numbers[] = {
      {percent(evidence.gain), recipe.features.empty() ? "gain of the best set tried" : "gain on unseen rows"},
      {fmt::format("{:.1f} to {}", 100 * evidence.low, percent(evidence.high)), "95% interval of the gain"},
      {fmt::format("{} → {}", short_number(evidence.loss_before), short_number(evidence.loss_after)), evidence.loss},
      {with_commas(evidence.rows), evidence.method == "holdout" ? "rows held out" : "rows, judged in folds"}};
  return figures(numbers) +
         footnote(fmt::format("The loss is that of {}, without and with the features, on rows that took no part in "
                              "finding them.{}",
                              evidence.model == "linear" ? "a linear model" : "boosted " + evidence.model,
                              evidence.low <= 0 ? " The interval holds zero, so the gain may be chance." : ""));
}

Html panel(const std::string& name, const BinnedDensity& density, bool is_formula) {
  const std::string overlap = fmt::format("{:.0f}% overlap", 100 * density.overlap);
  return markup(R"(<figure class="{}"><figcaption>{}<small>{}{}</small></figcaption>{}</figure>)",
                is_formula ? "result" : "parent", name_of(name), overlap, density.logarithmic ? ", log scale" : "",
                density_chart(density, name + ": " + overlap));
}

Html why_it_works(const Recipe& recipe, const Feature& feature, const Table& needed, const TargetGroups& groups) {
  const std::vector<std::size_t> parents = columns_of(feature.formula);
  const auto parent = [&](std::size_t i) { return needed[needed.index_of(recipe.schema[parents[i]].name)]; };
  std::vector<BinnedDensity> densities;
  std::vector<double> separations;
  std::vector<Column> columns;
  std::vector<Formula> renumbered(recipe.schema.size());
  for (std::size_t i = 0; i < parents.size(); ++i) {
    columns.push_back(parent(i));
    densities.push_back(density_of(columns[i], groups));
    separations.push_back(1 - densities[i].overlap);
    renumbered[parents[i]] = column_formula(i);
  }
  if (parents.empty()) return {};
  std::vector<std::size_t> shown = highest_first(separations);
  const double least_overlap = densities[shown[0]].overlap;
  shown.resize(std::min(shown.size(), drawn_parents));
  std::sort(shown.begin(), shown.end());
  Html panels;
  for (const std::size_t i : shown) panels += panel(columns[i].name(), densities[i], false);

  const std::string label = to_label(feature.formula, recipe.schema);
  const Column values({label}, evaluate(substitute(unguarded(feature.formula), renumbered), Table(columns)));
  const BinnedDensity result = density_of(values, groups);
  const char* who = recipe.target.is_classification() ? "The classes" : "Low, middle and high targets";
  const std::string story =
      result.overlap < least_overlap - 0.02
          ? fmt::format("{} overlap by {:.0f}%{}, and by {:.0f}% on the formula.", who, 100 * least_overlap,
                        parents.size() > 1 ? " or more on each column" : " on the column", 100 * result.overlap)
          : fmt::format(
                "{} are no further apart on the formula alone than on its best column: what it adds shows "
                "only beside other columns, or in the shape that the model needs.",
                who);
  return markup(R"(<h3>{}</h3>{}<div class="panels {}">{}{}</div>)", name_of(label), paragraph(story),
                shown.size() > 3 ? "many" : "few", panels, panel(label, result, true));
}

Html pictures(const Recipe& recipe, const Dataset& data, Context& context) {
  if (recipe.features.empty()) return {};
  const Dataset sample =
      data.with_table(conform(data.table, needed_columns(recipe))).take(sample_rows(data.rows(), drawn_rows, 0));
  const TargetGroups groups = group_by_target(sample);
  if (groups.names.size() < 2) return {};
  std::vector<Html> parts(std::min(recipe.features.size(), drawn_features));
  context.for_each(parts.size(),
                   [&](std::size_t i) { parts[i] = why_it_works(recipe, recipe.features[i], sample.table, groups); });
  std::vector<std::string> names;
  for (const std::string& name : groups.names) {
    names.push_back(recipe.target.name + (recipe.target.is_classification() ? " = " : ": ") + name);
  }
  Html all = legend(names);
  for (const Html& part : parts) all += part;
  return all + footnote(fmt::format("Each colour shows how one group's rows are spread, over {} of the training data. "
                                    "At 100% overlap the groups look alike; at 0% they are apart.",
                                    counted(sample.rows(), "row")));
}

Html dependency_table(const Recipe& recipe) {
  std::vector<std::vector<Html>> rows;
  for (const Dependency& dependency : recipe.dependencies) {
    rows.push_back(
        {name_of(to_label(dependency.left, recipe.schema) + " ≈ " + to_label(dependency.right, recipe.schema)),
         percent(dependency.fit), dependency.differs_by_target ? "yes" : "no"});
  }
  const std::string headers[] = {"relation", ">variance explained", ">error varies with the target"};
  return html_table(headers, rows);
}

}  // namespace

Html leak_warnings(std::span<const std::string> leaks) {
  Html warnings;
  for (const std::string& leak : leaks) warnings += warning(markup("<b>Possible leak:</b> {}", leak));
  return warnings;
}

Html feature_chart(const Recipe& recipe) {
  std::vector<Bar> bars;
  for (const Feature& feature : recipe.features) {
    bars.push_back({name_of(to_label(feature.formula, recipe.schema)), percent(feature.gain), feature.gain});
    if (!feature.evidence) continue;
    bars.back().low = feature.evidence->low;
    bars.back().high = feature.evidence->high;
  }
  return bars.empty() ? Html() : bar_chart(bars) + footnote("Bars show each feature's part of the gain.");
}

std::string discover_page(const Recipe& recipe, const Dataset* data, Context& context) {
  Html notes;
  for (const std::string& note : recipe.notes) notes += paragraph(note);
  const char* why = recipe.features.size() == 1 ? "Why it works" : "Why they work";
  return page(fmt::format("Feature discovery on {} and {}; {} scored", counted(recipe.rows, "row"),
                          counted(recipe.schema.size(), "column"), counted(recipe.candidates, "candidate")),
              finding(recipe),
              leak_warnings(recipe.leaks) + evidence_part(recipe) +
                  section("Features", recipe.features.size() > 1 ? feature_chart(recipe) : Html()) +
                  section(why, data != nullptr ? pictures(recipe, *data, context) : Html()) +
                  section("Dependencies between columns", dependency_table(recipe)) + section("Notes", notes));
}

}  // namespace winze
