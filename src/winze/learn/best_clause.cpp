#include "winze/learn/best_clause.h"

#include <array>

namespace winze {
namespace {

constexpr double refused = -std::numeric_limits<double>::infinity();

// Weights are mostly small counts of rows, for which a table is several times faster than the logarithm.
double x_log_x(double x) {
  static const auto of_count = [] {
    std::array<double, 4096> values{};
    for (std::size_t count = 1; count < values.size(); ++count) values[count] = count * std::log(count);
    return values;
  }();
  if (x <= 0) return 0;
  return x < of_count.size() && x == static_cast<int>(x) ? of_count[static_cast<int>(x)] : x * std::log(x);
}

// The occupied bins of known values, in an order in which every condition takes those before a cut, or those after it.
Rows ordered_bins(const std::vector<Tally>& histogram, bool is_category, Tally all) {
  Rows order;
  for (Row bin = 1; bin < histogram.size(); ++bin) {
    if (histogram[bin].total() > 0) order.push_back(bin);
  }
  if (is_category) {
    const auto share = [&](Row bin) {
      return (histogram[bin].wanted + all.wanted / all.total()) / (histogram[bin].total() + 1);
    };
    std::stable_sort(order.begin(), order.end(), [&](Row a, Row b) { return share(a) > share(b); });
  }
  return order;
}

struct Cut {
  double score = refused;
  std::size_t before = 0;  // ordered bins
  bool takes_first = true;
  bool takes_missing = false;
  Tally inside = {};
};

// Each cut parts the bins into two sets, neither empty, and `score(inside, outside)` judges both ways round.
template <class Score>
Cut best_cut(const std::vector<Tally>& histogram, const Rows& order, Tally all, const Score& score) {
  Cut best;
  const auto consider = [&](std::size_t before, Tally first, bool with_missing, bool has_missing) {
    const Tally second = all - first;
    if (const double value = score(first, second); value > best.score)
      best = {value, before, true, with_missing, first};
    if (const double value = score(second, first); value > best.score) {
      best = {value, before, false, has_missing && !with_missing, second};
    }
  };
  const bool has_missing = histogram[0].total() > 0;
  Tally first;
  for (std::size_t before = 1; before <= order.size(); ++before) {
    first = first + histogram[order[before - 1]];
    const bool is_last = before == order.size();
    if (!is_last || has_missing) consider(before, first, false, has_missing);
    if (!is_last && has_missing) consider(before, first + histogram[0], true, true);
  }
  return best;
}

double length_of(const Cut& cut, std::size_t occupied, bool is_category, std::size_t columns) {
  const auto count = static_cast<double>(occupied);
  const auto before = static_cast<double>(cut.before);
  // A set of levels takes its size, and about the logarithm of the number of sets of that size.
  const double members = is_category ? x_log_x(count) - x_log_x(before) - x_log_x(count - before) : 0;
  return std::log(2 * static_cast<double>(columns)) + std::max(members, std::log(count));
}

void spell_out(Clause& clause, const Cut& cut, const Rows& order, const Binning& binning, const Column& column) {
  Condition& condition = clause.condition;
  std::vector<std::uint8_t>& passes = clause.passes;
  passes.assign(binning.bins, 0);
  passes[0] = condition.or_missing = cut.takes_missing;
  if (cut.before == order.size() && (!binning.is_category || !cut.takes_first)) {
    condition.comparison = cut.takes_first ? Comparison::any : Comparison::none;
    std::fill(passes.begin() + 1, passes.end(), cut.takes_first);
  } else if (binning.is_category) {
    condition.comparison = Comparison::among;
    for (std::size_t i = 0; i < order.size(); ++i) passes[order[i]] = (i < cut.before) == cut.takes_first;
    std::vector<bool> taken(column.spec().levels.size(), binning.last_is_shared && passes.back() != 0);
    for (std::size_t i = 0; i < binning.levels.size(); ++i) taken[binning.levels[i]] = passes[i + 1] != 0;
    for (std::uint32_t level = 0; level < taken.size(); ++level) {
      if (taken[level]) condition.levels.push_back(level);
    }
  } else {
    const std::size_t last_low = (order[cut.before - 1] + order[cut.before] - 1) / 2;  // midway across any empty bins
    condition.comparison = cut.takes_first ? Comparison::at_most : Comparison::above;
    condition.threshold = binning.threshold(last_low, last_low + 1);
    for (std::size_t bin = 1; bin < binning.bins; ++bin) passes[bin] = (bin <= last_low) == cut.takes_first;
  }
}

template <class Use>
void with_codes(const BinnedColumn& column, const Use& use) {
  if (column.is_narrow()) {
    use(column.narrow());
  } else {
    use(column.wide());
  }
}

}  // namespace

double information(Tally tally) { return x_log_x(tally.total()) - x_log_x(tally.wanted) - x_log_x(tally.unwanted); }

Tally ClauseFinder::tally(const Sides& rows) const {
  Tally sum;
  for (const Row row : rows.wanted) sum.wanted += weights_[row];
  for (const Row row : rows.unwanted) sum.unwanted += weights_[row];
  return sum;
}

Rows ClauseFinder::passing(const Clause& clause, const Rows& rows) const {
  Rows kept(rows.size());
  std::size_t count = 0;
  with_codes(bins_[clause.condition.column], [&](const auto* codes) {
    for (const Row row : rows) {
      kept[count] = row;
      count += clause.passes[codes[row]];
    }
  });
  kept.resize(count);
  return kept;
}

std::vector<Tally> ClauseFinder::histogram(const Sides& rows, std::size_t column) const {
  std::vector<Tally> sums(bins_[column].bins());
  with_codes(bins_[column], [&](const auto* codes) {
    for (const Row row : rows.wanted) sums[codes[row]].wanted += weights_[row];
    for (const Row row : rows.unwanted) sums[codes[row]].unwanted += weights_[row];
  });
  return sums;
}

// `score` picks each column's cut, and `rank(cut, all, length)` picks among the columns. Ties go to the lower column.
template <class Score, class Rank>
std::optional<Clause> ClauseFinder::best(const Sides& rows, const Score& score, const Rank& rank) const {
  struct Offer {
    Cut cut;
    Rows order;
    double length = 0;
  };
  constexpr std::size_t cells_per_task = 30'000;
  const Tally all = tally(rows);
  std::vector<Offer> offers(bins_.size());
  const std::size_t group = 1 + cells_per_task / (rows.wanted.size() + rows.unwanted.size() + narrow_bins);
  context_.for_blocks(bins_.size(), group, [&](std::size_t begin, std::size_t end) {
    for (std::size_t column = begin; column < end; ++column) {
      const bool is_category = bins_[column].binning().is_category;
      const std::vector<Tally> sums = histogram(rows, column);
      Offer& offer = offers[column];
      offer.order = ordered_bins(sums, is_category, all);
      offer.cut = best_cut(sums, offer.order, all, score);
      offer.length = length_of(offer.cut, offer.order.size(), is_category, bins_.size());
    }
  });
  const Offer* chosen = nullptr;
  for (const Offer& offer : offers) {
    if (offer.cut.score == refused) continue;
    if (chosen == nullptr || rank(offer.cut, all, offer.length) > rank(chosen->cut, all, chosen->length))
      chosen = &offer;
  }
  if (chosen == nullptr) return std::nullopt;
  Clause clause{{static_cast<std::size_t>(chosen - offers.data())}, {}, chosen->length, chosen->cut.inside};
  spell_out(clause, chosen->cut, chosen->order, bins_[clause.condition.column].binning(),
            table_[clause.condition.column]);
  return clause;
}

std::optional<Clause> ClauseFinder::best_split(const Sides& rows, RuleCriterion criterion) const {
  const double before = information(tally(rows));
  const auto score = [&](Tally inside, Tally outside) {
    const double excess = inside.wanted * outside.unwanted - inside.unwanted * outside.wanted;
    if (excess < 0 || inside.wanted <= 0 || outside.total() <= 0) return refused;
    if (criterion == RuleCriterion::gini) return excess * excess / (inside.total() * outside.total());
    const double gain = before - information(inside) - information(outside);
    // The added nat keeps a split that cuts off one or two rows from having the best ratio.
    return criterion == RuleCriterion::entropy ? gain : gain / (1 + information({inside.total(), outside.total()}));
  };
  const auto rank = [&](const Cut& cut, Tally all, double length) {
    const double gain = before - information(cut.inside) - information(all - cut.inside);
    return gain > length ? cut.score * (1 - length / gain) : gain - length;
  };
  return best(rows, score, rank);
}

std::optional<Clause> ClauseFinder::best_cover(const Sides& rows, double strictness, double price) const {
  return best(
      rows, [&](Tally inside, Tally /*outside*/) { return inside.wanted - strictness * inside.unwanted; },
      [&](const Cut& cut, Tally /*all*/, double length) { return cut.score - price * length; });
}

}  // namespace winze
