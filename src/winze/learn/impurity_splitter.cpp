#include "winze/learn/impurity_splitter.h"

#include <numbers>

#include "winze/learn/draw.h"
#include "winze/learn/fixed_point.h"

namespace winze {
namespace {

// Amounts are multiples of this, and their magnitudes sum to less than 1.
constexpr double grain = 0x1p-50;
constexpr std::size_t values_worth_threads = 4'096;

double entropy_term(double share) { return share > 0 ? -share * std::log2(share) : 0; }

}  // namespace

ImpuritySplitter::ImpuritySplitter(const TreeProblem& problem, bool shares_work, Context& context)
    : problem_(problem),
      context_(context),
      of_row_(problem.data.rows()),
      columns_(all_rows(problem.bins.size())),
      columns_per_node_(columns_.size()),
      is_spent_(columns_.size()),
      finders_(shares_work ? context.threads() : 1, CutFinder(problem)) {}

void ImpuritySplitter::weigh(std::span<const Row> rows, FunctionRef<double(Row)> copy_weight) {
  const std::vector<double>& y = problem_.data.y;
  double low = y[rows.front()];
  double high = low;
  for (const Row row : rows) {
    low = std::min(low, y[row]);
    high = std::max(high, y[row]);
  }
  // Taking off a large offset leaves the bits for what varies.
  const double origin = problem_.data.target.is_classification() ? 0 : std::clamp(0.0, low, high);
  double weights = 0;
  double magnitudes = 0;
  bool all_whole = true;
  for (const Row row : rows) {
    const double weight = copy_weight(row);
    const Amount& amount = of_row_[row] = {weight, weight * (y[row] - origin)};
    weights += weight * problem_.copies_of(row);
    magnitudes += std::abs(amount.value) * problem_.copies_of(row);
    all_whole &= weight == nearest_whole(weight);
  }
  const double weight_scale = power_of_two_scale(weights, 1 / grain);
  const double value_scale =
      problem_.data.target.is_classification() ? weight_scale : power_of_two_scale(magnitudes, 1 / grain);
  weight_unit_ = 1 / (weight_scale * grain);
  value_unit_ = 1 / (value_scale * grain);

  const auto on_grid = [&](double weight) { return std::max(1.0, nearest_whole(weight * weight_scale)) * grain; };
  const bool is_regression = !problem_.data.target.is_classification();
  const double first = on_grid(of_row_[rows.front()].weight);
  bool even = true;
  total_weight_ = 0;
  for (const Row row : rows) {
    Amount& amount = of_row_[row];
    const double weight = on_grid(amount.weight);
    const double value = is_regression ? nearest_whole(amount.value * value_scale) * grain
                         : problem_.measure == Measure::squared_error ? weight * y[row]
                                                                      : 1;
    amount = {weight * problem_.copies_of(row), value * problem_.copies_of(row)};
    even &= weight == first;
    total_weight_ += amount.weight;
  }
  even_weight_ = even ? first : 0;
  node_.has_exact_squares = all_whole && weights < (1 << 26);
  amounts_.resize(rows.size());
  const bool counts_apart =
      !even && problem_.options.min_samples_leaf > 1 && problem_.measure == Measure::squared_error;
  counts_.resize(counts_apart ? rows.size() : 0);
}

void ImpuritySplitter::draw_columns(std::vector<std::uint32_t> columns, std::size_t count, Random random) {
  columns_ = std::move(columns);
  columns_per_node_ = count;
  random_ = random;
}

void ImpuritySplitter::examine_children(const Bud& parent, Bud& left, Bud& right, Tree& tree) {
  examine(left, parent.spent_columns, tree);
  examine(right, parent.spent_columns, tree);
}

// This and the next two gather the node's amounts and their total, set its values, and return its impurity.
double ImpuritySplitter::sum_values(std::span<const Row> rows, std::span<double> values) {
  const double* y = problem_.data.y.data();
  const double first = y[rows.front()];
  Amount total;
  double offsets = 0;
  double squares = 0;
  Amount* amounts = amounts_.data();
  for (const Row row : rows) {
    const Amount amount = *amounts++ = of_row_[row];
    const double offset = y[row] - first;
    total = {total.weight + amount.weight, total.value + amount.value};
    offsets += amount.weight * offset;
    squares += amount.weight * offset * offset;
  }
  node_.total = total;
  require(std::isfinite(squares), "the target's values are too far apart to square; rescale them");
  const double shift = offsets / total.weight;
  values[0] = first + shift;
  return std::max(0.0, squares / total.weight - shift * shift);
}

double ImpuritySplitter::sum_two_classes(std::span<const Row> rows, std::span<double> values) {
  Amount total;
  Amount* amounts = amounts_.data();
  for (const Row row : rows) {
    const Amount amount = *amounts++ = of_row_[row];
    total = {total.weight + amount.weight, total.value + amount.value};
  }
  node_.total = total;
  values[0] = (total.weight - total.value) / total.weight;
  values[1] = total.value / total.weight;
  return 2 * values[0] * values[1];
}

double ImpuritySplitter::sum_classes(std::span<const Row> rows, std::span<double> values) {
  const double* y = problem_.data.y.data();
  runs_.clear();
  Amount total;
  for (std::size_t i = 0; i < rows.size();) {
    const double label = y[rows[i]];
    double weight = 0;
    for (; i < rows.size() && y[rows[i]] == label; ++i) {
      amounts_[i] = of_row_[rows[i]];
      weight += amounts_[i].weight;
    }
    runs_.push_back({i, weight});
    total.weight += weight;
  }
  node_.total = total;
  double impurity = 0;
  for (const ClassRun& run : runs_) {
    const double share = values[static_cast<std::size_t>(y[rows[run.end - 1]])] = run.weight / total.weight;
    impurity += problem_.measure == Measure::gini ? share * (1 - share) : entropy_term(share);
  }
  return impurity;
}

void ImpuritySplitter::examine(Bud& bud, const std::vector<std::uint32_t>& spent_above, Tree& tree) {
  const GrowthOptions& options = problem_.options;
  const std::span<double> values(&tree.values[bud.node * tree.width], tree.width);
  const double impurity = problem_.measure != Measure::squared_error ? sum_classes(bud.rows, values)
                          : values.size() == 2                       ? sum_two_classes(bud.rows, values)
                                                                     : sum_values(bud.rows, values);
  node_.rows = problem_.counts_weights ? 0 : static_cast<double>(bud.rows.size());
  for (std::size_t i = 0; problem_.counts_weights && i < bud.rows.size(); ++i)
    node_.rows += problem_.copies_of(bud.rows[i]);
  tree.nodes[bud.node].impurity = impurity;
  tree.nodes[bud.node].cover = node_.total.weight * weight_unit_;
  if (!bud.may_split || impurity == 0 ||
      node_.rows < std::max<double>(options.min_samples_split, 2.0 * options.min_samples_leaf)) {
    return;
  }

  node_.measure = problem_.measure;
  node_.amounts = {amounts_.data(), bud.rows.size()};
  node_.runs = runs_;
  node_.least_weight =
      std::max({grain, even_weight_ * options.min_samples_leaf, total_weight_ * options.min_weight_fraction_leaf});
  node_.least_rows = even_weight_ > 0 || options.min_samples_leaf == 1 ? 0 : options.min_samples_leaf;
  node_.counts = counts_.data();
  if (!counts_.empty()) {
    for (std::size_t i = 0; i < bud.rows.size(); ++i) counts_[i].value = problem_.copies_of(bud.rows[i]);
  }
  const NodeView view{node_, bud.rows};
  bud.spent_columns = spent_above;
  try_columns(view, bud);
  const Trial* best = best_trial(impurity);
  if (best == nullptr) return;
  const double found = gain(best->cut, impurity);
  if (found / total_weight_ + std::numeric_limits<double>::epsilon() * impurity < options.min_impurity_decrease) return;
  bud.split = finders_.front().split_for(view, *best);
  bud.split.gain = found * weight_unit_;
}

void ImpuritySplitter::try_columns(const NodeView& view, Bud& bud) {
  for (const std::uint32_t column : bud.spent_columns) is_spent_[column] = 1;
  const bool any_side_will_do =
      problem_.options.min_samples_leaf == 1 && problem_.options.min_weight_fraction_leaf == 0;
  const std::size_t spent_above = bud.spent_columns.size();
  std::vector<Trial>& trials = finders_.front().trials();
  trials.clear();
  for (std::size_t next = 0, wanted = columns_per_node_; wanted > 0 && next < columns_.size();) {
    batch_.resize(wanted);
    std::size_t count = 0;
    for (; count < wanted && next < columns_.size(); ++next) {
      batch_[count] = random_ ? draw_next(columns_, next, *random_) : columns_[next];
      count += static_cast<std::size_t>(is_spent_[batch_[count]] == 0);
    }
    std::size_t trial = trials.size();
    find_cuts(view, {batch_.data(), count});
    for (const std::uint32_t column : std::span(batch_).first(count)) {
      bool cuts = false;
      for (; trial < trials.size() && trials[trial].column == column; ++trial)
        cuts |= !std::isinf(trials[trial].cut.merit);
      wanted -= static_cast<std::size_t>(cuts);
      // With a least leaf size, fewer rows may yet allow a cut that grouping or the order of levels hid here.
      if (!cuts &&
          (any_side_will_do || (finders_.front().was_exact() && !problem_.bins[column].binning().is_category))) {
        bud.spent_columns.push_back(column);
      }
    }
  }
  for (std::size_t i = 0; i < spent_above; ++i) is_spent_[bud.spent_columns[i]] = 0;
}

void ImpuritySplitter::find_cuts(const NodeView& view, std::span<const std::uint32_t> columns) {
  const std::size_t parts = std::min(finders_.size(), columns.size());
  if (parts <= 1 || view.rows.size() * columns.size() < values_worth_threads) {
    finders_.front().try_columns(view, columns, context_);
    return;
  }
  context_.for_each(parts, [&](std::size_t part) {
    const std::size_t first = columns.size() * part / parts;
    finders_[part].try_columns(view, columns.subspan(first, columns.size() * (part + 1) / parts - first), context_);
  });
  std::vector<Trial>& all = finders_.front().trials();
  for (std::size_t part = 1; part < parts; ++part) {
    all.insert(all.end(), finders_[part].trials().begin(), finders_[part].trials().end());
    finders_[part].trials().clear();
  }
}

// The fall in impurity times weight, with the weight still in its own unit.
double ImpuritySplitter::gain(const Cut& cut, double impurity) const {
  const double weight = node_.total.weight;
  if (problem_.measure == Measure::gini) return std::max(0.0, cut.merit - weight * (1 - impurity));
  if (problem_.measure == Measure::entropy) return std::max(0.0, cut.merit * std::numbers::log2e + weight * impurity);
  const double unit = value_unit_ / weight_unit_;
  return cut.merit / weight * unit * unit * (problem_.criterion == Criterion::gini ? 2 : 1);
}

// By how much one fixed split raises the merit when the target is noise.
double ImpuritySplitter::chance_merit(double impurity) const {
  const double row_weight = node_.total.weight / node_.rows;
  if (problem_.measure == Measure::entropy) return row_weight / 2;
  if (problem_.measure == Measure::gini)
    return row_weight * impurity / std::sqrt(static_cast<double>(runs_.size() - 1));
  return row_weight * impurity / gain({1, 0, 0}, impurity);
}

// A cut that peels off a row or two has a high ratio for no good reason. So, as in C4.5, each column's cut is chosen
// by gain, and the ratio decides only among the columns that gain at least the mean.
const Trial* ImpuritySplitter::best_trial(double impurity) const {
  const std::vector<Trial>& trials = finders_.front().trials();
  const Trial* best = nullptr;
  double top = -std::numeric_limits<double>::infinity();
  const auto merit = [&](const Trial& trial) {
    return trial.luck > 0 ? trial.cut.merit - trial.luck * chance_merit(impurity) : trial.cut.merit;
  };
  for (const Trial& trial : trials) {
    best = merit(trial) > top ? &trial : best;
    top = std::max(top, merit(trial));
  }
  if (best == nullptr || problem_.criterion != Criterion::gain_ratio) return best;

  double merits = 0;
  double count = 0;
  for (const Trial& trial : trials) {
    if (std::isinf(trial.cut.merit)) continue;
    merits += merit(trial);
    ++count;
  }
  const double enough = std::min(top, merits / count);
  const double weight = node_.total.weight;
  top = -1;
  for (const Trial& trial : trials) {
    if (merit(trial) < enough) continue;
    const double left = trial.cut.left_weight;
    const double ratio =
        gain(trial.cut, impurity) / (entropy_term(left / weight) + entropy_term((weight - left) / weight));
    best = ratio > top ? &trial : best;
    top = std::max(top, ratio);
  }
  return best;
}

}  // namespace winze
