#include "winze/model/tree_walk.h"

#include <array>
#include <bit>

namespace winze {
namespace {

constexpr std::uint32_t missing_right = 1;
constexpr std::uint32_t on_small_set = 2;
constexpr std::uint32_t on_large_set = 4;
constexpr int flag_bits = 3;
constexpr std::uint32_t small_levels = 63;  // the next bit stands for all later levels
constexpr std::uint64_t leaf_mark = 0xffff'ffff'0000'0000;
constexpr int steps_between_looks = 3;  // at which walkers have reached a leaf
constexpr std::size_t most_walkers = 1'024;

}  // namespace

TreeWalk::TreeWalk(const std::vector<Tree>& trees, std::size_t columns) {
  constexpr std::uint32_t unused = ~std::uint32_t{0};
  std::vector<std::uint32_t> slot_of(columns, unused);
  std::size_t nodes = 0;
  for (const Tree& tree : trees) nodes += tree.nodes.size();
  require(nodes < unused, "the model has {} nodes, which is too many", nodes);
  steps_.resize(nodes);

  std::uint32_t next = 0;
  std::vector<std::uint32_t> place;
  for (const Tree& tree : trees) {
    place.assign(tree.nodes.size(), next);
    roots_.push_back(next++);
    for (std::size_t index = 0; index < tree.nodes.size(); ++index) {
      const Node& node = tree.nodes[index];
      Step& step = steps_[place[index]];
      if (node.is_leaf()) {
        step = {leaf_mark | index, place[index], 0};
        continue;
      }
      if (slot_of[node.column] == unused) {
        slot_of[node.column] = static_cast<std::uint32_t>(columns_.size());
        columns_.push_back(node.column);
      }
      step = step_for(tree, node, slot_of[node.column]);
      step.left = place[node.left] = next++;
      place[node.right] = next++;
    }
  }
}

TreeWalk::Step TreeWalk::step_for(const Tree& tree, const Node& node, std::uint32_t slot) {
  const std::uint32_t flagged = slot << flag_bits | (node.missing_left ? 0 : missing_right);
  if (node.level_set < 0) return {std::bit_cast<std::uint64_t>(node.threshold), 0, flagged};
  has_categories_ = true;
  const std::vector<std::uint32_t>& levels = tree.level_sets[node.level_set];
  if (!levels.empty() && levels.back() >= small_levels) {
    large_sets_.push_back(levels);
    return {large_sets_.size() - 1, 0, flagged | on_large_set};
  }
  std::uint64_t right = ~std::uint64_t{0};
  for (const std::uint32_t level : levels) right ^= std::uint64_t{1} << level;
  return {right, 0, flagged | on_small_set};
}

inline bool TreeWalk::goes_right(const Step& step, double value) const {
  const auto absent = static_cast<std::uint32_t>(std::isnan(value));
  if ((step.slot & on_large_set) != 0 && absent == 0) [[unlikely]] {
    const std::vector<std::uint32_t>& levels = large_sets_[step.operand];
    return !std::binary_search(levels.begin(), levels.end(), static_cast<std::uint32_t>(value));
  }
  const double capped = std::abs(value) < small_levels ? std::abs(value) : small_levels;
  const auto by_level = static_cast<std::uint32_t>(step.operand >> static_cast<int>(capped));
  const auto by_number = static_cast<std::uint32_t>(value > std::bit_cast<double>(step.operand));
  const std::uint32_t on_set = step.slot / on_small_set;
  const std::uint32_t known = (by_level & on_set) | (by_number & ~on_set);
  return (((absent & step.slot) | (~absent & known)) & 1) != 0;
}

template <bool numbers_only>
void TreeWalk::walk(std::span<Walker> walkers, const double* values, std::uint32_t* ends) const {
  const Step* steps = steps_.data();
  const std::size_t width = columns_.size();
  const auto advance = [&](std::uint32_t at, const double* row) -> std::uint32_t {
    const Step& step = steps[at];
    const double value = row[step.slot >> flag_bits];
    return step.left + (numbers_only ? value > std::bit_cast<double>(step.operand) : goes_right(step, value));
  };
  for (std::size_t active = walkers.size(); active > 0;) {
    for (int pass = 0; pass < steps_between_looks; ++pass) {
      for (Walker& walker : walkers.first(active)) walker.step = advance(walker.step, values + walker.row * width);
    }
    std::size_t kept = 0;
    for (const Walker walker : walkers.first(active)) {
      ends[walker.number] = walker.step;
      walkers[kept] = walker;
      kept += static_cast<std::size_t>(steps[walker.step].left != walker.step);
    }
    active = kept;
  }
}

void TreeWalk::add_block(const std::vector<Tree>& trees, const Table& table, std::size_t begin, std::size_t end,
                         Matrix& scores, const Context& context) const {
  const std::size_t rows = end - begin;
  const std::size_t width = columns_.size();
  std::vector<double> values(rows * width + 1);
  bool numbers_only = !has_categories_;
  for (std::size_t slot = 0; slot < width; ++slot) {
    const Column& column = table[columns_[slot]];
    for (std::size_t row = 0; row < rows; ++row) {
      values[row * width + slot] = column[begin + row];
      numbers_only &= !std::isnan(values[row * width + slot]);
    }
  }

  std::array<Walker, most_walkers> walkers;
  std::array<std::uint32_t, most_walkers> ends;
  const std::size_t together = most_walkers / rows;
  for (std::size_t first = 0; first < trees.size(); first += together) {
    context.check();
    const std::size_t last = std::min(first + together, trees.size());
    std::uint16_t count = 0;
    for (std::size_t tree = first; tree < last; ++tree) {
      for (std::size_t row = 0; row < rows; ++row, ++count) {
        walkers[count] = {roots_[tree], static_cast<std::uint16_t>(row), count};
      }
    }
    numbers_only ? walk<true>({walkers.data(), count}, values.data(), ends.data())
                 : walk<false>({walkers.data(), count}, values.data(), ends.data());
    const std::uint32_t* leaf = ends.data();
    for (const Tree& tree : std::span(trees).subspan(first, last - first)) {
      for (std::size_t row = begin; row < end; ++row) {
        const std::span<const double> added = tree.values_at(static_cast<std::uint32_t>(steps_[*leaf++].operand));
        for (std::size_t k = 0; k < added.size(); ++k) scores(row, tree.first_score + k) += added[k];
      }
    }
  }
}

void TreeWalk::add_scores(const std::vector<Tree>& trees, const Table& table, Matrix& scores, Context& context) const {
  constexpr std::size_t values_in_cache = 32'768;
  const std::size_t block = std::clamp<std::size_t>(values_in_cache / (columns_.size() + 1), 16, most_walkers);
  context.for_blocks(table.rows(), block, [&](std::size_t begin, std::size_t end) {
    add_block(trees, table, begin, end, scores, context);
    context.progress("predicting", static_cast<double>(end) / static_cast<double>(table.rows()));
  });
}

}  // namespace winze
