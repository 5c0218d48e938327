#include "winze/select/score_options.h"

namespace winze {

std::vector<Fold> folds_for(const Dataset& data, const ScoreOptions& options) {
  if (options.folds.empty()) return make_folds(data, options.cv, options.seed);
  for (const Fold& fold : options.folds) {
    std::vector<bool> used(data.rows());
    for (const Rows* rows : {&fold.train, &fold.test}) {
      require(!rows->empty(), "each fold needs rows to train on and rows to test on");
      for (const Row row : *rows) {
        require(row < data.rows() && !used[row], "a fold names row {} twice, or the data has no such row", row);
        used[row] = true;
      }
    }
  }
  return options.folds;
}

void require_defined(double mean_over_folds, Metric metric) {
  require(!std::isnan(mean_over_folds),
          "{} is undefined on every fold of these few rows; use fewer folds or another metric",
          metric_info(metric).name);
}

}  // namespace winze
