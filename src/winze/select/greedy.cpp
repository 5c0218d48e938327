#include "winze/select/greedy.h"

#include <algorithm>

#include "winze/base/sort.h"
#include "winze/base/statistics.h"
#include "winze/kernels/dense.h"
#include "winze/learn/registry.h"
#include "winze/metrics/evaluation.h"

namespace winze {
namespace {

using Columns = std::vector<std::size_t>;

// The mean, or the share of each class, for each test row.
Matrix constant_predictions(const Dataset& data, const Fold& fold) {
  const bool classes = data.target.is_classification();
  std::vector<double> sums(data.target.outputs());
  double total = 0;
  for (const Row row : fold.train) {
    sums[classes ? static_cast<std::size_t>(data.y[row]) : 0] += data.weight(row) * (classes ? 1 : data.y[row]);
    total += data.weight(row);
  }
  rescale(0, 1 / total, sums);
  return Matrix::repeating(sums, fold.test.size());
}

Columns toggled(Columns columns, std::size_t column) {
  if (std::erase(columns, column) == 0) columns.push_back(column);
  return columns;
}

GreedyModel native_model(const Dataset& data, const SelectOptions& options, std::span<const Fold> folds,
                         Context& context) {
  const bool linear = options.learner == "linear";
  GreedyModel model = linear                          ? greedy_linear(data, folds, context)
                      : options.learner == "boosting" ? greedy_boosting(data, folds, options.seed, context)
                                                      : GreedyModel{};
  Settings settings = options.learner_settings;
  if (linear) {
    settings.erase("random_state");
    for (const OptionInfo& option : learner_options("linear")) {
      std::erase_if(settings,
                    [&](const auto& given) { return given.first == option.name && given.second == option.value; });
    }
  }
  if (model.predict && settings.empty()) return model;
  return {fold_predictor(data, make_learner(options.learner, settings), options.seed), model.quick};
}

class Search {
 public:
  Search(const Dataset& data, const SelectOptions& options, const FoldPredictor& predictor, Context& context)
      : data_(data),
        options_(options),
        context_(context),
        forward_(options.method == "forward"),
        folds_(folds_for(data, options)),
        metric_(parse_metric(options.scoring.value_or(""), data.target.task)),
        positive_(positive_class(data.target, options.positive.value_or(""))),
        sign_(metric_info(metric_).higher_is_better ? -1 : 1),
        model_(predictor ? GreedyModel{predictor} : native_model(data, options, folds_, context)) {
    const Dataset targets = data.without_columns();
    for (const Fold& fold : folds_) tests_.push_back(targets.take(fold.test));
  }

  Selection run() {
    const std::size_t width = data_.table.width();
    Columns candidates = all_positions(width);
    Columns current = forward_ ? Columns{} : candidates;
    std::vector<double> losses = losses_of({Columns{}}).values;
    require_defined(mean_of_known(losses), metric_);
    // A score such as R^2 is measured from perfection, which is 1.
    const double least_worth = options_.tol * (mean_of_known(losses) + (sign_ < 0 ? 1 : 0));
    if (!forward_) losses = losses_of({current}).values;

    Selection selection{.metric = std::string(metric_info(metric_).title),
                        .first_value = sign_ * mean_of_known(losses)};
    std::vector<double> worth(width);
    std::vector<double> least_losses = losses;
    const std::size_t wanted = options_.k ? std::min<std::size_t>(*options_.k, width) : forward_ ? width : 0;
    while (current.size() != wanted) {
      context_.progress(options_.method, selection.steps.size(), forward_ ? wanted : width - wanted);
      const auto [tried, tried_losses] = try_each(current, candidates, losses);
      std::vector<double> means(tried.size());
      for (std::size_t i = 0; i < tried.size(); ++i) {
        means[i] = mean_of_known(tried_losses.row(i));
        worth[tried[i]] = worth_of(means[i] - mean_of_known(losses));
      }
      const std::size_t best = std::min_element(means.begin(), means.end()) - means.begin();
      // Backward measures from the least loss yet, or many small rises could add up to a large one.
      std::vector<double> change(tried_losses.row(best).begin(), tried_losses.row(best).end());
      axpy(-1.0, least_losses, change);
      const double noise = count_known(change) > 1 ? standard_error_of_mean(change) : 0;
      const bool matters = worth_of(mean_of_known(change)) > std::max(least_worth, noise);
      if (!options_.k && matters != forward_) break;
      losses.assign(tried_losses.row(best).begin(), tried_losses.row(best).end());
      if (forward_ || mean_of_known(change) < 0) least_losses = losses;
      current = toggled(current, tried[best]);
      std::erase(candidates, tried[best]);
      selection.steps.push_back({tried[best], sign_ * means[best]});
    }

    // Columns that were never refitted in full have no figure of their own.
    if (!forward_ && !current.empty()) {
      const Matrix without = changed_losses(current, current, losses);
      for (std::size_t i = 0; i < current.size(); ++i)
        worth[current[i]] = mean_of_known(without.row(i)) - mean_of_known(losses);
    }
    conclude(selection, current, std::move(candidates), worth);
    return selection;
  }

 private:
  // Of a column whose step, in or out, changes the loss by this much.
  double worth_of(double change) const { return forward_ ? -change : change; }

  // `untouched` are the columns that no step added or removed.
  void conclude(Selection& selection, const Columns& current, Columns untouched,
                const std::vector<double>& worth) const {
    sort_highest_first(untouched, [&](std::size_t column) { return worth[column]; });
    selection.kept = forward_ ? current : untouched;
    selection.ranking = {options_.method,
                         "worth in cross-validated " + selection.metric + " when last tried",
                         {},
                         worth,
                         selection.kept};
    Columns& order = selection.ranking.order;
    if (forward_) order.insert(order.end(), untouched.begin(), untouched.end());
    for (std::size_t i = selection.steps.size(); !forward_ && i-- > 0;) order.push_back(selection.steps[i].column);
    selection.rule = options_.k ? fmt::format("{} selection of {}", options_.method, current.size())
                                : options_.method + " selection, while a column is worth more than its standard error";
  }

  Matrix losses_of(const std::vector<Columns>& subsets) {
    Matrix losses(subsets.size(), folds_.size());
    context_.for_each(losses.values.size(), [&](std::size_t item) {
      const Columns& columns = subsets[item / folds_.size()];
      const Fold& fold = folds_[item % folds_.size()];
      const bool varied = varies(items_at(data_.y, fold.train));
      const Matrix predictions =
          columns.empty() || !varied ? constant_predictions(data_, fold) : model_.predict(columns, fold, context_);
      losses.values[item] = sign_ * score(metric_, predictions, tests_[item % folds_.size()], positive_);
    });
    return losses;
  }

  bool quick_is_exact() const { return model_.quick_is_mse && metric_ == Metric::mse; }

  Matrix changed_losses(const Columns& current, const Columns& candidates, const std::vector<double>& losses) {
    if (quick_is_exact()) {
      Matrix result = model_.quick(current, candidates, context_);
      for (std::size_t i = 0; i < result.rows; ++i) axpy(1.0, losses, result.row(i));
      return result;
    }
    std::vector<Columns> subsets;
    for (const std::size_t column : candidates) subsets.push_back(toggled(current, column));
    return losses_of(subsets);
  }

  std::pair<Columns, Matrix> try_each(const Columns& current, Columns candidates, const std::vector<double>& losses) {
    if (model_.quick && !quick_is_exact() && options_.shortlist && candidates.size() > 1) {
      const Matrix changes = model_.quick(current, candidates, context_);
      std::vector<double> gains(changes.rows);
      for (std::size_t i = 0; i < gains.size(); ++i) gains[i] = -mean_of_known(changes.row(i));
      Columns best = highest_first(gains);
      best.resize(std::min<std::size_t>(best.size(), *options_.shortlist));
      const double top = gains[best[0]];
      if (forward_ && top > 0) std::erase_if(best, [&](std::size_t i) { return gains[i] < top / 2; });
      candidates = items_at(candidates, best);
    }
    Matrix result = changed_losses(current, candidates, losses);
    return {std::move(candidates), std::move(result)};
  }

  const Dataset& data_;
  const SelectOptions& options_;
  Context& context_;
  bool forward_;
  std::vector<Fold> folds_;
  Metric metric_;
  std::optional<std::size_t> positive_;
  double sign_;  // turns the metric into a loss
  GreedyModel model_;
  std::vector<Dataset> tests_;
};

}  // namespace

FoldPredictor fold_predictor(const Dataset& data, Learner learner, std::uint64_t seed) {
  return [&data, learner = std::move(learner), seed](std::span<const std::size_t> columns, const Fold& fold,
                                                     Context& context) {
    const Dataset narrow = data.with_table(data.table.select(columns));
    return learner(narrow.take(fold.train), seed, context)->predict(narrow.table.take(fold.test), context);
  };
}

Selection select_greedily(const Dataset& data, const SelectOptions& options, const FoldPredictor& predictor,
                          Context& context) {
  constexpr std::size_t widest_backward = 2000;
  require(options.method == "forward" || data.table.width() <= widest_backward,
          "backward takes at most {} columns, and there are {}; use forward or lasso", widest_backward,
          data.table.width());
  const Dataset in_columns = predictor ? data : data.with_table(dense(data.table, context));
  return Search(in_columns, options, predictor, context).run();
}

}  // namespace winze
