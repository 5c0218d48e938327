#include "winze/report/density.h"

#include <algorithm>

#include "winze/base/random.h"
#include "winze/base/sort.h"
#include "winze/formula/rounding.h"

namespace winze {
namespace {

constexpr std::size_t most_groups = 5;
constexpr std::size_t fewest_rows = 10;

// Gives -1 for a value that is in no bin.
using BinOf = FunctionRef<std::ptrdiff_t(double)>;

// Of all the rows, or of half 0 or half 1 of them.
Matrix shares_in_bins(std::span<const double> values, const TargetGroups& groups, std::size_t bins, BinOf bin_of,
                      std::optional<std::uint64_t> half = {}) {
  Matrix shares(groups.names.size(), bins);
  std::vector<double> totals(groups.names.size());
  for (std::size_t row = 0; row < values.size(); ++row) {
    const int group = groups.of_row[row];
    if (group < 0 || (half && scramble(row) % 2 != *half)) continue;
    totals[group] += groups.weights[row];
    if (const std::ptrdiff_t bin = bin_of(values[row]); bin >= 0) shares(group, bin) += groups.weights[row];
  }
  for (std::size_t group = 0; group < shares.rows; ++group) {
    for (double& share : shares.row(group)) share = share > 0 ? share / totals[group] : 0;
  }
  return shares;
}

// The error of guessing the group from the bin, with all groups equally likely, over the error of a blind guess. Each
// half of the rows makes the guesses for the other, or chance differences would count as separation.
double overlap_of(std::span<const double> values, const TargetGroups& groups, std::size_t bins, BinOf bin_of) {
  const std::size_t count = groups.names.size();
  if (count < 2) return 1;
  const Matrix halves[] = {shares_in_bins(values, groups, bins, bin_of, 0),
                           shares_in_bins(values, groups, bins, bin_of, 1)};
  double right = 0;
  for (const int half : {0, 1}) {
    for (std::size_t bin = 0; bin < bins; ++bin) {
      std::size_t guess = 0;
      for (std::size_t group = 1; group < count; ++group) {
        if (halves[half](group, bin) > halves[half](guess, bin)) guess = group;
      }
      right += halves[1 - half](guess, bin) / 2;
    }
  }
  return std::clamp(1 - (right - 1) / static_cast<double>(count - 1), 0.0, 1.0);
}

std::size_t bins_for(std::size_t rows) { return std::clamp<std::size_t>(std::sqrt(rows) / 2, 4, 30); }

void fill_levels(std::span<const double> values, std::size_t levels, const TargetGroups& groups,
                 BinnedDensity& density) {
  std::vector<double> counts(levels);
  for (const double value : values) {
    if (!std::isnan(value)) ++counts[static_cast<std::size_t>(value)];
  }
  const std::vector<std::size_t> order = highest_first(counts);
  const std::size_t bins = std::min(levels, bins_for(values.size()));
  std::vector<std::size_t> bin_of(levels, bins);  // the last bin holds the other levels and missing values
  for (std::size_t bin = 0; bin < bins; ++bin) bin_of[order[bin]] = bin;
  const auto place = [&](double value) { return std::isnan(value) ? bins : bin_of[static_cast<std::size_t>(value)]; };
  density.shares = shares_in_bins(values, groups, bins + 1, place);
  density.overlap = overlap_of(values, groups, bins + 1, place);
}

void fill_numbers(std::span<const double> values, const TargetGroups& groups, BinnedDensity& density) {
  const std::vector<double> sorted = sorted_values(values);
  if (sorted.empty()) return;
  const auto quantile = [&](double share) {
    return sorted[static_cast<std::size_t>(std::lround(share * static_cast<double>(sorted.size() - 1)))];
  };

  // Overlap is judged on bins of equal counts, so that it does not depend on the scale that is drawn.
  std::size_t bins = bins_for(values.size());
  std::vector<double> cuts;
  for (std::size_t bin = 1; bin < bins; ++bin) cuts.push_back(quantile(static_cast<double>(bin) / bins));
  const auto rank = [&](double value) -> std::ptrdiff_t {
    return std::isnan(value) ? bins : std::lower_bound(cuts.begin(), cuts.end(), value) - cuts.begin();
  };
  density.overlap = overlap_of(values, groups, bins + 1, rank);

  double low = quantile(0.005);
  double high = quantile(0.995);
  density.logarithmic = density.type == ColumnType::number && low > 0 && high > 12 * quantile(0.5);
  const auto scaled = [&](double value) { return density.logarithmic ? std::log10(value) : value; };
  if (const double spread = quantile(0.9) - quantile(0.1); spread > 0 && !density.logarithmic) {
    low = std::max(low, quantile(0.1) - spread);
    high = std::min(high, quantile(0.9) + spread);
  }
  const double range = high > low ? scaled(high) - scaled(low) : std::max(std::abs(high), 1.0);
  double step = round_step(range / static_cast<double>(bins) / 1.5);
  const auto is_whole = [](double value) { return value == std::floor(value); };
  const bool whole = !density.logarithmic && step <= 1 && std::all_of(sorted.begin(), sorted.end(), is_whole);
  if (whole) step = 1;
  density.low = std::floor(scaled(low) / step) * step - (whole ? 0.5 : 0);
  const double needed = std::floor((scaled(high) - density.low) / step) + 1;
  if (!(needed >= 1 && needed <= 100)) return;  // the range is too wide or too narrow for a double
  bins = static_cast<std::size_t>(needed);
  density.high = density.low + step * needed;
  density.shares = shares_in_bins(values, groups, bins, [&](double value) {
    const double bin = (scaled(value) - density.low) / step;
    return bin >= 0 && bin < needed ? static_cast<std::ptrdiff_t>(bin) : -1;
  });
}

}  // namespace

TargetGroups group_by_target(const Dataset& data) {
  std::vector<std::string> names = data.target.classes;
  std::vector<double> y = data.y;
  if (!data.target.is_classification() && !y.empty()) {
    names = {"low", "middle", "high"};
    y = sorted_values(y);
    const double lower = y[y.size() / 3];
    const double upper = y[2 * y.size() / 3];
    for (std::size_t row = 0; row < y.size(); ++row) y[row] = (data.y[row] > lower) + (data.y[row] > upper);
  }
  std::vector<double> counts(names.size());
  for (const double group : y) ++counts[static_cast<std::size_t>(group)];
  std::vector<std::size_t> kept = highest_first(counts);
  kept.resize(std::min(kept.size(), most_groups));
  std::erase_if(kept, [&](std::size_t group) { return counts[group] < fewest_rows; });
  std::sort(kept.begin(), kept.end());

  TargetGroups groups;
  std::vector<int> position(names.size(), -1);
  for (const std::size_t group : kept) {
    position[group] = static_cast<int>(groups.names.size());
    groups.names.push_back(names[group]);
  }
  for (std::size_t row = 0; row < y.size(); ++row) {
    groups.of_row.push_back(position[static_cast<std::size_t>(y[row])]);
    groups.weights.push_back(data.weight(row));
  }
  return groups;
}

BinnedDensity density_of(const Column& column, const TargetGroups& groups) {
  const std::vector<double> values = column.to_vector();
  BinnedDensity density{column.type()};
  if (column.is_category()) {
    fill_levels(values, column.spec().levels.size(), groups, density);
  } else {
    fill_numbers(values, groups, density);
  }
  return density;
}

double round_step(double size) {
  const double below = round_down(size);
  return below >= size ? below : round_down(3 * below);
}

}  // namespace winze
