#include "winze/model/prototype.h"

#include "winze/base/statistics.h"
#include "winze/kernels/dense.h"
#include "winze/model/additive.h"
#include "winze/model/link.h"

namespace winze {

PrototypeModel::PrototypeModel(Schema schema, TargetSpec target, std::vector<PrototypeTerm> terms, double sharpness)
    : Model(std::move(schema), std::move(target)), terms_(std::move(terms)), sharpness_(sharpness) {
  const std::size_t classes = this->target().classes.size();
  require(this->target().is_classification() && classes > 0, "a prototype model needs classes");
  require(std::isfinite(sharpness_) && sharpness_ > 0, "a prototype model's sharpness must be above 0; got {}",
          sharpness_);
  require(terms_.size() == this->schema().size(), "the prototype model has {} terms for {} columns", terms_.size(),
          this->schema().size());
  for (std::size_t column = 0; column < terms_.size(); ++column) {
    const ColumnSpec& spec = this->schema()[column];
    const Matrix& centres = terms_[column].centres;
    const std::size_t width = spec.is_category() ? spec.levels.size() : 1;
    require(centres.rows == classes && centres.columns == width && centres.values.size() == classes * width &&
                all_finite(centres.values) && std::isfinite(terms_[column].factor()),
            "column \"{}\" of the prototype model needs {} by {} finite centres and a finite weight", spec.name,
            classes, width);
  }
  squared_norms_ = Matrix(terms_.size(), classes);
  for (std::size_t column = 0; column < terms_.size(); ++column) {
    const Matrix& centres = terms_[column].centres;
    for (std::size_t k = 0; k < classes; ++k) squared_norms_(column, k) = dot(centres.row(k), centres.row(k));
  }
}

Matrix PrototypeModel::squared_distances(const Table& table, Context& context) const {
  const auto add_term = [&](std::size_t column, std::size_t k, std::span<double> values, std::span<double> sums) {
    const std::span<const double> centre = terms_[column].centres.row(k);
    const double factor = terms_[column].factor();
    if (factor == 0) return;
    if (!schema()[column].is_category()) return add_squared_gaps(factor, centre[0], values, sums);
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (std::isnan(values[i])) continue;
      sums[i] += factor * (1 - 2 * centre[static_cast<std::size_t>(values[i])] + squared_norms_(column, k));
    }
  };
  return additive_scores(table, std::vector<double>(target().classes.size()), add_term, context);
}

Matrix PrototypeModel::predict_conformed(const Table& table, Context& context) const {
  Matrix scores = squared_distances(table, context);
  for (std::size_t row = 0; row < scores.rows; ++row) {
    const std::span<double> distances = scores.row(row);
    const double nearest = *std::min_element(distances.begin(), distances.end());
    for (double& distance : distances) distance = std::max(sharpness_ * (nearest - distance), -1000.0);
  }
  return apply_link(Link::softmax, std::move(scores));
}

}  // namespace winze
