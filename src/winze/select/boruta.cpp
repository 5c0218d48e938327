#include "winze/select/boruta.h"

#include <algorithm>

#include "winze/base/distributions.h"
#include "winze/base/random.h"
#include "winze/base/sort.h"
#include "winze/data/units.h"
#include "winze/explain/importance.h"
#include "winze/explain/impurity.h"
#include "winze/learn/forest.h"

namespace winze {
namespace {

// The chance of at least `heads` in `tosses` of a fair coin.
double coin_tail(double heads, double tosses) {
  if (heads <= 0) return 1;
  const double tails = tosses - heads + 1;
  return f_tail(heads / tails, 2 * tails, 2 * heads);
}

// The rows of each unit; empty where every row stands alone.
std::vector<Rows> rows_by_unit(const Dataset& data) {
  const Units units = inseparable_units(data);
  const std::size_t count = count_units(units);
  std::vector<Rows> members(count < data.rows() && count > 1 ? count : 0);
  for (Row row = 0; !members.empty() && row < data.rows(); ++row) members[units[row]].push_back(row);
  return members;
}

// For each row, the row whose value its shadow takes. A unit takes all of its values from one other, so that a shadow
// tells the units apart as well as its column does.
Rows shuffled_rows(std::size_t count, const std::vector<Rows>& units, Random random) {
  Rows donors = all_rows(units.empty() ? count : units.size());
  random.shuffle(donors);
  if (units.empty()) return donors;
  Rows rows(count);
  for (std::size_t unit = 0; unit < units.size(); ++unit) {
    Rows given = units[donors[unit]];
    random.shuffle(given);
    for (std::size_t i = 0; i < units[unit].size(); ++i) rows[units[unit][i]] = given[i % given.size()];
  }
  return rows;
}

// The importance of each of `columns`, over that of the best shuffled copy.
std::vector<double> importance_over_shadows(const Dataset& data, const std::vector<Rows>& units,
                                            std::span<const std::size_t> columns, Random& random, Context& context) {
  constexpr std::size_t fewest_shadows = 5;
  constexpr int depth = 5;
  const std::uint64_t seed = random.bits();
  std::vector<Column> shadows(std::max(columns.size(), fewest_shadows), data.table[0]);
  context.for_each(shadows.size(), [&](std::size_t i) {
    const Rows rows = shuffled_rows(data.rows(), units, Random(seed, "shadow", i));
    shadows[i] = data.table[columns[i % columns.size()]].take(rows);
  });
  const Table table = data.table.select(columns).beside(Table(std::move(shadows)));
  ForestOptions options;
  options.seed = seed;
  options.max_depth = depth;
  options.max_features = std::string("sqrt");
  // Enough for each column to be tried at about 300 splits.
  options.n_estimators = static_cast<int>(std::clamp(10 * std::sqrt(static_cast<double>(table.width())), 40.0, 1000.0));
  std::vector<double> values = impurity_importance(*fit_forest(data.with_table(table), options, context).model).values;
  const double best_shadow = std::max(*std::max_element(values.begin() + columns.size(), values.end()), 1e-12);
  values.resize(columns.size());
  for (double& value : values) value /= best_shadow;
  return values;
}

}  // namespace

Selection select_by_boruta(const Dataset& data, const SelectOptions& options, Context& context) {
  enum class Verdict { undecided, confirmed, rejected };
  const std::size_t width = data.table.width();
  const double level = options.fdr.value_or(default_fdr);
  const Dataset in_columns = data.with_table(dense(data.table, context));
  const std::vector<Rows> units = rows_by_unit(in_columns);
  std::vector<Verdict> verdicts(width, Verdict::undecided);
  std::vector<double> hits(width);
  std::vector<double> rounds(width);
  std::vector<double> importance(width);
  std::vector<std::size_t> in_play = all_positions(width);
  Random random{options.seed, "boruta"};
  for (int round = 1; round <= options.max_iter && std::count(verdicts.begin(), verdicts.end(), Verdict::undecided) > 0;
       ++round) {
    context.progress("Boruta", round, options.max_iter);
    const std::vector<double> values = importance_over_shadows(in_columns, units, in_play, random, context);
    std::vector<double> p_above;
    std::vector<double> p_below;
    for (std::size_t i = 0; i < in_play.size(); ++i) {
      const std::size_t j = in_play[i];
      hits[j] += values[i] > 1 ? 1 : 0;
      importance[j] += (values[i] - importance[j]) / ++rounds[j];
      p_above.push_back(coin_tail(hits[j], round));
      p_below.push_back(coin_tail(round - hits[j], round));
    }
    // A verdict must survive both the many columns and the many looks.
    const std::vector<double> above = benjamini_hochberg(p_above);
    const std::vector<double> below = benjamini_hochberg(p_below);
    for (std::size_t i = 0; i < in_play.size(); ++i) {
      Verdict& verdict = verdicts[in_play[i]];
      if (verdict != Verdict::undecided) continue;
      if (std::max(above[i], p_above[i] * round) <= level) verdict = Verdict::confirmed;
      if (std::max(below[i], p_below[i] * round) <= level) verdict = Verdict::rejected;
    }
    std::erase_if(in_play, [&](std::size_t j) { return verdicts[j] == Verdict::rejected; });
  }

  for (std::size_t j = 0; j < width; ++j) hits[j] /= rounds[j];
  const auto is_kept = [&](std::size_t j) {
    return verdicts[j] == Verdict::confirmed || (verdicts[j] == Verdict::undecided && hits[j] > 0.5);
  };
  Selection selection{
      {"boruta", "importance over that of the best shuffled copy", {}, importance, highest_first(importance)}};
  std::vector<std::size_t>& order = selection.ranking.order;
  selection.kept = std::vector(order.begin(), std::stable_partition(order.begin(), order.end(), is_kept));
  if (options.k) selection.kept.resize(std::min<std::size_t>(selection.kept.size(), *options.k));
  selection.ranking.details = {{"hit_rate", hits}, {"rounds", rounds}};
  selection.rounds = static_cast<std::size_t>(*std::max_element(rounds.begin(), rounds.end()));
  selection.rule = "those that beat every shuffled copy more often than not";
  return selection;
}

}  // namespace winze
