#include "winze/explain/loss_rise.h"

#include <algorithm>

#include "winze/base/distributions.h"
#include "winze/base/random.h"
#include "winze/base/statistics.h"
#include "winze/data/units.h"
#include "winze/metrics/evaluation.h"

namespace winze {
namespace {

constexpr std::size_t slice_count = 20;

// Groups stay whole. The order is random, so that a table with a period does not give unlike slices.
std::vector<std::uint8_t> deal_into_slices(const Dataset& data) {
  const Rows units = data.groups.empty() ? all_rows(data.rows()) : data.groups;
  Rows places = all_rows(count_units(units));
  Random(0, "slices").shuffle(places);
  std::vector<std::uint8_t> slice_of;
  slice_of.reserve(units.size());
  for (const Row unit : units) slice_of.push_back(places[unit] % slice_count);
  return slice_of;
}

}  // namespace

LossRise::LossRise(const Dataset& data, Metric metric, std::optional<std::size_t> positive, Matrix before)
    : targets_(data.without_columns()),
      metric_(metric),
      positive_(positive),
      before_(with_row_losses(std::move(before))),
      all_(all_rows(data.rows())),
      slice_of_(deal_into_slices(data)),
      slices_(sliced(all_)),
      whole_loss_(loss(before_, all_)) {
  require(!std::isnan(whole_loss_), "{} is undefined on these rows", metric_info(metric).title);
  for (const Rows& rows : slices_) slice_losses_.push_back(loss(before_, rows));
}

LossRise::Predicted LossRise::with_row_losses(Matrix predictions) const {
  const Task task = targets_.target.task;
  std::vector<double> losses(metric_ == default_metric(task) ? predictions.rows : 0);
  for (std::size_t row = 0; row < losses.size(); ++row)
    losses[row] = row_loss(task, predictions.row(row), targets_.y[row]);
  return {std::move(predictions), std::move(losses)};
}

double LossRise::loss(const Predicted& predicted, const Rows& rows) const {
  if (rows.empty()) return missing;
  if (!predicted.row_losses.empty()) {
    double sum = 0;
    double weight = 0;
    for (const Row row : rows) {
      sum += targets_.weight(row) * predicted.row_losses[row];
      weight += targets_.weight(row);
    }
    return sum / weight;
  }
  const double value = score(metric_, predicted.predictions.take(rows), targets_.take(rows), positive_);
  return metric_info(metric_).higher_is_better ? -value : value;
}

// Row i goes in the slice of row `keys[i]`.
std::vector<Rows> LossRise::sliced(std::span<const Row> keys) const {
  std::vector<Rows> slices(slice_count);
  for (Rows& rows : slices) rows.reserve(keys.size() / slice_count + 1);
  for (Row row = 0; row < keys.size(); ++row) slices[slice_of_[keys[row]]].push_back(row);
  return slices;
}

double LossRise::of(Matrix after, std::span<const Row> donors, Slices& slices) const {
  const Predicted shuffled = with_row_losses(std::move(after));
  const std::vector<Rows> by_donor = sliced(donors);
  slices.resize(slice_count);
  for (std::size_t s = 0; s < slice_count; ++s) {
    slices[s] +=
        (loss(shuffled, slices_[s]) - slice_losses_[s]) + (loss(shuffled, by_donor[s]) - loss(before_, by_donor[s]));
  }
  return loss(shuffled, all_) - whole_loss_;
}

double LossRise::margin(const Slices& slices, std::size_t repeats) {
  const double freedom = static_cast<double>(count_known(slices)) - 1;
  return t_quantile(0.975, freedom) * standard_error_of_mean(slices) / static_cast<double>(repeats);
}

}  // namespace winze
