#pragma once

#include "winze/model/link.h"
#include "winze/model/model.h"

namespace winze {

// What one column adds to each score.
struct LinearTerm {
  // A number has one row, which is multiplied by the value in its own units. A category has a row for each level, and
  // a missing or unseen level adds nothing. There is a column for each score.
  Matrix weights;
  double fill = 0;    // a number's stand-in for a missing value
  double spread = 1;  // a number's standard deviation in training, to compare weights by; it plays no part in scores
};

// A row's scores are the intercepts plus each column's term, added in the columns' order.
class LinearModel final : public Model {
 public:
  // Checks every size and value, so that a damaged file is refused here.
  LinearModel(Schema schema, TargetSpec target, std::vector<LinearTerm> terms, std::vector<double> intercepts,
              Link link);

  const std::vector<LinearTerm>& terms() const { return terms_; }
  const std::vector<double>& intercepts() const { return intercepts_; }
  Link link() const { return link_; }

  // Before the link, for a table that has the model's schema.
  Matrix scores(const Table& table, Context& context) const;
  Matrix predict_conformed(const Table& table, Context& context) const override;

 private:
  std::vector<LinearTerm> terms_;
  std::vector<double> intercepts_;
  Link link_;
};

}  // namespace winze
