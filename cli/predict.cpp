#include "tables.h"
#include "winze/base/text.h"
#include "winze/format/model_file.h"
#include "winze/report/training_text.h"

namespace winze::cli {
namespace {

void run(Call& call) {
  const ModelPtr model = load_model(call.argument("MODEL")).model;
  const std::size_t rows = write_computed(call, model->schema(), [&](const Table& batch) {
    return prediction_table(model->target(), model->predict_conformed(batch, call.context()));
  });
  call.note(fmt::format("Predicted {}.", counted(rows, "row")));
  if (call.json() && call.output().value_or("-") != "-") call.print(fmt::format(R"({{"rows": {}}})", rows));
}

const Registration registration([] {
  return Command{.name = "predict",
                 .summary = "Predict each row: the value, or the label and each class's probability.",
                 .examples = {"winze predict model.json new_loans.csv --keep loan_id -o scores.csv"},
                 .arguments = {{"MODEL", "A model saved by train or from Python."}, data_argument()},
                 .output = {"OUT", "Where to write the predictions; by default, CSV on standard output."},
                 .common = Common::keep,
                 .run = run};
});

}  // namespace
}  // namespace winze::cli
