#include "winze/discover/for_linear.h"

#include <algorithm>
#include <numeric>

#include "winze/base/sort.h"
#include "winze/discover/linear_design.h"
#include "winze/discover/pairs.h"
#include "winze/formula/evaluate.h"
#include "winze/formula/rounding.h"
#include "winze/formula/statistics.h"
#include "winze/learn/loss.h"

namespace winze {
namespace {

constexpr std::size_t most_model_columns = 300;
constexpr std::size_t first_look_rows = 3'072;
constexpr std::size_t second_look_rows = 16'384;
constexpr std::size_t finalists = 100;
constexpr std::size_t bent_per_round = 20;  // formulas whose hinges and curves are tried
constexpr std::size_t largest_formula = 60;

Dataset model_data(const Search& search) {
  const Table columns = search.data.table.select(search.most_important(search.modelled, most_model_columns));
  return search.data.with_table(without_outliers(columns, all_rows(search.data.rows())));
}

void score_against(Search& search, Matrix scores) {
  search.use_scorer({search.data, std::array{constant_scores(search.data), std::move(scores)}});
}

Formula with_guard(Formula formula, double low, double high, double median) {
  const double grain = (high - low) / 500;
  return guarded(std::move(formula), rounded(low, grain), rounded(high, grain), rounded(median, grain));
}

// Hinges and curves of one formula.
void add_shapes(const Search& search, const Candidate& parent, Candidates& shapes) {
  std::vector<double> values(std::min<std::size_t>(search.data.rows(), 2'048));
  evaluate(parent.formula, search.data.table, 0, values);
  const std::vector<double> sorted = sorted_values(values);
  if (sorted.size() < 20) return;
  const auto quantile = [&](double share) {
    return sorted[static_cast<std::size_t>(share * static_cast<double>(sorted.size() - 1))];
  };
  const bool is_column = parent.formula.op == Op::column;
  const auto add = [&](Formula formula) {
    shapes.push_back({std::move(formula), is_column ? "shapes" : parent.family});
  };
  const Formula zero = constant_formula(0);
  double last_knot = sorted.front();
  for (const double share : {0.02, 0.06, 0.15, 0.3, 0.5, 0.7, 0.85, 0.94, 0.98}) {
    const double knot = rounded(
        quantile(share), std::min(quantile(share + 0.01) - quantile(share), quantile(share) - quantile(share - 0.01)));
    if (knot <= last_knot || knot >= sorted.back()) continue;
    last_knot = knot;
    // Beside the column itself, which the model has, both sides of a hinge do the same.
    if (!is_column || share >= 0.5) add(apply(Op::max, shifted(parent.formula, knot), zero));
    if (!is_column || share < 0.5) add(apply(Op::min, shifted(parent.formula, knot), zero));
    if (!is_column && share >= 0.3 && share <= 0.7) add(apply(Op::abs, shifted(parent.formula, knot)));
  }
  if (sorted.front() > 0) add(apply(Op::log, parent.formula));
  if (sorted.front() == 0)
    add(apply(Op::log, shifted(parent.formula, -round_down(*std::upper_bound(sorted.begin(), sorted.end() - 1, 0.0)))));
  if (sorted.front() >= 0) add(apply(Op::sqrt, parent.formula));
  add(apply(Op::power, shifted(parent.formula, rounded(quantile(0.5), (quantile(0.6) - quantile(0.4)) / 4)),
            constant_formula(2)));
}

// Stored target means are parameters fitted to these rows: they flatter a gain here.
double stored_means(const Formula& formula) {
  double count = formula.lookup && formula.lookup->statistic == Statistic::target_mean
                     ? static_cast<double>(formula.lookup->size())
                     : 0;
  for (const Formula& operand : formula.operands) count += stored_means(operand);
  return count;
}

class ForwardSelection {
 public:
  explicit ForwardSelection(Search& search) : search_(search), model_(model_data(search)) {
    for (const Column& column : model_.table.columns())
      add_to_design(column, summarise(column.values(), model_.weights), design_);
    refit();
  }

  // Takes up to `count` of the pool, and returns the rest of the finalists. None taken means that none is worth it.
  Candidates take_best(const Candidates& pool, std::size_t count) {
    Candidates best = thinned(pool);
    LinearGains gains(model_, design_, scores_, second_look_rows, search_.context);
    const std::vector<Summary> summaries = load(gains, best);
    // What the best of so many would gain by chance.
    const double least =
        2 + 2 * std::log(static_cast<double>(pool.size())) + 2 * static_cast<double>(scores_.columns - 1);
    const double loss_per_gain =
        mean_loss_ / static_cast<double>(gains.rows()) / (model_.target.is_classification() ? 2 * mean_loss_ : 1);
    const std::size_t before = features.size();
    for (double first = 0; features.size() < before + count && !best.empty();) {
      const Rows order = by_worth(gains, best);
      const double gain = worth(gains, best, order[0]);
      if (gain < least || gain < 0.08 * first) break;
      first = std::max(first, gain);
      gains.take(order[0]);
      adopt(best[order[0]], summaries[order[0]], gain * loss_per_gain);
    }
    if (features.size() > before) refit();
    return best;
  }

  const Matrix& scores() const { return scores_; }

  std::vector<Feature> features;

 private:
  std::vector<Summary> load(LinearGains& gains, const Candidates& pool) const {
    std::vector<std::vector<float>> columns(pool.size());
    std::vector<Summary> summaries(pool.size());
    search_.context.for_each(pool.size(), [&](std::size_t i) {
      std::vector<double> values(gains.rows());
      evaluate(pool[i].formula, search_.data.table, 0, values);
      summaries[i] = summarise(std::span(values).first(std::min(values.size(), gains.rows() / 4 + 400)), {});
      columns[i] = standardised(values, summaries[i]);
    });
    gains.set_pool(std::move(columns));
    return summaries;
  }

  double worth(const LinearGains& gains, const Candidates& pool, std::size_t i) const {
    const double share = static_cast<double>(gains.rows()) / static_cast<double>(model_.rows());
    const double simplicity = 1 - 0.004 * static_cast<double>(size_of(pool[i].formula));
    return gains.gain(i) * simplicity - 0.5 * share * stored_means(pool[i].formula);
  }

  Rows by_worth(const LinearGains& gains, const Candidates& pool) const {
    std::vector<double> losses;
    for (std::size_t i = 0; i < pool.size(); ++i) losses.push_back(-worth(gains, pool, i));
    return sort_order(losses);
  }

  // The best on a sample: some for what they gain after one another, so that they are not all alike.
  Candidates thinned(const Candidates& pool) {
    if (pool.size() <= finalists) return pool;
    LinearGains gains(model_, design_, scores_, first_look_rows, search_.context);
    load(gains, pool);
    std::vector<bool> kept(pool.size());
    Candidates best;
    constexpr std::size_t steps = 10;
    for (std::size_t step = 1; step <= steps; ++step) {
      const Rows order = by_worth(gains, pool);
      for (std::size_t i = 0; i < order.size() && best.size() < finalists * step / steps; ++i) {
        if (!kept[order[i]]) best.push_back(pool[order[i]]);
        kept[order[i]] = true;
      }
      if (order.empty() || gains.gain(order[0]) <= 0) break;
      gains.take(order[0]);
    }
    return best;
  }

  // Outliers are held back only where that suits the residual better than leaving them be.
  void adopt(const Candidate& candidate, const Summary& summary, double gain) {
    const std::array forms{with_guard(candidate.formula, summary.low, summary.high, summary.median),
                           with_wide_guard(candidate.formula, search_.data)};
    const Derivatives derivatives = row_derivatives(model_, scores_);
    std::array<std::vector<double>, 2> values;
    std::array<double, 2> fits{};
    for (std::size_t form = 0; form < forms.size(); ++form) {
      values[form] = evaluate(forms[form], search_.data.table);
      double squares = 1e-300;
      std::vector<double> products(scores_.columns);
      for (std::size_t row = 0; row < model_.rows(); ++row) {
        const double offset = values[form][row] - summary.mean;
        squares += model_.weight(row) * offset * offset;
        for (std::size_t k = 0; k < products.size(); ++k)
          products[k] += model_.weight(row) * offset * derivatives.gradients(row, k);
      }
      fits[form] = std::inner_product(products.begin(), products.end(), products.begin(), 0.0) / squares;
    }
    const std::size_t form = fits[1] > 1.01 * fits[0] && !model_.target.is_classification() ? 1 : 0;
    features.push_back({"", forms[form], std::string(candidate.family), gain});
    design_.push_back(standardised(values[form], summary));
    model_.table = model_.table.beside(
        Table({Column(ColumnSpec{fmt::format("\x1f{}", features.size())}, std::move(values[form]))}));
  }

  void refit() {
    scores_ = linear_scores(model_, all_rows(model_.rows()), search_.context);
    mean_loss_ = mean_loss(model_, scores_) + 1e-300;
  }

  Search& search_;
  Dataset model_;  // the columns, then the features so far
  std::vector<std::vector<float>> design_;
  Matrix scores_;
  double mean_loss_ = 0;
};

Candidates fitted(const Search& search, Candidates candidates) {
  search.context.for_each(candidates.size(), [&](std::size_t i) {
    candidates[i].formula = fit_statistics(candidates[i].formula, search.data);
  });
  return candidates;
}

// The best of each family against the linear model, and a few against the constant.
Candidates first_pool(const Search& search, const Candidates& candidates) {
  Candidates statistics;
  Candidates pool;
  for (const Candidate& candidate : candidates)
    (uses(candidate.formula, Op::lookup) ? statistics : pool).push_back(candidate);
  if (pool.size() > 600) {
    Candidates best = best_of(pool, 1, 400);
    append(best, best_of(pool, 0, 200));
    pool = std::move(best);
  }
  for (Candidate& statistic : statistics) statistic.parents = {};  // a linear model cannot use a key as a tree does
  append(pool, fitted(search, best_of(statistics, 1, 60)));
  return pool;
}

// Pairs in which one side is a feature so far.
Candidates offspring(Search& search, const std::vector<Feature>& features, const std::vector<Parent>& partners) {
  std::vector<Parent> parents;
  for (const Feature& feature : features) {
    if (2 * size_of(unguarded(feature.formula)) < largest_formula)
      parents.push_back(formula_parent(search, {unguarded(feature.formula)}));
  }
  std::erase_if(parents, [](const Parent& parent) { return parent.summary.deviation == 0; });
  const std::size_t anchors = parents.size();
  parents.insert(parents.end(), partners.begin(), partners.end());
  Candidates pairs = screen_pairs(search, parents, anchors, 150, "deep");
  // Products matter most to a linear model, and bins against its residual can miss them.
  for (std::size_t i = 0; i < std::min<std::size_t>(anchors, 8) && !search.options.operators; ++i) {
    for (std::size_t j = i + 1; j < std::min(parents.size(), anchors + 12); ++j) {
      Formula product = centred(parents[i]) * centred(parents[j]);
      if (treats_dates_sensibly(product, search.data.table)) pairs.push_back({std::move(product), "deep"});
    }
  }
  return pairs;
}

}  // namespace

Formula with_wide_guard(Formula formula, const Dataset& data) {
  const std::vector<double> sorted = sorted_values(evaluate(formula, data.table));
  if (sorted.empty()) return guarded(std::move(formula), 0, 0, 0);
  const double margin = sorted.back() / 4 - sorted.front() / 4;
  constexpr double largest = std::numeric_limits<float>::max();
  return with_guard(std::move(formula), std::clamp(sorted.front() - margin, -largest, largest),
                    std::clamp(sorted.back() + margin, -largest, largest),
                    std::clamp(sorted[sorted.size() / 2], -largest, largest));
}

void use_linear_baseline(Search& search) {
  search.use_scorer({search.data, std::array{constant_scores(search.data)}});
  for (const std::size_t column : search.modelled) search.importance[column] = search.columns[column].scores[0];
  score_against(search, linear_scores(model_data(search), all_rows(search.data.rows()), search.context));
  for (const std::size_t column : search.modelled) search.importance[column] += search.columns[column].scores[1];
}

std::vector<Feature> select_for_linear(Search& search, const Candidates& candidates) {
  const auto wanted = static_cast<std::size_t>(search.options.max_features);
  const std::vector<std::size_t> columns = search.most_important(search.numeric, 60);
  Candidates standing = first_pool(search, candidates);
  std::vector<Parent> partners = column_parents(search, columns);
  // A category can only be multiplied through its target mean.
  for (const Candidate& candidate : candidates) {
    if (candidate.family != "target_means" || !search.data.table[columns_of(candidate.formula)[0]].is_category())
      continue;
    Parent parent = formula_parent(search, {fit_statistics(candidate.formula, search.data)});
    if (parent.summary.deviation > 0 && candidate.scores[0] > 50)
      partners.insert(partners.begin() + std::min<std::size_t>(4, partners.size()), std::move(parent));
  }
  for (const std::size_t column : search.options.wants("shapes") ? columns : std::vector<std::size_t>{}) {
    if (search.data.table[column].type() == ColumnType::number) add_shapes(search, search.columns[column], standing);
  }

  ForwardSelection selection(search);
  Candidates recent;
  for (std::size_t round = 0; selection.features.size() < wanted; ++round) {
    if (round > 0 && search.deadline.passed(time_for_selection)) break;
    const std::size_t before = selection.features.size();
    search.progress("choosing features", 0.7 + 0.3 * static_cast<double>(before) / static_cast<double>(wanted));
    if (round > 0 && search.options.wants("deep")) append(recent, offspring(search, selection.features, partners));
    Candidates pool = standing;
    for (Candidate& candidate : recent) {
      if (std::none_of(standing.begin(), standing.end(),
                       [&](const Candidate& other) { return other.formula == candidate.formula; }))
        pool.push_back(std::move(candidate));
    }
    if (search.options.wants("shapes")) {
      Candidates bent = pool;
      std::erase_if(bent, [](const Candidate& candidate) {
        return candidate.family == "shapes" || size_of(candidate.formula) > largest_formula - 4;
      });
      for (Candidate& candidate : bent) candidate.parents = {};
      search.score(bent, first_look_rows);
      for (const Candidate& parent : best_of(bent, 1, bent_per_round)) add_shapes(search, parent, pool);
    }
    search.candidates += pool.size() - standing.size();
    recent = selection.take_best(pool, std::min(wanted - before, std::max(3 + round, wanted / 10)));
    if (selection.features.size() == before) break;
    score_against(search, selection.scores());
  }

  std::vector<Feature> features = std::move(selection.features);
  std::stable_sort(features.begin(), features.end(),
                   [](const Feature& a, const Feature& b) { return a.gain > b.gain; });
  return features;
}

}  // namespace winze
