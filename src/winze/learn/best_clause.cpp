#include "winze/learn/best_clause.h"

#include <array>

namespace winze {
namespace {

constexpr double refused = -std::numeric_limits<double>::infinity();

// Weights are mostly small counts of rows, for which a table is several times faster than the logarithm.
const auto x_log_x_of_count = []() noexcept {
  std::array<double, 4096> values{};
  for (std::size_t count = 1; count < values.size(); ++count) values[count] = count * std::log(count);
  return values;
}();

double x_log_x(double x) {
  if (x <= 0) return 0;
  const bool is_count = x < x_log_x_of_count.size() && x == static_cast<int>(x);
  return is_count ? x_log_x_of_count[static_cast<int>(x)] : x * std::log(x);
}

struct Cell {
  Row bin;
  Tally tally;
};

// The occupied bins, in an order in which every condition takes the known ones before a cut, or those after it.
struct Histogram {
  Tally missing;
  std::vector<Cell> known;

  // In ascending order of bins.
  void add(Row bin, Tally tally) {
    if (bin != 0 && (known.empty() || known.back().bin != bin)) known.push_back({bin, {}});
    Tally& sum = bin == 0 ? missing : known.back().tally;
    sum = sum + tally;
  }
};

// Sorting a few rows is quicker than clearing and reading many bins. Both ways add in the same order.
Histogram histogram_of(const BinnedColumn& column, const Sides& rows, std::span<const double> weights) {
  constexpr std::size_t bins_per_sorted_row = 32;
  const std::size_t count = rows.wanted.size() + rows.unwanted.size();
  Histogram histogram;
  if (count * bins_per_sorted_row < column.bins()) {
    std::vector<Cell> cells;
    cells.reserve(count);
    for (const Row row : rows.wanted) cells.push_back({static_cast<Row>(column[row]), {weights[row], 0}});
    for (const Row row : rows.unwanted) cells.push_back({static_cast<Row>(column[row]), {0, weights[row]}});
    std::stable_sort(cells.begin(), cells.end(), [](const Cell& a, const Cell& b) { return a.bin < b.bin; });
    for (const Cell& cell : cells) histogram.add(cell.bin, cell.tally);
    return histogram;
  }
  std::vector<Cell>& cells = histogram.known;
  cells.resize(column.bins());
  column.with_codes([&](const auto* codes) {
    for (const Row row : rows.wanted) cells[codes[row]].tally.wanted += weights[row];
    for (const Row row : rows.unwanted) cells[codes[row]].tally.unwanted += weights[row];
  });
  histogram.missing = cells[0].tally;
  std::size_t occupied = 0;
  for (Row bin = 1; bin < cells.size(); ++bin) {
    const Tally tally = cells[bin].tally;
    cells[occupied] = {bin, tally};
    occupied += tally.total() > 0 ? 1 : 0;
  }
  cells.resize(occupied);
  return histogram;
}

// By their share of wanted rows, drawn toward that of all rows by one row's weight.
void order_levels(std::vector<Cell>& levels, Tally all) {
  const auto share = [prior = all.wanted / all.total()](const Cell& level) {
    return (level.tally.wanted + prior) / (level.tally.total() + 1);
  };
  std::stable_sort(levels.begin(), levels.end(), [&](const Cell& a, const Cell& b) { return share(a) > share(b); });
}

struct Cut {
  double score = refused;
  std::size_t before = 0;  // known cells
  bool takes_first = true;
  bool takes_missing = false;
  Tally inside = {};
};

// Each cut parts the cells into two sets, neither empty, and `score(inside, outside)` judges both ways round.
template <class Score>
Cut best_cut(const Histogram& histogram, Tally all, const Score& score) {
  const bool has_missing = histogram.missing.total() > 0;
  Cut best;
  const auto consider = [&](std::size_t before, Tally first, bool with_missing) {
    const Tally second = all - first;
    if (const double value = score(first, second); value > best.score)
      best = {value, before, true, with_missing, first};
    if (const double value = score(second, first); value > best.score) {
      best = {value, before, false, has_missing && !with_missing, second};
    }
  };
  Tally first;
  for (std::size_t before = 1; before <= histogram.known.size(); ++before) {
    first = first + histogram.known[before - 1].tally;
    const bool is_last = before == histogram.known.size();
    if (!is_last || has_missing) consider(before, first, false);
    if (!is_last && has_missing) consider(before, first + histogram.missing, true);
  }
  return best;
}

double length_of(const Cut& cut, std::size_t occupied, bool is_category, std::size_t columns) {
  const auto count = static_cast<double>(occupied);
  const auto before = static_cast<double>(cut.before);
  // About the logarithm of the number of sets of levels of this size.
  const double members = is_category ? x_log_x(count) - x_log_x(before) - x_log_x(count - before) : 0;
  return std::log(2 * static_cast<double>(columns)) + std::max(members, std::log(count));
}

void spell_levels(Clause& clause, const Cut& cut, const std::vector<Cell>& known, const Binning& binning,
                  std::size_t levels) {
  std::vector<std::uint8_t>& passes = clause.passing_bins;
  passes.assign(binning.bins, 0);
  passes[0] = static_cast<std::uint8_t>(cut.takes_missing);
  for (std::size_t i = 0; i < known.size(); ++i) passes[known[i].bin] = (i < cut.before) == cut.takes_first ? 1 : 0;
  std::vector<bool> taken(levels, binning.last_is_shared && passes.back() != 0);
  for (std::size_t i = 0; i < binning.levels.size(); ++i) taken[binning.levels[i]] = passes[i + 1] != 0;
  for (std::uint32_t level = 0; level < levels; ++level) {
    if (taken[level]) clause.condition.levels.push_back(level);
  }
  clause.condition.comparison = clause.condition.levels.empty() ? Comparison::none : Comparison::among;
}

void spell_numbers(Clause& clause, const Cut& cut, const std::vector<Cell>& known, const Binning& binning) {
  auto first_high = static_cast<Row>(binning.bins);
  if (cut.before == known.size()) {
    clause.condition.comparison = cut.takes_first ? Comparison::any : Comparison::none;
  } else {
    first_high = (known[cut.before - 1].bin + known[cut.before].bin + 1) / 2;  // midway across any empty bins
    clause.condition.comparison = cut.takes_first ? Comparison::at_most : Comparison::above;
    clause.condition.threshold = binning.threshold(first_high - 1, first_high);
  }
  clause.first_bin = cut.takes_first ? 1 : first_high;
  clause.end_bin = cut.takes_first ? first_high : static_cast<Row>(binning.bins);
}

}  // namespace

bool Clause::implies(const Clause& other) const {
  return condition.column == other.condition.column && (other.condition.or_missing || !condition.or_missing) &&
         (first_bin == end_bin || (first_bin >= other.first_bin && end_bin <= other.end_bin)) &&
         std::equal(passing_bins.begin(), passing_bins.end(), other.passing_bins.begin(), std::less_equal<>());
}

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
  const auto keep_if = [&](const auto& passes) {
    bins_[clause.condition.column].with_codes([&](const auto* codes) {
      for (const Row row : rows) {
        kept[count] = row;
        count += passes(codes[row]);
      }
    });
  };
  if (clause.passing_bins.empty()) {
    keep_if([first = clause.first_bin, span = clause.end_bin - clause.first_bin,
             or_missing = static_cast<int>(clause.condition.or_missing)](Row bin) {
      return static_cast<int>(bin - first < span) | (static_cast<int>(bin == 0) & or_missing);
    });
  } else {
    keep_if([passes = clause.passing_bins.data()](Row bin) { return passes[bin]; });
  }
  kept.resize(count);
  return kept;
}

// `score` picks each column's cut, and `rank(cut, length)` picks among the columns. Ties go to the lower column.
template <class Score, class Rank>
std::optional<Clause> ClauseFinder::best(const Sides& rows, Tally all, const Score& score, const Rank& rank) const {
  struct Offer {
    double rank = refused;
    Clause clause;
  };
  constexpr std::size_t cells_per_task = 30'000;
  std::vector<Offer> offers(bins_.size());
  const std::size_t group = 1 + cells_per_task / (rows.wanted.size() + rows.unwanted.size() + narrow_bins);
  context_.for_blocks(bins_.size(), group, [&](std::size_t begin, std::size_t end) {
    for (std::size_t column = begin; column < end; ++column) {
      const Binning& binning = bins_[column].binning();
      Histogram histogram = histogram_of(bins_[column], rows, weights_);
      if (binning.is_category) order_levels(histogram.known, all);
      const Cut cut = best_cut(histogram, all, score);
      if (cut.score == refused) continue;
      Clause& clause = offers[column].clause;
      clause.condition = {.column = column, .or_missing = cut.takes_missing};
      clause.length = length_of(cut, histogram.known.size(), binning.is_category, bins_.size());
      clause.inside = cut.inside;
      offers[column].rank = rank(cut, clause.length);
      if (binning.is_category) {
        spell_levels(clause, cut, histogram.known, binning, table_[column].spec().levels.size());
      } else {
        spell_numbers(clause, cut, histogram.known, binning);
      }
    }
  });
  const auto chosen =
      std::max_element(offers.begin(), offers.end(), [](const Offer& a, const Offer& b) { return a.rank < b.rank; });
  if (chosen == offers.end() || chosen->rank == refused) return std::nullopt;
  return std::move(chosen->clause);
}

std::optional<Clause> ClauseFinder::best_split(const Sides& rows, RuleCriterion criterion) const {
  const Tally all = tally(rows);
  const double before = information(all);
  const auto score = [&](Tally inside, Tally outside) {
    const double excess = inside.wanted * outside.unwanted - inside.unwanted * outside.wanted;
    if (excess < 0 || inside.wanted <= 0 || outside.total() <= 0) return refused;
    if (criterion == RuleCriterion::gini) return excess * excess / (inside.total() * outside.total());
    const double gain = before - information(inside) - information(outside);
    // The added nat keeps a split that cuts off one or two rows from having the best ratio.
    return criterion == RuleCriterion::entropy ? gain : gain / (1 + information({inside.total(), outside.total()}));
  };
  const auto rank = [&](const Cut& cut, double length) {
    const double gain = before - information(cut.inside) - information(all - cut.inside);
    return gain > length ? cut.score * (1 - length / gain) : gain - length;
  };
  return best(rows, all, score, rank);
}

std::optional<Clause> ClauseFinder::best_cover(const Sides& rows, double strictness, double price) const {
  return best(
      rows, tally(rows), [&](Tally inside, Tally /*outside*/) { return inside.wanted - strictness * inside.unwanted; },
      [&](const Cut& cut, double length) { return cut.score - price * length; });
}

}  // namespace winze
