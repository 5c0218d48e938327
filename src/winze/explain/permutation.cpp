#include "winze/explain/permutation.h"

#include <numeric>

#include "winze/base/random.h"
#include "winze/explain/loss_rise.h"
#include "winze/model/tree_ensemble.h"

namespace winze {
namespace {

// A small table is predicted several shuffles at a time, up to these sizes, since each call of a model has a price.
constexpr std::size_t stacked_rows = 32'768;
constexpr std::size_t stacked_values = 4'000'000;

Matrix rows_of(const Matrix& matrix, std::size_t first, std::size_t count) {
  Matrix part(count, matrix.columns);
  std::copy_n(matrix.row(first).begin(), part.values.size(), part.values.begin());
  return part;
}

// Predicts tables that differ from one table in a single part. Of an ensemble, only the trees that read the part are
// run again, where that is less work.
class ChangedPredictor {
 public:
  struct Shared {
    const Model& model;
    const Table& table;
    const TreeEnsemble* ensemble = nullptr;
    Matrix scores = {};
    std::vector<Rows> trees_of_column = {};
  };

  ChangedPredictor(const Shared& shared, const Part& part, std::size_t repeats, Context& context) : shared_(shared) {
    if (shared.ensemble == nullptr) return;
    const TreeEnsemble& all = *shared.ensemble;
    Rows readers;
    for (const std::size_t column : part.columns) {
      readers.insert(readers.end(), shared.trees_of_column[column].begin(), shared.trees_of_column[column].end());
    }
    std::sort(readers.begin(), readers.end());
    readers.erase(std::unique(readers.begin(), readers.end()), readers.end());
    is_unread_ = readers.empty();
    // Compiling a tree costs about as much as running it on this many rows for each of its nodes.
    constexpr std::size_t rows_to_compile = 20;
    std::size_t work = 0;
    for (const Row t : readers)
      work += (repeats + 1) * shared.table.rows() + rows_to_compile * all.trees()[t].nodes.size();
    if (is_unread_ || work >= repeats * shared.table.rows() * all.trees().size()) return;
    std::vector<Tree> trees;
    for (const Row t : readers) trees.push_back(all.trees()[t]);
    readers_.emplace(all.schema(), all.target(), all.kind(), std::move(trees), all.base(), all.link());
    before_ = readers_->scores(shared.table, context);
  }

  bool is_unread() const { return is_unread_; }

  // `changed` holds one or more copies of the table, one under another.
  Matrix operator()(const Table& changed, Context& context) const {
    if (!readers_) return shared_.model.predict_conformed(changed, context);
    Matrix scores = readers_->scores(changed, context);
    for (std::size_t first = 0; first < scores.values.size(); first += before_.values.size()) {
      for (std::size_t i = 0; i < before_.values.size(); ++i) {
        scores.values[first + i] = shared_.scores.values[i] + (scores.values[first + i] - before_.values[i]);
      }
    }
    return apply_link(shared_.ensemble->link(), std::move(scores));
  }

 private:
  const Shared& shared_;
  bool is_unread_ = false;
  std::optional<TreeEnsemble> readers_;
  Matrix before_;
};

ChangedPredictor::Shared share_between_parts(const Model& model, const Table& table, Context& context) {
  ChangedPredictor::Shared shared{model, table, dynamic_cast<const TreeEnsemble*>(&model)};
  if (shared.ensemble == nullptr) return shared;
  shared.scores = shared.ensemble->scores(table, context);
  shared.trees_of_column.resize(table.width());
  for (const Row t : all_rows(shared.ensemble->trees().size())) {
    for (const Node& node : shared.ensemble->trees()[t].nodes) {
      if (node.is_leaf()) continue;
      Rows& trees = shared.trees_of_column[node.column];
      if (trees.empty() || trees.back() != t) trees.push_back(t);
    }
  }
  return shared;
}

Dataset scored_rows(const Model& model, const Dataset& data, const PermutationOptions& options, Context& context) {
  const auto* count = std::get_if<std::int64_t>(&options.max_samples);
  const auto* share = std::get_if<double>(&options.max_samples);
  require((count != nullptr && *count >= 2) || (share != nullptr && *share > 0 && *share <= 1),
          "max_samples must be a count of at least 2, or a share above 0 and up to 1; got {}",
          to_text(options.max_samples));
  const auto rows = static_cast<std::size_t>(count != nullptr ? *count : *share * static_cast<double>(data.rows()));
  require(std::min(rows, data.rows()) >= 2, "permutation importance needs at least 2 rows; got {}",
          std::min(rows, data.rows()));
  const Table table = conform(data.table, model.schema());
  if (rows >= data.rows()) return data.with_table(dense(table, context));
  return data.with_table(table).take(sample_rows(data.rows(), rows, options.seed));
}

// Shuffles `first` up to `last` of the rows, end to end. Every part gets the same shuffles.
Rows shuffles(std::size_t rows, std::size_t first, std::size_t last, std::uint64_t seed) {
  Rows order((last - first) * rows);
  for (std::size_t repeat = first; repeat < last; ++repeat) {
    const std::span<Row> own(order.data() + (repeat - first) * rows, rows);
    std::iota(own.begin(), own.end(), 0);
    Random(seed, "permutation", repeat).shuffle(own);
  }
  return order;
}

Table stacked(const Table& table, std::size_t copies) {
  if (copies == 1) return table;
  Rows rows(copies * table.rows());
  for (std::size_t i = 0; i < rows.size(); ++i) rows[i] = i % table.rows();
  return table.take(rows);
}

}  // namespace

Importance permutation_importance(const Model& model, const Dataset& data, const PermutationOptions& options,
                                  Context& context, std::span<const ColumnGroup> groups) {
  validate(options);
  const Dataset scored = scored_rows(model, data, options, context);
  const Table& table = scored.table;
  const std::size_t rows = table.rows();
  const std::vector<Part> parts = parts_of(table, groups);
  const MetricInfo& metric = metric_info(parse_metric(options.scoring.value_or(""), data.target.task));
  const ChangedPredictor::Shared shared = share_between_parts(model, table, context);
  const LossRise rise(scored, metric.metric, positive_class(data.target, options.positive.value_or("")),
                      shared.ensemble != nullptr ? apply_link(shared.ensemble->link(), shared.scores)
                                                 : model.predict_conformed(table, context));

  const auto repeats = static_cast<std::size_t>(options.n_repeats);
  const std::size_t room = std::min(stacked_rows, stacked_values / (table.width() + model.target().outputs()));
  const std::size_t at_once = std::clamp<std::size_t>(room / rows, 1, repeats);
  const Table copies = stacked(table, at_once);

  Importance importance{fmt::format("{} in {} when shuffled", metric.higher_is_better ? "fall" : "rise", metric.title)};
  for (const Part& part : parts) importance.names.push_back(part.name);
  importance.values = importance.low = importance.high = std::vector<double>(parts.size());
  importance.repeats = Matrix(parts.size(), repeats);
  context.for_each(parts.size(), [&](std::size_t p) {
    const ChangedPredictor predict(shared, parts[p], repeats, context);
    if (predict.is_unread()) return;
    LossRise::Slices slices;
    for (std::size_t first = 0; first < repeats; first += at_once) {
      context.progress("shuffling columns", p * repeats + first, parts.size() * repeats);
      const std::size_t last = std::min(repeats, first + at_once);
      const Rows order = shuffles(rows, first, last, options.seed);
      std::vector<Column> columns = copies.slice(0, order.size()).columns();
      for (const std::size_t column : parts[p].columns) columns[column] = table[column].take(order);
      const Matrix predictions = predict(Table(std::move(columns)), context);
      for (std::size_t repeat = first; repeat < last; ++repeat) {
        const std::size_t start = (repeat - first) * rows;
        importance.repeats(p, repeat) =
            rise.of(rows_of(predictions, start, rows), std::span(order).subspan(start, rows), slices);
        importance.values[p] += importance.repeats(p, repeat) / options.n_repeats;
      }
    }
    const double margin = LossRise::margin(slices, repeats);
    importance.low[p] = importance.values[p] - margin;
    importance.high[p] = importance.values[p] + margin;
  });
  return importance;
}

}  // namespace winze
