#include "winze/model/linear.h"

#include "winze/base/statistics.h"
#include "winze/kernels/dense.h"
#include "winze/model/additive.h"

namespace winze {

LinearModel::LinearModel(Schema schema, TargetSpec target, std::vector<LinearTerm> terms,
                         std::vector<double> intercepts, Link link)
    : Model(std::move(schema), std::move(target)),
      terms_(std::move(terms)),
      intercepts_(std::move(intercepts)),
      link_(link) {
  const std::size_t scores = this->target().scores();
  require(link_ == link_for(this->target()) && (link_ != Link::logistic || this->target().outputs() == 2),
          "the linear model's link does not suit its target");
  require(intercepts_.size() == scores && all_finite(intercepts_), "the linear model needs {} finite intercepts",
          scores);
  require(terms_.size() == this->schema().size(), "the linear model has {} terms for {} columns", terms_.size(),
          this->schema().size());
  for (std::size_t column = 0; column < terms_.size(); ++column) {
    const ColumnSpec& spec = this->schema()[column];
    const LinearTerm& term = terms_[column];
    const std::size_t rows = spec.is_category() ? spec.levels.size() : 1;
    require(term.weights.rows == rows && term.weights.columns == scores &&
                term.weights.values.size() == rows * scores && all_finite(term.weights.values) &&
                std::isfinite(term.fill) && std::isfinite(term.spread),
            "column \"{}\" of the linear model needs {} by {} finite weights", spec.name, rows, scores);
  }
}

Matrix LinearModel::scores(const Table& table, Context& context) const {
  const auto add_term = [&](std::size_t column, std::size_t score, std::span<double> values, std::span<double> sums) {
    const LinearTerm& term = terms_[column];
    if (schema()[column].is_category()) {
      for (std::size_t i = 0; i < values.size(); ++i) {
        if (!std::isnan(values[i])) sums[i] += term.weights(static_cast<std::size_t>(values[i]), score);
      }
      return;
    }
    if (score == 0) {
      for (double& value : values) {
        if (std::isnan(value)) value = term.fill;
      }
    }
    axpy(term.weights(0, score), values, sums);
  };
  return additive_scores(table, intercepts_, add_term, context);
}

Matrix LinearModel::predict_conformed(const Table& table, Context& context) const {
  return apply_link(link_, scores(table, context));
}

}  // namespace winze
