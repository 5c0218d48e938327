#include "winze/learn/cut_finder.h"

#include <algorithm>

#include "winze/learn/level_luck.h"

namespace winze {

void CutFinder::try_columns(const NodeView& node, std::span<const std::uint32_t> columns, const Context& context) {
  const std::size_t count = node.rows.size();
  if (keys_.size() < count + few_rows) keys_.resize(count + few_rows);
  is_exact_ = problem_->max_bins == 0 || node.sums.rows <= problem_->max_bins;
  has_few_rows_ = is_exact_ && count <= few_rows;
  for (const std::uint32_t column : columns) {
    const BinnedColumn& bins = problem_->bins[column];
    if (bins.binning().is_category) {
      try_levels(node, column);
    } else if (has_few_rows_ && problem_->has_missing[column] == 0) {
      std::int64_t* keys = next_ordering(node, column, 0);
      bins.with_codes([&](const auto* codes) {
        for (std::size_t i = 0; i < count; ++i) keys[i * few_orderings] = codes[node.rows[i]];
      });
    } else {
      context.check();
      read_keys(node, column);
      try_keys(node, column, 0);
      const bool lacks_some =
          problem_->has_missing[column] != 0 && std::find(&keys_[0], &keys_[count], 0) != &keys_[count];
      if (lacks_some) try_keys(node, column, 1);
    }
  }
  cut_waiting(node);
}

void CutFinder::read_keys(const NodeView& node, std::uint32_t column) {
  problem_->bins[column].gather(node.rows, keys_.data());
}

// Sorted by their mean target, or their share of one of two classes, the levels have their best split as a cut.
// With more classes that is only a guess, made for each of the heaviest few.
void CutFinder::try_levels(const NodeView& node, std::uint32_t column) {
  constexpr std::size_t most_guesses = 3;
  const std::span<const ClassRun> runs = node.sums.runs;
  Rows guesses;
  if (runs.size() > 2) {
    guesses = all_rows(runs.size());
    std::stable_sort(guesses.begin(), guesses.end(), [&](Row a, Row b) { return runs[a].weight > runs[b].weight; });
  }
  for (std::size_t guess = 0; guess < std::clamp<std::size_t>(guesses.size(), 1, most_guesses); ++guess) {
    const std::uint32_t run = guesses.empty() ? 0 : guesses[guess];
    order_levels(node, column, run);
    if (levels_.size() < 2) return;
    try_keys(node, column, run);
    trials_.back().luck = level_luck(levels_.size());
    if (levels_.size() == 2) return;
  }
}

// Lists the node's levels in order, missing among them, and makes each row's key its level's place from 1.
void CutFinder::order_levels(const NodeView& node, std::uint32_t column, std::size_t run) {
  const std::span<const Amount> amounts = node.sums.amounts;
  const std::span<const ClassRun> runs = node.sums.runs;
  read_keys(node, column);
  level_sums_.resize(std::max(level_sums_.size(), problem_->bins[column].bins()));
  key_of_bin_.resize(level_sums_.size());
  levels_.clear();
  for (std::size_t i = 0; i < amounts.size(); ++i) {
    Amount& sum = level_sums_[keys_[i]];
    if (sum.weight == 0) levels_.push_back({0, keys_[i]});
    sum = {sum.weight + amounts[i].weight, runs.empty() ? sum.value + amounts[i].value : 0};
  }
  if (!runs.empty()) {
    for (std::size_t i = run == 0 ? 0 : runs[run - 1].end; i < runs[run].end; ++i) {
      level_sums_[keys_[i]].value += amounts[i].weight;
    }
  }
  for (Level& level : levels_) {
    level.order = level_sums_[level.bin].value / level_sums_[level.bin].weight;
    level_sums_[level.bin] = {};
  }
  std::sort(levels_.begin(), levels_.end(),
            [](const Level& a, const Level& b) { return a.order != b.order ? a.order < b.order : a.bin < b.bin; });
  for (std::size_t place = 0; place < levels_.size(); ++place) {
    key_of_bin_[levels_[place].bin] = std::min<std::int32_t>(place + 1, key_past_all - 1);
  }
  for (std::size_t i = 0; i < amounts.size(); ++i) keys_[i] = key_of_bin_[keys_[i]];
}

void CutFinder::try_keys(const NodeView& node, std::uint32_t column, std::uint32_t variant) {
  const bool by_level = problem_->bins[column].binning().is_category;
  const bool missing_left = !by_level && variant == 1;
  if (!has_few_rows_) {
    const std::int32_t most_slots = is_exact_ || by_level ? 0 : problem_->max_bins;
    trials_.push_back({column, variant, cut_many_rows(node.sums, keys_.data(), missing_left, most_slots, scratch_)});
    return;
  }
  std::int64_t* keys = next_ordering(node, column, variant);
  const std::int32_t key_if_missing = missing_left ? 0 : key_past_all;
  for (std::size_t i = 0; i < node.rows.size(); ++i)
    keys[i * few_orderings] = keys_[i] == 0 ? key_if_missing : keys_[i];
}

// Adds a trial whose cut is found later, and says where its keys go.
inline std::int64_t* CutFinder::next_ordering(const NodeView& node, std::uint32_t column, std::uint32_t variant) {
  if (waiting_ == few_orderings) cut_waiting(node);
  Trial& trial = trials_.emplace_back();
  trial.column = column;
  trial.variant = variant;
  return &few_keys_[waiting_++];
}

void CutFinder::cut_waiting(const NodeView& node) {
  if (waiting_ == 0) return;
  std::array<Cut, few_orderings> cuts;
  cut_few_rows(node.sums, few_keys_.data(), {cuts.data(), waiting_});
  for (std::size_t i = 0; i < waiting_; ++i) trials_[trials_.size() - waiting_ + i].cut = cuts[i];
  waiting_ = 0;
}

Split CutFinder::split_for(const NodeView& node, const Trial& trial) {
  const Binning& binning = problem_->bins[trial.column].binning();
  const bool left_is_heavier = 2 * trial.cut.left_weight > node.sums.total.weight;
  Split split{.column = static_cast<std::int32_t>(trial.column)};
  if (!binning.is_category) {
    if (trial.cut.last_left == 0) {  // only missing values on the left, which is written the other way round
      split.last_left = static_cast<std::uint32_t>(binning.bins - 1);
      split.first_right = key_past_all;
      return split;
    }
    read_keys(node, trial.column);
    const std::span<const std::int32_t> keys(keys_.data(), node.rows.size());
    const bool saw_missing = problem_->has_missing[trial.column] != 0 && next_key(keys, -1) == 0;
    split.missing_left = saw_missing ? trial.variant == 1 : left_is_heavier;
    split.last_left = trial.cut.last_left;
    split.first_right = next_key(keys, trial.cut.last_left);
    return split;
  }
  // Levels that the node never saw go right, so that is made the heavier side; but the shared bin cannot be listed.
  order_levels(node, trial.column, trial.variant);
  const std::span<const Level> low = std::span(levels_).first(trial.cut.last_left);
  const std::span<const Level> high = std::span(levels_).subspan(trial.cut.last_left);
  const auto has_shared = [&](std::span<const Level> side) {
    return std::any_of(side.begin(), side.end(),
                       [&](const Level& level) { return level.bin > std::ssize(binning.levels); });
  };
  for (const Level& level : has_shared(low) || (left_is_heavier && !has_shared(high)) ? high : low) {
    if (level.bin == 0) {
      split.missing_left = true;
    } else {
      split.left_bins.push_back(static_cast<std::uint16_t>(level.bin));
    }
  }
  return split;
}

}  // namespace winze
