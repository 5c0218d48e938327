#include "winze/learn/prune.h"

#include <array>
#include <utility>

namespace winze {
namespace {

// A split, with those below it that would be cut no sooner.
struct Bough {
  double alpha = 0;
  double rise = 0;  // in impurity, when they are cut
  std::size_t splits = 0;
  bool is_step = false;                       // else a leaf, or part of a link above
  std::array<std::int32_t, 2> below{-1, -1};  // in a skew heap with the largest alpha on top
};

std::int32_t merge_heaps(std::vector<Bough>& links, std::int32_t a, std::int32_t b) {
  std::int32_t top = -1;
  std::int32_t* slot = &top;
  while (a >= 0 && b >= 0) {
    if (links[a].alpha < links[b].alpha) std::swap(a, b);
    *slot = a;
    std::swap(links[a].below[0], links[a].below[1]);
    slot = links[a].below.data();
    a = *slot;
  }
  *slot = std::max(a, b);
  return top;
}

double risk(const Tree& tree, std::size_t node) {
  return tree.nodes[0].cover > 0 ? tree.nodes[node].impurity * tree.nodes[node].cover / tree.nodes[0].cover : 0;
}

// From the leaves up, in O(n log n): each split takes over the links below it that are at least as strong as it is.
std::vector<Bough> find_links(const Tree& tree) {
  std::vector<Bough> links(tree.nodes.size());
  for (auto index = static_cast<std::int32_t>(links.size()); index-- > 0;) {
    const Node& node = tree.nodes[index];
    if (node.is_leaf()) continue;
    Bough& link = links[index];
    link.alpha = link.rise = std::max(0.0, risk(tree, index) - (risk(tree, node.left) + risk(tree, node.right)));
    link.splits = 1;
    link.is_step = true;
    const auto heap_of = [&](std::int32_t child) { return tree.nodes[child].is_leaf() ? -1 : child; };
    std::int32_t heap = merge_heaps(links, heap_of(node.left), heap_of(node.right));
    while (heap >= 0 && links[heap].alpha >= link.alpha) {
      Bough& strongest = links[heap];
      strongest.is_step = false;
      link.rise += strongest.rise;
      link.splits += strongest.splits;
      link.alpha = link.rise / static_cast<double>(link.splits);
      heap = merge_heaps(links, strongest.below[0], strongest.below[1]);
    }
    link.below[0] = heap;
  }
  return links;
}

}  // namespace

PruningPath pruning_path(const Tree& tree) {
  std::vector<Bough> steps = find_links(tree);
  std::erase_if(steps, [](const Bough& link) { return !link.is_step; });
  std::stable_sort(steps.begin(), steps.end(), [](const Bough& a, const Bough& b) { return a.alpha < b.alpha; });
  PruningPath path{{0}, {0}, {(tree.nodes.size() + 1) / 2}};
  for (std::size_t node = 0; node < tree.nodes.size(); ++node) {
    if (tree.nodes[node].is_leaf()) path.impurities[0] += risk(tree, node);
  }
  for (const Bough& step : steps) {
    path.ccp_alphas.push_back(step.alpha);
    path.impurities.push_back(path.impurities.back() + step.rise);
    path.leaves.push_back(path.leaves.back() - step.splits);
  }
  return path;
}

std::vector<double> collapse_alphas(const Tree& tree) {
  const std::vector<Bough> links = find_links(tree);
  std::vector<double> alphas(links.size(), links[0].alpha);
  for (std::size_t index = 0; index < links.size(); ++index) {
    const Node& node = tree.nodes[index];
    if (node.is_leaf()) continue;
    for (const std::int32_t child : {node.left, node.right})
      alphas[child] = std::min(alphas[index], links[child].alpha);
  }
  return alphas;
}

Tree pruned(const Tree& tree, double alpha) {
  const std::vector<double> alphas = collapse_alphas(tree);
  Tree kept{.width = tree.width, .first_score = tree.first_score};
  std::vector<std::int32_t> sources{0};
  for (std::size_t next = 0; next < sources.size(); ++next) {
    const std::int32_t source = sources[next];
    Node node = tree.nodes[source];
    if (node.is_leaf() || alphas[source] <= alpha) {
      node = {.cover = node.cover, .impurity = node.impurity};
    } else {
      for (std::int32_t* child : {&node.left, &node.right}) {
        sources.push_back(std::exchange(*child, static_cast<std::int32_t>(sources.size())));
      }
      if (node.level_set >= 0) {
        kept.level_sets.push_back(tree.level_sets[node.level_set]);
        node.level_set = static_cast<std::int32_t>(kept.level_sets.size() - 1);
      }
    }
    kept.nodes.push_back(node);
    kept.values.insert(kept.values.end(), tree.values_at(source).begin(), tree.values_at(source).end());
  }
  return kept;
}

}  // namespace winze
