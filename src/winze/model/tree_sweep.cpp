#include "winze/model/tree_sweep.h"

namespace winze {
namespace {

constexpr std::size_t most_leaves = 256;
constexpr std::size_t most_marks = 254;
constexpr std::size_t most_sources = 48;
constexpr std::size_t trees_together = 4;
constexpr double no_limit = std::numeric_limits<double>::max();

using Leaves = std::array<std::uint8_t, leaf_block>;

// A row's sum stays in a register while several trees add to it, still in their order.
template <std::size_t count>
void add_values(const Leaves* leaves, const std::array<const double*, trees_together> values, std::size_t rows,
                double* sums) {
  for (std::size_t row = 0; row < rows; ++row) {
    double sum = sums[row];
#pragma GCC unroll 4
    for (std::size_t tree = 0; tree < count; ++tree) sum += values[tree][leaves[tree][row]];
    sums[row] = sum;
  }
}

}  // namespace

// The thresholds or levels that one source tells apart, distinct and ascending.
struct TreeSweep::Marks {
  std::size_t column;
  std::vector<double> values;

  std::size_t place(double value) const {
    return std::lower_bound(values.begin(), values.end(), value) - values.begin();
  }
  bool lacks(double value) const {
    return value < no_limit && !std::binary_search(values.begin(), values.end(), value);
  }

  // The source, among a column's `own`, that lacks the fewest of the `wanted` marks and has room for them; else a new
  // one.
  static std::uint32_t include(std::vector<Marks>& all, std::vector<std::uint32_t>& own, std::size_t column,
                               const std::vector<double>& wanted) {
    auto best = static_cast<std::uint32_t>(all.size());
    std::size_t fewest = most_marks + 1;
    for (const std::uint32_t source : own) {
      const std::size_t lacking =
          std::count_if(wanted.begin(), wanted.end(), [&](double value) { return all[source].lacks(value); });
      if (lacking >= fewest || all[source].values.size() + lacking > most_marks) continue;
      best = source;
      fewest = lacking;
    }
    if (best == all.size()) {
      own.push_back(best);
      all.push_back({column, {}});
    }
    Marks& marks = all[best];
    for (const double value : wanted) {
      if (marks.lacks(value)) marks.values.insert(marks.values.begin() + marks.place(value), value);
    }
    return best;
  }
};

std::optional<TreeSweep> TreeSweep::make(const std::vector<Tree>& trees, const Schema& schema) {
  if (std::any_of(trees.begin(), trees.end(), [](const Tree& tree) { return tree.nodes.size() >= 2 * most_leaves; }))
    return {};
  std::vector<Marks> marks;
  std::vector<std::vector<std::uint32_t>> sources_of_column(schema.size());
  std::vector<std::uint32_t> source_of_node;
  std::vector<double> wanted;
  for (const Tree& tree : trees) {
    for (const Node& node : tree.nodes) {
      source_of_node.push_back(0);
      if (node.is_leaf()) continue;
      wanted.assign(1, node.threshold);
      if (node.level_set >= 0)
        wanted.assign(tree.level_sets[node.level_set].begin(), tree.level_sets[node.level_set].end());
      if (wanted.size() > most_marks || sources_of_column[node.column].size() > most_sources) return {};
      source_of_node.back() = Marks::include(marks, sources_of_column[node.column], node.column, wanted);
    }
  }

  TreeSweep sweep;
  for (const Marks& own : marks) {
    std::vector<std::uint8_t> byte_of_level;
    if (schema[own.column].is_category()) {
      byte_of_level.assign(schema[own.column].levels.size() + 1, 1);
      for (std::size_t i = 0; i < own.values.size(); ++i)
        byte_of_level[static_cast<std::size_t>(own.values[i])] = i + 2;
    }
    sweep.sources_.push_back({own.column, EdgeSearch(own.values), std::move(byte_of_level)});
  }
  std::span<const std::uint32_t> sources = source_of_node;
  for (const Tree& tree : trees) {
    sweep.trees_.push_back(sweep.small_tree(tree, marks, sources));
    sources = sources.subspan(tree.nodes.size());
  }
  if (std::all_of(trees.begin(), trees.end(), [](const Tree& tree) { return tree.width == 1; })) {
    std::stable_sort(sweep.trees_.begin(), sweep.trees_.end(),
                     [](const SmallTree& a, const SmallTree& b) { return a.first_score < b.first_score; });
  }
  return sweep;
}

ByteSplit TreeSweep::byte_split(const Tree& tree, const Node& node, const Marks& marks, std::uint32_t source) {
  if (node.level_set < 0) {
    // The shift makes the comparison signed, and takes byte 0 round to the top if missing values go right.
    const int shift = node.missing_left ? -128 : -129;
    const int last_left = static_cast<int>(marks.place(node.threshold)) + 1;
    return {source, -1, 0, 0, static_cast<std::int8_t>(shift), static_cast<std::int8_t>(last_left + shift)};
  }
  ByteSet& right = sets_.emplace_back();
  right.fill(0xff);
  const auto send_left = [&](std::size_t byte) { right[byte / 8] &= ~(1 << byte % 8); };
  if (node.missing_left) send_left(0);
  for (const std::uint32_t level : tree.level_sets[node.level_set]) send_left(marks.place(level) + 2);
  return {source, static_cast<std::int32_t>(sets_.size() - 1), 0, 0, 0, 0};
}

TreeSweep::SmallTree TreeSweep::small_tree(const Tree& tree, const std::vector<Marks>& marks,
                                           std::span<const std::uint32_t> source_of) {
  const std::size_t count = tree.nodes.size();
  std::vector<std::size_t> leaves(count, 1);
  for (std::size_t i = count; i-- > 0;) {
    if (!tree.nodes[i].is_leaf()) leaves[i] = leaves[tree.nodes[i].left] + leaves[tree.nodes[i].right];
  }
  SmallTree small{{}, std::vector<double>(leaves[0] * tree.width), tree.first_score, tree.width};
  std::vector<std::uint8_t> leftmost(count);
  for (std::size_t i = 0; i < count; ++i) {
    const Node& node = tree.nodes[i];
    if (node.is_leaf()) {
      for (std::size_t k = 0; k < tree.width; ++k) small.values[k * leaves[0] + leftmost[i]] = tree.values_at(i)[k];
      continue;
    }
    ByteSplit& split = small.splits.emplace_back(byte_split(tree, node, marks[source_of[i]], source_of[i]));
    split.from = leftmost[node.left] = leftmost[i];
    split.to = leftmost[node.right] = leftmost[i] + leaves[node.left];
  }
  return small;
}

void TreeSweep::read_bytes(const Table& table, std::size_t first, std::size_t rows, std::uint8_t* bytes) const {
  std::array<double, leaf_block> values;
  std::array<std::uint32_t, leaf_block> places{};
  for (const Source& source : sources_) {
    table[source.column].read(first, {values.data(), rows});
    if (source.byte_of_level.empty()) {
      source.thresholds.find({values.data(), rows}, places.data());
    } else {
      for (std::size_t i = 0; i < rows; ++i) {
        places[i] = std::isnan(values[i]) ? 0 : source.byte_of_level.at(static_cast<std::size_t>(values[i]));
      }
    }
    bytes = std::copy(places.begin(), places.end(), bytes);
  }
}

void TreeSweep::add_leaves(const std::uint8_t* bytes, std::size_t rows, double* sums) const {
  static constexpr std::array by_count{add_values<1>, add_values<2>, add_values<3>, add_values<trees_together>};
  std::array<Leaves, trees_together> leaves;
  std::array<const double*, trees_together> values{};
  for (std::size_t first = 0, count = 0; first < trees_.size(); first += count) {
    const SmallTree* group = &trees_[first];
    for (count = 0; count < std::min(trees_together, trees_.size() - first); ++count) {
      if (group[count].first_score != group->first_score || group[count].width != group->width) break;
      find_leaves(group[count].splits, sets_.data(), bytes, leaves[count].data());
    }
    for (std::size_t k = 0; k < group->width; ++k) {
      for (std::size_t i = 0; i < count; ++i) values[i] = &group[i].values[k * (group[i].splits.size() + 1)];
      by_count[count - 1](leaves.data(), values, rows, sums + (group->first_score + k) * leaf_block);
    }
  }
}

void TreeSweep::add_scores(const Table& table, Matrix& scores, Context& context) const {
  context.for_blocks(table.rows(), 4 * leaf_block, [&](std::size_t begin, std::size_t end) {
    std::vector<std::uint8_t> bytes(sources_.size() * leaf_block);
    std::vector<double> sums(scores.columns * leaf_block);
    for (std::size_t first = begin; first < end; first += leaf_block) {
      const std::size_t rows = std::min(leaf_block, end - first);
      read_bytes(table, first, rows, bytes.data());
      for (std::size_t k = 0; k < scores.columns; ++k) {
        for (std::size_t i = 0; i < rows; ++i) sums[k * leaf_block + i] = scores(first + i, k);
      }
      add_leaves(bytes.data(), rows, sums.data());
      for (std::size_t k = 0; k < scores.columns; ++k) {
        for (std::size_t i = 0; i < rows; ++i) scores(first + i, k) = sums[k * leaf_block + i];
      }
    }
    context.progress("predicting", static_cast<double>(end) / static_cast<double>(table.rows()));
  });
}

}  // namespace winze
