#include "winze/pipeline/cross_validation.h"

#include "winze/data/folds.h"

namespace winze {

CrossValidation cross_validate(const Dataset& data, const Learner& learner, int folds, std::uint64_t seed,
                               Context& context, const std::vector<Metric>& metrics,
                               std::optional<std::size_t> positive) {
  const std::vector<Fold> splits = make_folds(data, folds, seed);
  Evaluator pooled(data.target, metrics, positive);
  std::vector<Evaluation> each;
  // One fold at a time: the learner has the threads, and only one copy of the data is held.
  for (const Fold& split : splits) {
    context.progress("cross-validating", each.size(), splits.size());
    const ModelPtr model = learner(data.take(split.train), seed, context);
    const Dataset test = data.take(split.test);
    const Matrix predictions = model->predict(test.table, context);
    Evaluator alone(data.target, metrics, positive);
    for (Evaluator* evaluator : {&pooled, &alone}) evaluator->add(predictions, test.y, test.weights);
    each.push_back(alone.result());
  }
  return {pooled.result(), std::move(each)};
}

}  // namespace winze
