#include "winze/select/greedy.h"

#include <algorithm>
#include <numeric>

#include "winze/explain/importance.h"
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
  Matrix predictions(fold.test.size(), sums.size());
  for (std::size_t i = 0; i < predictions.rows; ++i) axpy(1 / total, sums, predictions.row(i));
  return predictions;
}

// A metric may be undefined on a fold, as ROC AUC is on one class; such folds are left out.
double mean_of(std::span<const double> values) {
  double sum = 0;
  double count = 0;
  for (const double value : values) {
    if (std::isnan(value)) continue;
    sum += value;
    ++count;
  }
  return sum / count;
}

double standard_error(std::vector<double> values) {
  std::erase_if(values, [](double value) { return std::isnan(value); });
  const auto count = static_cast<double>(values.size());
  rescale(mean_of(values), 1, values);
  return count > 1 ? std::sqrt(dot(values, values) / (count * (count - 1))) : 0;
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
        folds_(folds_for(data, options)),
        metric_(parse_metric(options.scoring.value_or(""), data.target.task)),
        positive_(positive_class(data.target, options.positive.value_or(""))),
        sign_(metric_info(metric_).higher_is_better ? -1 : 1),
        model_(predictor ? GreedyModel{predictor} : native_model(data, options, folds_, context)) {
    const Dataset targets = data.with_table(Table({}, data.rows()));
    for (const Fold& fold : folds_) tests_.push_back(targets.take(fold.test));
  }

  Selection run() {
    const std::size_t width = data_.table.width();
    const bool forward = options_.method == "forward";
    Columns candidates(width);
    std::iota(candidates.begin(), candidates.end(), 0);
    Columns current = forward ? Columns{} : candidates;
    std::vector<double> losses = losses_of({Columns{}}).values;
    require(!std::isnan(mean_of(losses)),
            "{} is undefined on every fold of these few rows; use fewer folds or another metric",
            metric_info(metric_).name);
    // A score such as R^2 is measured from perfection, which is 1.
    const double least_worth = options_.tol * (mean_of(losses) + (sign_ < 0 ? 1 : 0));
    if (!forward) losses = losses_of({current}).values;

    Selection selection{.metric = std::string(metric_info(metric_).title), .first_value = sign_ * mean_of(losses)};
    std::vector<double> worth(width);
    std::vector<double> least_losses = losses;
    const std::size_t wanted = options_.k ? std::min<std::size_t>(*options_.k, width) : forward ? width : 0;
    while (current.size() != wanted) {
      context_.progress(options_.method, static_cast<double>(selection.steps.size()) /
                                             static_cast<double>(forward ? wanted : width - wanted));
      const auto [tried, tried_losses] = try_each(current, candidates, losses, forward);
      std::vector<double> means(tried.size());
      for (std::size_t i = 0; i < tried.size(); ++i) {
        means[i] = mean_of(tried_losses.row(i));
        worth[tried[i]] = (forward ? -1 : 1) * (means[i] - mean_of(losses));
      }
      const std::size_t best = std::min_element(means.begin(), means.end()) - means.begin();
      // Backward measures from the least loss yet, or many small rises could add up to a large one.
      std::vector<double> change(tried_losses.row(best).begin(), tried_losses.row(best).end());
      axpy(-1.0, least_losses, change);
      const bool matters = (forward ? -1 : 1) * mean_of(change) > std::max(least_worth, standard_error(change));
      if (!options_.k && matters != forward) break;
      losses.assign(tried_losses.row(best).begin(), tried_losses.row(best).end());
      if (forward || mean_of(change) < 0) least_losses = losses;
      current = toggled(current, tried[best]);
      std::erase(candidates, tried[best]);
      selection.steps.push_back({tried[best], sign_ * means[best]});
    }

    // Columns that were never refitted in full have no figure of their own.
    if (!forward && !current.empty()) {
      const Matrix without = changed_losses(current, current, losses);
      for (std::size_t i = 0; i < current.size(); ++i) worth[current[i]] = mean_of(without.row(i)) - mean_of(losses);
    }
    std::stable_sort(candidates.begin(), candidates.end(),
                     [&](std::size_t a, std::size_t b) { return worth[a] > worth[b]; });
    selection.kept = forward ? current : candidates;
    selection.ranking = {options_.method,
                         "worth in cross-validated " + selection.metric + " when last tried",
                         {},
                         worth,
                         selection.kept};
    Columns& order = selection.ranking.order;
    if (forward) order.insert(order.end(), candidates.begin(), candidates.end());
    for (std::size_t i = selection.steps.size(); !forward && i-- > 0;) order.push_back(selection.steps[i].column);
    selection.rule = options_.k ? fmt::format("{} selection of {}", options_.method, wanted)
                                : options_.method + " selection, while a column is worth more than its standard error";
    return selection;
  }

 private:
  Matrix losses_of(const std::vector<Columns>& subsets) {
    Matrix losses(subsets.size(), folds_.size());
    context_.for_each(losses.values.size(), [&](std::size_t item) {
      const Columns& columns = subsets[item / folds_.size()];
      const Fold& fold = folds_[item % folds_.size()];
      const bool varied = std::any_of(fold.train.begin(), fold.train.end(),
                                      [&](Row row) { return data_.y[row] != data_.y[fold.train[0]]; });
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

  std::pair<Columns, Matrix> try_each(const Columns& current, Columns candidates, const std::vector<double>& losses,
                                      bool forward) {
    if (model_.quick && !quick_is_exact() && options_.shortlist && candidates.size() > 1) {
      const Matrix changes = model_.quick(current, candidates, context_);
      std::vector<double> gains(changes.rows);
      for (std::size_t i = 0; i < gains.size(); ++i) gains[i] = -mean_of(changes.row(i));
      Columns best = highest_first(gains);
      best.resize(std::min<std::size_t>(best.size(), *options_.shortlist));
      const double top = gains[best[0]];
      if (forward && top > 0) std::erase_if(best, [&](std::size_t i) { return gains[i] < top / 2; });
      for (std::size_t& i : best) i = candidates[i];
      candidates = std::move(best);
    }
    Matrix result = changed_losses(current, candidates, losses);
    return {std::move(candidates), std::move(result)};
  }

  const Dataset& data_;
  const SelectOptions& options_;
  Context& context_;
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
