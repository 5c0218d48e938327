#include "winze/data/bins.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <optional>

#include "winze/base/limits.h"
#include "winze/base/random.h"
#include "winze/base/sort.h"
#include "winze/kernels/edge_search.h"

namespace winze {
namespace {

constexpr std::size_t block_rows = 256;

// At least `low`, and below `high` even when the two are neighbouring doubles.
double midway(double low, double high) {
  const double middle = low / 2 + high / 2;
  return middle >= low && middle < high ? middle : low;
}

// One row from each of `count` equal stretches; nothing if there are no more rows than that.
Rows edge_sample(std::size_t rows, int max_bins) {
  const std::size_t count = std::clamp<std::size_t>(256 * max_bins, 16'384, 131'072);
  Rows sample(rows > count ? count : 0);
  Random random{0, "bin edges"};
  for (std::size_t i = 0; i < sample.size(); ++i) {
    const std::size_t first = i * rows / count;
    sample[i] = static_cast<Row>(first + random.below((i + 1) * rows / count - first));
  }
  return sample;
}

struct Tally {
  std::vector<double> values;  // distinct and ascending
  std::vector<double> weights;
};

Tally tally_values(const std::vector<double>& values, std::span<const double> weights) {
  Tally tally{sorted_values(values), std::vector<double>(values.size())};
  std::size_t distinct = 0;
  for (std::size_t i = 0; i < tally.values.size(); ++i) {
    distinct += static_cast<std::size_t>(i == 0 || tally.values[i] != tally.values[distinct - 1]);
    tally.values[distinct - 1] = tally.values[i] + 0.0;
    tally.weights[distinct - 1] += weights.empty() ? 1 : 0;
  }
  tally.values.resize(distinct);
  tally.weights.resize(distinct);
  if (!weights.empty()) {
    std::vector<std::uint32_t> places(values.size());
    EdgeSearch(tally.values).find(values, places.data());
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (places[i] > 0) tally.weights[places[i] - 1] += weights[i];
    }
  }
  return tally;
}

// A value that fills a bin has one to itself; the others share the remaining bins evenly.
std::vector<double> even_edges(const Tally& tally, std::size_t max_bins) {
  const std::vector<double>& weights = tally.weights;
  double light_weight = std::accumulate(weights.begin(), weights.end(), 0.0);
  const double heavy = weights.size() <= max_bins ? 0 : light_weight / static_cast<double>(max_bins);
  auto light_bins = static_cast<double>(max_bins);
  for (const double weight : weights) {
    if (weight < heavy) continue;
    light_weight -= weight;
    --light_bins;
  }
  std::vector<double> edges;
  double filled = 0;
  for (std::size_t i = 0; i + 1 < weights.size() && edges.size() + 1 < max_bins; ++i) {
    if (weights[i] < heavy) {
      filled += weights[i];
      const double wanted = weights[i + 1] >= heavy ? 0 : light_weight;
      if (filled * std::max(light_bins, 0.0) < wanted) continue;
      light_weight -= filled;
      --light_bins;
      filled = 0;
    }
    edges.push_back(midway(tally.values[i], tally.values[i + 1]));
  }
  return edges;
}

Binning bin_numbers(const Column& column, std::span<const double> weights, int max_bins, const Rows& sample) {
  std::vector<double> values = sample.empty() ? column.to_vector() : std::vector<double>(sample.size());
  for (std::size_t i = 0; i < sample.size(); ++i) values[i] = column[sample[i]];
  const std::vector<double> sample_weights = weights.empty() ? std::vector<double>{} : items_at(weights, sample);

  Tally tally = tally_values(values, sample.empty() ? weights : sample_weights);
  Binning binning;
  binning.edges = even_edges(tally, max_bins);
  binning.bins = binning.edges.size() + 2;
  if (sample.empty() && tally.values.size() == binning.bins - 1) binning.values = std::move(tally.values);
  return binning;
}

// Among many levels, one with a few rows says nothing that holds for new rows, yet a tree would split on it gladly.
Binning bin_levels(const Column& column, std::span<const double> weights, int max_bins) {
  constexpr std::size_t many_levels = 32;
  constexpr double few_rows = 5;
  const bool copies = counts_copies(weights);
  std::vector<double> rows(column.spec().levels.size());
  for (std::size_t row = 0; row < column.size(); ++row) {
    if (!std::isnan(column[row])) rows.at(static_cast<std::size_t>(column[row])) += copies ? weights[row] : 1;
  }
  Binning binning{.is_category = true, .levels = all_rows(rows.size())};
  std::vector<std::uint32_t>& levels = binning.levels;
  std::erase_if(levels, [&](std::uint32_t level) { return rows[level] == 0; });
  const std::size_t present = levels.size();
  if (present > many_levels) std::erase_if(levels, [&](std::uint32_t level) { return rows[level] < few_rows; });
  sort_highest_first(levels, [&](std::uint32_t level) { return rows[level]; });
  binning.last_is_shared = levels.size() < present || std::ssize(levels) > max_bins;
  if (binning.last_is_shared) levels.resize(std::min<std::size_t>(levels.size(), max_bins - 1));
  binning.bins = 1 + levels.size() + static_cast<std::size_t>(binning.last_is_shared);
  return binning;
}

std::shared_ptr<void> allocate_codes(std::size_t rows, std::size_t bins) {
  if (bins <= narrow_bins + 1) return std::shared_ptr<std::uint8_t[]>(new std::uint8_t[rows]);
  return std::shared_ptr<std::uint16_t[]>(new std::uint16_t[rows]);
}

// Chooses a column's bins, then gives its rows their codes.
class Coder {
 public:
  Coder(const Column& column, Binning binning)
      : column_(column),
        binning_(std::make_shared<const Binning>(std::move(binning))),
        search_(binning_->edges),
        bin_of_level_(column.spec().levels.size(), binning_->last_is_shared ? binning_->bins - 1 : 0),
        codes_(allocate_codes(column.size(), binning_->bins)) {
    for (std::size_t i = 0; i < binning_->levels.size(); ++i) bin_of_level_[binning_->levels[i]] = i + 1;
  }

  void code_block(std::size_t first) const {
    std::array<double, block_rows> values;
    std::array<std::uint32_t, block_rows> bins;
    const std::size_t count = std::min(block_rows, column_.size() - first);
    column_.read(first, {values.data(), count});
    if (binning_->is_category) {
      for (std::size_t i = 0; i < count; ++i) {
        bins[i] = std::isnan(values[i]) ? 0 : bin_of_level_[static_cast<std::size_t>(values[i])];
      }
    } else {
      search_.find({values.data(), count}, bins.data());
    }
    if (binning_->bins <= narrow_bins + 1) {
      std::copy_n(bins.begin(), count, static_cast<std::uint8_t*>(codes_.get()) + first);
    } else {
      std::copy_n(bins.begin(), count, static_cast<std::uint16_t*>(codes_.get()) + first);
    }
  }

  void code_all() const {
    for (std::size_t row = 0; row < column_.size(); row += block_rows) code_block(row);
  }

  BinnedColumn result() const { return {binning_, codes_, column_.size()}; }

 private:
  const Column& column_;
  std::shared_ptr<const Binning> binning_;
  EdgeSearch search_;
  std::vector<std::uint16_t> bin_of_level_;
  std::shared_ptr<void> codes_;
};

}  // namespace

double Binning::threshold(std::size_t last_left, std::size_t first_right) const {
  if (first_right >= bins) return std::numeric_limits<double>::max();
  return values.empty() ? edges[(last_left + first_right - 1) / 2 - 1]
                        : midway(values[last_left - 1], values[first_right - 1]);
}

std::size_t Binning::last_bin_within(double threshold) const {
  if (threshold == std::numeric_limits<double>::max()) return bins - 1;
  const std::vector<double>& tops = values.empty() ? edges : values;
  return std::upper_bound(tops.begin(), tops.end(), threshold) - tops.begin();
}

BinnedColumn BinnedColumn::take(std::span<const Row> rows) const {
  const std::shared_ptr<void> codes = allocate_codes(rows.size(), bins());
  is_narrow() ? gather(rows, static_cast<std::uint8_t*>(codes.get()))
              : gather(rows, static_cast<std::uint16_t*>(codes.get()));
  return {binning_, codes, rows.size()};
}

BinnedColumn bin_column(const Column& column, std::span<const double> weights, int max_bins) {
  Context one_thread(1);
  return bin_table(Table({column}), weights, max_bins, one_thread).front();
}

BinnedColumn bin_shuffled(const Column& column, std::size_t edge_rows, int max_bins) {
  const Coder coder(column, bin_numbers(column, {}, max_bins, all_rows(column.size() > edge_rows ? edge_rows : 0)));
  coder.code_all();
  return coder.result();
}

Bins bin_table(const Table& table, std::span<const double> weights, int max_bins, Context& context) {
  require(max_bins >= 2 && max_bins <= wide_bins, "max_bins must be from 2 to {}; got {}", wide_bins, max_bins);
  require(weights.empty() || weights.size() == table.rows(), "there are {} weights for {} rows", weights.size(),
          table.rows());
  const Rows sample = edge_sample(table.rows(), max_bins);
  // A stretch of columns at a time: few enough that a block of their rows, and their edges, stay in the cache.
  const std::size_t stretch = max_bins <= narrow_bins ? 64 : 16;
  Bins bins;
  for (std::size_t first = 0; first < table.width(); first += stretch) {
    std::vector<std::optional<Coder>> coders(std::min(stretch, table.width() - first));
    context.for_each(coders.size(), [&](std::size_t j) {
      const Column& column = table[first + j];
      coders[j].emplace(column, column.is_category() ? bin_levels(column, weights, max_bins)
                                                     : bin_numbers(column, weights, max_bins, sample));
    });
    context.for_blocks(table.rows(), 8 * block_rows, [&](std::size_t begin, std::size_t end) {
      for (const std::optional<Coder>& coder : coders) {
        for (std::size_t row = begin; row < end; row += block_rows) coder->code_block(row);
      }
    });
    for (const std::optional<Coder>& coder : coders) bins.push_back(coder->result());
  }
  return bins;
}

Bins further_levels(const Column& column, std::span<const double> weights, const BinnedColumn& binned, int max_bins) {
  constexpr std::size_t most_columns = 15;
  const std::size_t each = max_bins - 1;
  Bins further;
  if (!binned.binning().last_is_shared || binned.binning().levels.size() < each) return further;
  const std::vector<std::uint32_t> levels = bin_levels(column, weights, wide_bins).levels;
  for (std::size_t first = each; first < levels.size() && further.size() < most_columns; first += each) {
    const std::size_t count = std::min(each, levels.size() - first);
    const Coder coder(column, {count + 2, true, {}, {}, {&levels[first], &levels[first] + count}, true});
    coder.code_all();
    further.push_back(coder.result());
  }
  return further;
}

bool counts_copies(std::span<const double> weights) {
  return !weights.empty() &&
         std::all_of(weights.begin(), weights.end(), [](double weight) { return weight == std::floor(weight); }) &&
         std::accumulate(weights.begin(), weights.end(), 0.0) <= static_cast<double>(limits::rows);
}

}  // namespace winze
