#include "winze/learn/out_of_bag.h"

#include <algorithm>

#include "winze/base/statistics.h"
#include "winze/metrics/metric.h"

namespace winze {

void OutOfBagRecord::add(const Dataset& data, Row row, std::span<const double> prediction) {
  const double y = data.y[row];
  const double error = data.target.is_classification()
                           ? static_cast<double>(static_cast<double>(predicted_class(prediction)) != y)
                           : (prediction[0] - y) * (prediction[0] - y);
  errors_ += data.weight(row) * error;
  weight_ += data.weight(row);
}

std::vector<double> weighted_votes(Task task, std::span<const OutOfBagRecord> records) {
  // A member that happens to make no error on its few rows must not take the whole vote.
  constexpr double least_share_of_mean = 0.01;

  std::vector<double> votes;
  for (const OutOfBagRecord& record : records) votes.push_back(record.error());
  const double mean_error = mean_of_known(votes);
  for (double& vote : votes)
    vote = task == Task::classification ? 1 - vote : 1 / std::max(vote / mean_error, least_share_of_mean);
  const double mean = mean_of_known(votes);
  for (double& vote : votes)
    vote = (std::isnan(vote) || !(mean > 0) ? 1 : vote / mean) / static_cast<double>(votes.size());
  return votes;
}

Matrix per_vote(Matrix sums, std::span<const double> voted) {
  for (std::size_t row = 0; row < sums.rows; ++row) {
    for (double& value : sums.row(row)) value = voted[row] > 0 ? value / voted[row] : missing;
  }
  return sums;
}

double out_of_bag_score(const Dataset& data, const Matrix& predictions) {
  Rows rows = all_rows(data.rows());
  std::erase_if(rows, [&](Row row) { return std::isnan(predictions(row, 0)); });
  OutOfBagRecord record;
  double sum = 0;
  double weight = 0;
  for (const Row row : rows) {
    record.add(data, row, predictions.row(row));
    sum += data.weight(row) * data.y[row];
    weight += data.weight(row);
  }
  if (data.target.is_classification() || rows.empty()) return 1 - record.error();
  const double mean = sum / weight;
  OutOfBagRecord constant;
  for (const Row row : rows) constant.add(data, row, {&mean, 1});
  return constant.error() > 0 ? 1 - record.error() / constant.error() : static_cast<double>(record.error() == 0);
}

}  // namespace winze
