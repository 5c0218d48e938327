#include <algorithm>

#include "winze/base/sort.h"
#include "winze/kernels/dense.h"
#include "winze/learn/cholesky.h"
#include "winze/learn/design.h"
#include "winze/learn/linear.h"
#include "winze/select/greedy.h"

namespace winze {
namespace {

// A category's rarer levels are left out of the quick fit, whose cost grows with the cube of the levels.
constexpr std::size_t most_levels = 64;

Table with_target(const Dataset& data) {
  const bool many = data.target.scores() > 1;
  ColumnSpec spec{data.target.name, many ? ColumnType::category : ColumnType::number};
  if (many) spec.levels = data.target.classes;
  return data.table.beside(Table({Column(std::move(spec), data.y)}));
}

// Sums of products over one side of a fold, as far as they have been needed.
struct Products {
  std::vector<double> weights;
  std::vector<std::vector<double>> rows;  // by id; empty until that predictor is in the model
  std::vector<Matrix> blocks;             // each column's predictors with each other
};

class RidgeFolds {
 public:
  RidgeFolds(const Dataset& data, std::span<const Fold> folds, Context& context)
      : design_(with_target(data), data.weights, true, context), ids_(data.table.width() + 1), place_(design_.size()) {
    for (std::uint32_t id = 1; id < design_.size(); ++id) ids_[design_[id].column].push_back(id);
    for (Ids& ids : ids_) keep_commonest(ids);
    for (const Fold& fold : folds) {
      for (const Rows* rows : {&fold.train, &fold.test}) {
        Products& side = sides_.emplace_back();
        side.weights.resize(data.rows());
        for (const Row row : *rows) side.weights[row] = data.weight(row);
        side.rows.resize(design_.size());
        side.blocks.resize(data.table.width());
      }
    }
    context.for_each(data.table.width(), [&](std::size_t j) {
      for (Products& side : sides_) side.blocks[j] = design_.cross(ids_[j], ids_[j], side.weights, context);
    });
    Ids always = ids_.back();
    always.push_back(0);
    cache(always, context);
  }

  bool is_whole() const { return whole_; }

  Matrix changes(std::span<const std::size_t> current, std::span<const std::size_t> candidates, Context& context) {
    Ids model{0};
    for (const std::size_t j : current) model.insert(model.end(), ids_[j].begin(), ids_[j].end());
    cache(model, context);
    Matrix result(candidates.size(), sides_.size() / 2);
    context.for_each(result.columns, [&](std::size_t fold) {
      Fit base;
      for (const std::uint32_t id : model) add(base, id, fold);
      const double base_loss = test_loss(base, fold);
      Fit fit;
      for (std::size_t i = 0; i < candidates.size(); ++i) {
        context.check();
        fit = base;
        const bool leaves = std::find(current.begin(), current.end(), candidates[i]) != current.end();
        for (const std::uint32_t id : ids_[candidates[i]]) leaves ? remove(fit, id) : add(fit, id, fold);
        result(i, fold) = test_loss(fit, fold) - base_loss;
      }
    });
    return result;
  }

 private:
  struct Fit {
    Ids ids;
    GrowingCholesky factor;
  };

  void keep_commonest(Ids& ids) {
    if (ids.size() > most_levels) {
      sort_highest_first(ids, [&](std::uint32_t id) { return design_.dot(id, design_.shares()); });
      ids.resize(most_levels);
      std::sort(ids.begin(), ids.end());
      whole_ = false;
    }
    for (std::size_t i = 0; i < ids.size(); ++i) place_[ids[i]] = i;
  }

  void cache(Ids ids, Context& context) {
    std::erase_if(ids, [&](std::uint32_t id) { return !sides_[0].rows[id].empty(); });
    std::sort(ids.begin(), ids.end());
    const Ids all = all_rows(design_.size());
    context.for_each(ids.empty() ? 0 : sides_.size(), [&](std::size_t s) {
      const Matrix rows = design_.cross(ids, all, sides_[s].weights, context);
      for (std::size_t i = 0; i < ids.size(); ++i)
        sides_[s].rows[ids[i]].assign(rows.row(i).begin(), rows.row(i).end());
    });
  }

  double product(const Products& side, std::uint32_t a, std::uint32_t b) const {
    if (!side.rows[a].empty()) return side.rows[a][b];
    return side.rows[b].empty() ? side.blocks[design_[a].column](place_[a], place_[b]) : side.rows[b][a];
  }

  // With the default penalty of `fit_linear`.
  void add(Fit& fit, std::uint32_t id, std::size_t fold) const {
    fit.ids.push_back(id);
    std::vector<double> column(fit.ids.size());
    for (std::size_t i = 0; i < column.size(); ++i) column[i] = product(sides_[2 * fold], fit.ids[i], id);
    column.back() += id == 0 ? 0 : 1;
    fit.factor.append(std::move(column));
  }

  static void remove(Fit& fit, std::uint32_t id) {
    const auto place = std::find(fit.ids.begin(), fit.ids.end(), id);
    fit.factor.remove(place - fit.ids.begin());
    fit.ids.erase(place);
  }

  // The mean squared error, less the target's mean square.
  double test_loss(const Fit& fit, std::size_t fold) const {
    const Products& test = sides_[2 * fold + 1];
    double loss = 0;
    for (const std::uint32_t target : ids_.back()) {
      std::vector<double> right(fit.ids.size());
      for (std::size_t i = 0; i < right.size(); ++i) right[i] = sides_[2 * fold].rows[target][fit.ids[i]];
      const std::vector<double> weights = fit.factor.solve(std::move(right));
      for (std::size_t i = 0; i < weights.size(); ++i) {
        double sum = weights[i] * product(test, fit.ids[i], fit.ids[i]) / 2 - test.rows[target][fit.ids[i]];
        for (std::size_t j = 0; j < i; ++j) sum += weights[j] * product(test, fit.ids[j], fit.ids[i]);
        loss += 2 * weights[i] * sum * design_[target].spread * design_[target].spread;
      }
    }
    return loss / test.rows[0][0];
  }

  Design design_;
  std::vector<Ids> ids_;         // of each column, then of the target
  Ids place_;                    // of each id among its column's
  std::vector<Products> sides_;  // each fold's training rows, then its test rows
  bool whole_ = true;
};

}  // namespace

GreedyModel greedy_linear(const Dataset& data, std::span<const Fold> folds, Context& context) {
  const Learner learner = [](const Dataset& rows, std::uint64_t /*seed*/, Context& inner) {
    return fit_linear(rows, {}, inner);
  };
  const auto ridge = std::make_shared<RidgeFolds>(data, folds, context);
  return {fold_predictor(data, learner, 0),
          [ridge](auto current, auto candidates, Context& inner) { return ridge->changes(current, candidates, inner); },
          ridge->is_whole() && !data.target.is_classification()};
}

}  // namespace winze
