#include "winze/select/relevance.h"

#include <algorithm>

#include "winze/base/sort.h"
#include "winze/learn/boosting.h"
#include "winze/select/triples.h"

namespace winze {
namespace {

std::vector<double> figures(const std::vector<Finding>& findings, double Finding::*member) {
  std::vector<double> values(findings.size());
  for (std::size_t j = 0; j < values.size(); ++j) values[j] = findings[j].*member;
  return values;
}

std::vector<std::size_t> significant(std::span<const double> p_values, double fdr) {
  const std::vector<double> adjusted = benjamini_hochberg(p_values);
  std::vector<std::size_t> columns;
  for (std::size_t j = 0; j < adjusted.size(); ++j) {
    if (adjusted[j] <= fdr) columns.push_back(j);
  }
  return columns;
}

// Noise is independent of these residuals however closely the trees fit, so the same rows can test it.
Directions unexplained(const Probes& probes, std::span<const std::size_t> columns, std::uint64_t seed,
                       Context& context) {
  const Dataset& data = probes.sample;
  BoostingOptions options;
  options.seed = seed;
  options.n_estimators = 60;
  options.learning_rate = 0.25;
  options.max_leaf_nodes = 12;
  options.min_samples_leaf = static_cast<int>(std::clamp<std::size_t>(data.rows() / 30, 2, 20));
  options.l2_regularization = 1;
  options.n_iter_no_change = 5;
  const Bins bins = bin_table(data.table.select(columns), data.weights, 63, context);
  const BoostedFit fit =
      boost(bins, data, make_holdout(data.with_table(data.table.select(columns)), 0.2, seed), options, context);
  const Matrix gradients = row_derivatives(data, fit.scores).gradients;
  Directions parts(std::min(gradients.columns, probes.target.size()), Direction(data.rows()));
  for (std::size_t row = 0; row < data.rows(); ++row) {
    for (std::size_t k = 0; k < parts.size(); ++k) parts[k][row] = probes.tester.roots()[row] * gradients(row, k);
  }
  return probes.tester.components(parts);
}

void note_partners(Ranking& ranking, const std::vector<Finding>& alone, const std::vector<Finding>& paired,
                   double fdr) {
  const std::vector<double> adjusted = benjamini_hochberg(figures(alone, &Finding::p_value));
  for (const Finding& finding : paired) ranking.partners.push_back(finding.partner);
  for (const std::size_t j : significant(figures(paired, &Finding::p_value), fdr / 2)) {
    if (adjusted[j] > fdr) ranking.only_in_combination.push_back(j);
  }
}

}  // namespace

Ranking rank_by_pairs(const Dataset& data, std::uint64_t seed, Context& context) {
  const Probes probes(data, seed, context);
  const std::vector<Finding> alone = test_alone(probes, probes.target, context);
  const std::vector<Finding> paired = test_pairs(probes, probes.target, false, context);
  Ranking ranking{"pairs", "share of the target's variance that only a pair explains"};
  ranking.scores = figures(paired, &Finding::share);
  ranking.p_values = figures(paired, &Finding::p_value);
  ranking.details = {{"alone", figures(alone, &Finding::share)}};
  note_partners(ranking, alone, paired, default_relevance_fdr);
  return ranking;
}

Ranking rank_by_relevance(const Dataset& data, double fdr, std::uint64_t seed, Context& context) {
  constexpr int most_refits = 3;
  constexpr std::size_t most_modelled = 100;
  const Probes probes(data, seed, context);
  const std::vector<Finding> alone = test_alone(probes, probes.target, context);
  std::vector<Finding> paired = test_pairs(probes, probes.target, true, context);
  const std::vector<Finding> in_threes = test_triples(probes, probes.target, context);
  Ranking ranking{"auto", "share of the target's variance explained, alone and in combination"};
  for (std::size_t j = 0; j < alone.size(); ++j) {
    // Triples get a small part of the error rate: they are rare, and most real ones are plain to see.
    const double triple_p_value = 10 * in_threes[j].p_value;
    if (paired[j].p_value > fdr && triple_p_value < paired[j].p_value) {
      paired[j] = {in_threes[j].share, triple_p_value, in_threes[j].partner};
    }
    // The best of many partners explains something by luck alone.
    if (paired[j].p_value > fdr) paired[j] = {0, paired[j].p_value};
    ranking.scores.push_back(std::min(1.0, alone[j].share + paired[j].share));
    ranking.p_values.push_back(std::min(1.0, 2 * std::min(alone[j].p_value, paired[j].p_value)));
  }
  note_partners(ranking, alone, paired, fdr);
  ranking.details = {{"alone", figures(alone, &Finding::share)}, {"pairs", figures(paired, &Finding::share)}};

  std::size_t known = 0;
  for (int refit = 0; refit < most_refits && can_split(probes.sample); ++refit) {
    std::vector<std::size_t> found = significant(ranking.p_values, fdr);
    if (found.size() == known || found.size() == alone.size()) break;
    known = found.size();
    std::vector<bool> is_found(alone.size());
    for (const std::size_t j : found) is_found[j] = true;
    found = highest_first(ranking.scores);
    std::erase_if(found, [&](std::size_t j) { return !is_found[j]; });
    found.resize(std::min(found.size(), most_modelled));

    const Directions rest = unexplained(probes, found, seed, context);
    const std::vector<Finding> later = test_alone(probes, rest, context);
    const bool narrow = alone.size() * alone.size() * probes.tester.rows() <= 1e8;
    const std::vector<Finding> later_paired =
        test_pairs(probes, rest, true, context, narrow ? std::span<const std::size_t>{} : found);
    for (std::size_t j = 0; j < alone.size(); ++j) {
      const double p_value = 2 * most_refits * std::min(later[j].p_value, later_paired[j].p_value);
      if (!is_found[j]) ranking.p_values[j] = std::min(ranking.p_values[j], p_value);
    }
  }
  // Columns that pass come first, even those that explain little until the others are known.
  const std::vector<double> adjusted = benjamini_hochberg(ranking.p_values);
  ranking.order = highest_first(ranking.scores);
  std::stable_partition(ranking.order.begin(), ranking.order.end(), [&](std::size_t j) { return adjusted[j] <= fdr; });
  return ranking;
}

}  // namespace winze
