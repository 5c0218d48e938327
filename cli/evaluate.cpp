#include "tables.h"
#include "winze/format/model_file.h"
#include "winze/report/training_text.h"

namespace winze::cli {
namespace {

void run(Call& call) {
  const Trained trained = load_model(call.argument("MODEL"));
  const Model& model = *trained.model;
  std::vector<Metric> metrics;
  if (const auto name = call.text("metric")) metrics = {parse_metric(*name, model.target().task)};
  Evaluator evaluator(model.target(), metrics, positive_class(model.target(), call.text("positive").value_or("")));
  double share_seen = 0;
  for_each_scored_batch(call, model.schema(), model.target(), [&](const Dataset& batch) {
    evaluator.add(model.predict_conformed(batch.table, call.context()), batch.y, batch.weights);
    share_seen += share_found(trained.fingerprint, batch.table);
  });
  if (share_seen >= 0.5) {
    call.note("These seem to be the model's training rows, so the scores are too good; use new rows, or train --cv.");
  }
  const Evaluation evaluation = evaluator.result();
  call.print(call.json() ? evaluation_json(evaluation) : evaluation_text(evaluation));
}

const Registration registration([] {
  return Command{.name = "evaluate",
                 .summary = "Score a model on rows whose target is known.",
                 .examples = {"winze evaluate model.json test_loans.csv",
                              "winze evaluate model.json test_loans.csv --metric recall --positive yes"},
                 .arguments = {{"MODEL", "A model saved by train or from Python."}, data_argument()},
                 .common = Common::scoring | Common::positive | Common::metric,
                 .run = run};
});

}  // namespace
}  // namespace winze::cli
