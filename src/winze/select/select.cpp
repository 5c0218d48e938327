#include "winze/select/select.h"

#include <algorithm>

#include "winze/base/sort.h"
#include "winze/base/text.h"
#include "winze/select/boruta.h"
#include "winze/select/greedy.h"
#include "winze/select/model_scores.h"
#include "winze/select/mrmr.h"
#include "winze/select/relevance.h"

namespace winze {
namespace {

// Interpolated as NumPy does.
double merit_at(const Ranking& ranking, double quantile) {
  const std::vector<double> merits = sorted_values(ranking.merits());
  const double place = quantile * static_cast<double>(merits.size() - 1);
  const double low = merits[static_cast<std::size_t>(place)];
  const double high = merits[static_cast<std::size_t>(std::ceil(place))];
  return low == high || std::isinf(high) ? high : low + (high - low) * (place - std::floor(place));
}

Selection select_by_rules(Ranking ranking, SelectOptions rules, const Dataset& data) {
  require(!rules.fdr || !ranking.p_values.empty(),
          "{} has no p-values, so fdr does not apply; use k, threshold or quantile, or a test such as f or mutual_info",
          rules.method);
  std::vector<std::size_t> kept = ranking.order;
  std::vector<std::string> reasons;
  if (!rules.k && !rules.threshold && !rules.quantile && !rules.fdr) {
    if (ranking.path) {
      const std::size_t step = best_lasso_step(*ranking.path, data);
      kept = ranking.path->columns_at(step);
      reasons.push_back(fmt::format("those with a weight at alpha {:.3g}, where the extended BIC is least",
                                    ranking.path->alphas[step]));
    } else if (!ranking.p_values.empty()) {
      rules.fdr = rules.method == "auto" ? default_relevance_fdr : default_fdr;
    } else {
      double mean = 0;
      for (const double score : ranking.scores) mean += ranking.merit(score) / static_cast<double>(kept.size());
      std::erase_if(kept,
                    [&](std::size_t j) { return ranking.merit(ranking.scores[j]) < mean - 1e-12 * std::abs(mean); });
      reasons.emplace_back("a score at least as good as the mean");
    }
  }
  const auto keep_from = [&](double least) {
    std::erase_if(kept, [&](std::size_t j) { return ranking.merit(ranking.scores[j]) < least; });
  };
  if (rules.fdr) {
    std::erase_if(kept, [&, fdr = *rules.fdr](std::size_t j) { return !(ranking.adjusted[j] <= fdr); });
    reasons.push_back(fmt::format("a false-discovery rate of {}", *rules.fdr));
  }
  if (rules.threshold) {
    keep_from(ranking.lower_is_better ? -*rules.threshold : *rules.threshold);
    reasons.push_back(fmt::format("a score of {} or better", *rules.threshold));
  }
  if (rules.quantile) {
    keep_from(merit_at(ranking, *rules.quantile));
    reasons.push_back(fmt::format("a score from the {} quantile up", *rules.quantile));
  }
  if (rules.k) {
    kept.resize(std::min<std::size_t>(kept.size(), *rules.k));
    reasons.push_back(fmt::format("the best {}", *rules.k));
  }
  return {std::move(ranking), std::move(kept), join(reasons, " and ")};
}

}  // namespace

std::vector<std::string> selection_methods() {
  std::vector<std::string> names = ranking_methods();
  names.insert(names.end(), {"forward", "backward", "mrmr", "boruta"});
  return names;
}

Selection select_columns(const Dataset& data, const SelectOptions& options, Context& context,
                         const FoldPredictor& predictor) {
  validate(options);
  require_varied_target(data);
  require(data.table.width() > 0, "there is no column to select");
  const std::string& method = options.method;
  const bool greedy = method == "forward" || method == "backward";
  require(greedy || (!predictor && options.learner == "linear" && options.learner_settings.empty()),
          "a learner is only for the methods forward and backward, but the method is {}", method);
  if (greedy || method == "mrmr" || method == "boruta") {
    require(!options.threshold && !options.quantile,
            "{} takes no threshold or quantile; give k, or let it stop by itself", method);
    require(!greedy || !options.fdr, "{} has no p-values, so fdr does not apply; give k, or let it stop by itself",
            method);
    Selection selection = greedy             ? select_greedily(data, options, predictor, context)
                          : method == "mrmr" ? select_by_mrmr(data, options, context)
                                             : select_by_boruta(data, options, context);
    selection.ranking = completed(std::move(selection.ranking), data);
    return selection;
  }
  // Selection has no use for the scores that `rank` shows beside its own.
  Ranking ranking =
      method == "auto"
          ? completed(rank_by_relevance(data, options.fdr.value_or(default_relevance_fdr), options.seed, context), data)
          : rank_columns(data, {options, method}, context);
  return select_by_rules(std::move(ranking), options, data);
}

}  // namespace winze
