#include "winze/select/pairs.h"

#include <algorithm>
#include <array>
#include <mutex>

#include "winze/base/distributions.h"
#include "winze/kernels/dense.h"

namespace winze {
namespace {

enum class Form { difference, plain_product, any_product };
constexpr double forms = 3;
constexpr std::size_t values_per_panel = 128;
constexpr double affordable_work = 3e9;  // in pairs times values, for products of every shape

struct Pair {
  Row first = 0;
  Row second = 0;
  Form form = Form::difference;
  double screened = 0;  // roughly a chi-square with one degree of freedom

  auto key() const { return std::tuple(first, second, form); }
};

// Some columns' values for one form, side by side.
struct Panel {
  std::vector<Row> columns;
  std::vector<const float*> values;
  std::vector<std::size_t> starts = {0};  // of each column's values
  Matrix correlations;                    // of each value with each of the target's components
};

class Screen {
 public:
  Screen(const Probes& probes, const Directions& target, Context& context) : probes_(probes), context_(context) {
    const std::span<const double> roots = probes.tester.roots();
    for (std::size_t row = 0; row < roots.size() && !probes.sample.weights.empty(); ++row) {
      weights_.push_back(static_cast<float>(roots[row] * roots[row]));
    }
    for (const Direction& component : target) {
      const Direction weighted = probes.tester.direction(component);
      pulls_.emplace_back(weighted.begin(), weighted.end());
    }
  }

  // Appends each column's best pair. The first `focused` of `order` are tried with all, and the rest only with those.
  void run(Form form, const Rows& order, std::size_t focused, std::vector<Pair>& pairs) {
    std::vector<Panel> panels = make_panels(form, std::span(order).first(focused));
    const std::size_t leading = panels.size();
    for (Panel& panel : make_panels(form, std::span(order).subspan(focused))) panels.push_back(std::move(panel));
    std::vector<Pair> best(probes_.columns.size());
    std::mutex guard;
    context_.for_each(leading * panels.size(), [&](std::size_t item) {
      const std::size_t a = item / panels.size();
      const std::size_t b = item % panels.size();
      if (b < a) return;
      context_.progress("screening pairs", a, leading);
      const std::vector<Pair> found = best_pairs(form, panels[a], panels[b]);
      const std::lock_guard lock(guard);
      for (const Pair& pair : found) {
        Pair& known = best[pair.first];
        if (std::pair(pair.screened, known.second) > std::pair(known.screened, pair.second)) known = pair;
      }
    });
    for (const Pair& pair : best) {
      if (pair.screened <= 0) continue;
      pairs.push_back({std::min(pair.first, pair.second), std::max(pair.first, pair.second), form, pair.screened});
    }
  }

 private:
  std::vector<Panel> make_panels(Form form, std::span<const Row> columns) const {
    std::vector<Panel> panels;
    for (const Row j : columns) {
      const ColumnProbes& column = probes_.columns[j];
      if (form == Form::difference ? column.linear.empty() : column.plain_shapes == 0) continue;
      if (panels.empty() || panels.back().values.size() >= values_per_panel) panels.emplace_back();
      Panel& panel = panels.back();
      const std::size_t count = form == Form::any_product ? column.shapes.size() : column.plain_shapes;
      for (std::size_t i = 0; i < count && form != Form::difference; ++i)
        panel.values.push_back(column.shapes[i].data());
      if (form == Form::difference) panel.values.push_back(column.linear.data());
      panel.columns.push_back(j);
      panel.starts.push_back(panel.values.size());
    }
    std::vector<const float*> pulls;
    for (const std::vector<float>& pull : pulls_) pulls.push_back(pull.data());
    for (Panel& panel : panels) {
      if (form == Form::difference)
        panel.correlations = cross_product(panel.values, pulls, probes_.tester.rows(), context_);
    }
    return panels;
  }

  Matrix products(const Panel& a, const Panel& b, std::span<const float> weights) const {
    const std::size_t rows = probes_.tester.rows();
    return &a == &b ? gram(a.values, rows, context_, weights)
                    : cross_product(a.values, b.values, rows, context_, weights);
  }

  // What a straight line in both columns explains beyond one in each.
  Matrix difference_scores(const Panel& a, const Panel& b) const {
    Matrix scores = products(a, b, weights_);
    const double per_weight = 1 / probes_.tester.total();
    for (std::size_t i = 0; i < scores.rows; ++i) {
      for (std::size_t j = 0; j < scores.columns; ++j) {
        const double rho = scores(i, j) * per_weight;
        const double inflation = 1 / std::max(1 - rho * rho, 1e-6);
        double gain = 0;
        for (std::size_t t = 0; t < pulls_.size(); ++t) {
          const double fresh = b.correlations(j, t) - rho * a.correlations(i, t);
          gain += fresh * fresh * inflation - b.correlations(j, t) * b.correlations(j, t);
        }
        scores(i, j) = gain;
      }
    }
    return scores;
  }

  Matrix product_scores(const Panel& a, const Panel& b) const {
    Matrix squares;
    for (const std::vector<float>& pull : pulls_) {
      Matrix sums = products(a, b, pull);
      multiply(sums.values, sums.values, sums.values);
      if (!squares.values.empty()) axpy(1.0, squares.values, sums.values);
      squares = std::move(sums);
    }
    if (squares.rows == a.columns.size() && squares.columns == b.columns.size() && pulls_.size() == 1) return squares;
    Matrix scores(a.columns.size(), b.columns.size());
    for (std::size_t i = 0; i < scores.rows; ++i) {
      for (std::size_t j = 0; j < scores.columns; ++j) {
        double sum = 0;
        for (std::size_t u = a.starts[i]; u < a.starts[i + 1]; ++u) {
          for (std::size_t v = b.starts[j]; v < b.starts[j + 1]; ++v) sum += squares(u, v);
        }
        const auto freedom =
            static_cast<double>((a.starts[i + 1] - a.starts[i]) * (b.starts[j + 1] - b.starts[j]) * pulls_.size());
        // The root of a chi-square is about normal around the root of its freedom, with the same spread for any.
        const double root = std::max(0.0, std::sqrt(sum) - std::sqrt(freedom - 1));
        scores(i, j) = root * root;
      }
    }
    return scores;
  }

  // The best partner of each column of either panel, with that column first.
  std::vector<Pair> best_pairs(Form form, const Panel& a, const Panel& b) const {
    Matrix scores = form == Form::difference ? difference_scores(a, b) : product_scores(a, b);
    for (std::size_t i = 0; i < scores.rows && &a == &b; ++i) scores(i, i) = 0;
    std::vector<Pair> best(scores.rows + scores.columns);
    for (std::size_t i = 0; i < scores.rows; ++i) {
      for (std::size_t j = 0; j < scores.columns; ++j) {
        const double score = scores(i, j);
        if (score > best[i].screened) best[i] = {a.columns[i], b.columns[j], form, score};
        if (score > best[scores.rows + j].screened) best[scores.rows + j] = {b.columns[j], a.columns[i], form, score};
      }
    }
    return best;
  }

  const Probes& probes_;
  Context& context_;
  std::vector<float> weights_;
  std::vector<std::vector<float>> pulls_;  // each component of the target, times the weights
};

// Each column must be needed given the other, and counts only for what it did not explain alone.
Explained test_difference(const ColumnProbes& a, const ColumnProbes& b, const ScoreTester& tester,
                          const Directions& target) {
  const auto added_by = [&](const ColumnProbes& added, const ColumnProbes& other) {
    Directions alone = tester.constant();
    Directions basis = alone;
    ScoreTester::extend(alone, tester.direction(added.linear));
    ScoreTester::extend(basis, tester.direction(other.linear));
    if (!ScoreTester::extend(basis, tester.direction(added.linear))) return Explained{};
    Explained evidence = tester.test(std::span(basis).last(1), std::span(basis).first(basis.size() - 1), target);
    const double gain = evidence.share - std::max(0.0, tester.test(std::span(alone).last(1), {}, target).share);
    evidence.statistic *= gain > 0 ? gain / evidence.share : 0;
    evidence.share = gain;
    return evidence;
  };
  const Explained first = added_by(a, b);
  const Explained second = added_by(b, a);
  return first.statistic < second.statistic ? first : second;
}

// Curves in each column are taken out first: the product of two correlated columns is much like a square.
Explained test_product(const ColumnProbes& a, const ColumnProbes& b, Form form, const ScoreTester& tester,
                       const Directions& target) {
  Directions basis = separate_effects(std::array{&a, &b}, tester);
  const std::size_t apart = basis.size();
  for (std::size_t u = 0; u < (form == Form::any_product ? a.shapes.size() : a.plain_shapes); ++u) {
    const Direction left = tester.direction(a.shapes[u]);
    for (std::size_t v = 0; v < (form == Form::any_product ? b.shapes.size() : b.plain_shapes); ++v) {
      Direction product(b.shapes[v].begin(), b.shapes[v].end());
      multiply(product, left, product);
      ScoreTester::extend(basis, std::move(product));
    }
  }
  return tester.test(std::span(basis).subspan(apart), std::span(basis).first(apart), target);
}

}  // namespace

std::vector<Finding> test_pairs(const Probes& probes, const Directions& target, bool only_promising, Context& context,
                                std::span<const std::size_t> focus) {
  const std::size_t width = probes.columns.size();
  std::vector<Finding> findings(width);
  if (width < 2 || target.empty()) return findings;
  std::vector<bool> in_focus(width, focus.empty());
  for (const std::size_t j : focus) in_focus[j] = true;
  Rows order = all_rows(width);
  const std::size_t focused =
      std::stable_partition(order.begin(), order.end(), [&](Row j) { return in_focus[j]; }) - order.begin();

  Screen screen(probes, target, context);
  std::vector<Pair> pairs;
  screen.run(Form::difference, order, focused, pairs);
  screen.run(Form::plain_product, order, focused, pairs);
  const double work = static_cast<double>(focused) * static_cast<double>(width * probes.tester.rows() * target.size());
  if (work <= affordable_work) screen.run(Form::any_product, order, focused, pairs);

  const double searched = forms * static_cast<double>(width - 1);
  const double promising = only_promising ? std::pow(normal_quantile(0.02 / searched), 2) * 0.75 : 0;
  std::erase_if(pairs, [&](const Pair& pair) { return pair.screened < promising; });
  std::sort(pairs.begin(), pairs.end(), [](const Pair& a, const Pair& b) { return a.key() < b.key(); });
  pairs.erase(std::unique(pairs.begin(), pairs.end(), [](const Pair& a, const Pair& b) { return a.key() == b.key(); }),
              pairs.end());

  std::vector<Finding> tested(pairs.size());
  context.for_each(pairs.size(), [&](std::size_t i) {
    context.progress("testing pairs", i, pairs.size());
    const ColumnProbes& a = probes.columns[pairs[i].first];
    const ColumnProbes& b = probes.columns[pairs[i].second];
    const Explained evidence = pairs[i].form == Form::difference
                                   ? test_difference(a, b, probes.tester, target)
                                   : test_product(a, b, pairs[i].form, probes.tester, target);
    tested[i] = {evidence.share, searched * evidence.p_value()};
  });
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    for (const auto& [own, other] :
         {std::pair(pairs[i].first, pairs[i].second), std::pair(pairs[i].second, pairs[i].first)}) {
      Finding& finding = findings[own];
      finding.p_value = std::min(finding.p_value, tested[i].p_value);
      if (tested[i].share > finding.share)
        finding = {tested[i].share, finding.p_value, static_cast<std::int32_t>(other)};
    }
  }
  return findings;
}

}  // namespace winze
