#include "winze/learn/decision_list.h"

#include <iterator>
#include <numeric>

#include "winze/learn/rule_search.h"
#include "winze/metrics/metric.h"

namespace winze {
namespace {

// Precise rules go first, since a wrong row that one covers is lost to all later ones: it then counts this many times.
constexpr double first_strictness = 3;
// The price of a nat of length: in rows, for each cube root of a class's rows; and in nats of evidence.
constexpr double price_in_rows = 0.08;
constexpr double price_in_evidence = 0.25;

struct Draft {
  Conjunction clauses;
  std::size_t label = 0;
  double worth = 0;
};

// Pruning reads weights as numbers of rows. Unless they are whole, and so stand for copies, they are scaled to that.
std::vector<double> row_counts(const Dataset& data, const OptionValue& class_weight) {
  std::vector<double> weights = class_weighted(data, class_weight);
  if (weights.empty()) weights.assign(data.rows(), 1);
  const double sum = std::accumulate(weights.begin(), weights.end(), 0.0);

  const double count = counts_copies(data.weights) ? data.total_weight() : static_cast<double>(data.rows());
  for (double& weight : weights) weight *= count / sum;
  return weights;
}

class ListBuilder {
 public:
  ListBuilder(const Dataset& data, const DecisionListOptions& options, Context& context)
      : data_(data),
        options_(options),
        context_(context),
        weights_(row_counts(data, options.class_weight)),
        bins_(bin_table(data.table, data.weights, options.max_bins.value_or(options.prune ? narrow_bins : wide_bins),
                        context)),
        rows_(weighty_rows()),
        open_(rows_),
        finder_(data.table, bins_, weights_, context),
        search_(finder_, options, options.penalty * price()) {}

  std::vector<Rule> build() {
    const std::vector<double> totals = class_totals(rows_);
    Rows labels = all_rows(totals.size());
    std::stable_sort(labels.begin(), labels.end(), [&](Row a, Row b) { return totals[a] < totals[b]; });
    labels.pop_back();  // the commonest class is left to the final else
    if (options_.prune) {
      for (const Row label : labels) cover(label, first_strictness);
    }
    for (const Row label : labels) cover(label, 1);
    if (options_.prune) {
      if (totals.size() > 2) improve_on_default();
      for (const bool refining : {true, true, false}) review(refining);
      shorten();
    }
    return finished(totals);
  }

 private:
  Rows weighty_rows() const {
    Rows rows = all_rows(data_.rows());
    std::erase_if(rows, [&](Row row) { return weights_[row] <= 0; });
    return rows;
  }

  // In rows for a nat. What a threshold gains by fitting noise grows as the cube root of the rows that it sees.
  double price() const {
    const std::vector<double> totals = class_totals(rows_);
    const double wrong = std::accumulate(totals.begin(), totals.end(), 0.0) - totals[predicted_class(totals)];
    return price_in_rows * std::cbrt(wrong / std::max<double>(1, totals.size() - 1.0));
  }

  std::size_t label_of(Row row) const { return static_cast<std::size_t>(data_.y[row]); }

  std::vector<double> class_totals(const Rows& rows) const {
    std::vector<double> totals(data_.target.classes.size());
    for (const Row row : rows) totals[label_of(row)] += weights_[row];
    return totals;
  }

  // `spoils(row)` says whether a row of another class is worse off under the rule.
  template <class Spoils>
  Sides sides(const Rows& rows, std::size_t label, const Spoils& spoils) const {
    Sides parted;
    for (const Row row : rows) {
      if (label_of(row) == label) {
        parted.wanted.push_back(row);
      } else if (spoils(row)) {
        parted.unwanted.push_back(row);
      }
    }
    return parted;
  }

  // Whether the rule is right more often than wrong by more than its length could buy from chance.
  bool is_convincing(const Conjunction& rule, Tally covered) const {
    const double evidence = information({covered.total() / 2, covered.total() / 2}) - information(covered);
    return search_.worth(rule, covered, 1) > 0 && evidence > options_.penalty * price_in_evidence * length_of(rule);
  }

  // The first rule must tell more about the class than its whole length, or the table may hold nothing but noise.
  bool rules_out_noise(const Conjunction& rule, Tally covered, Tally all) const {
    return information(all) - information(covered) - information(all - covered) > options_.penalty * length_of(rule);
  }

  static Rows without(const Rows& rows, const Rows& taken) {
    Rows left;
    std::set_difference(rows.begin(), rows.end(), taken.begin(), taken.end(), std::back_inserter(left));
    return left;
  }

  bool add_rule(std::size_t label, const Sides& rows, double strictness) {
    context_.progress("finding rules", 1 - static_cast<double>(open_.size()) / static_cast<double>(rows_.size()));
    const bool is_full = !options_.prune && options_.max_rules && std::ssize(drafts_) >= *options_.max_rules;
    if (rows.wanted.empty() || is_full) return false;
    Conjunction rule = search_.grow(rows, strictness);
    if (rule.empty()) return false;
    if (options_.prune) {
      search_.refine(rule, rows, strictness);
      const Tally covered = finder_.tally(search_.covered(rule, rows));
      if (search_.worth(rule, covered, strictness) <= 0 || !is_convincing(rule, covered)) return false;
      if (drafts_.empty() && !rules_out_noise(rule, covered, finder_.tally(rows))) return false;
    }
    const Rows taken = search_.covered(rule, open_);
    if (taken.empty() || taken.size() == open_.size()) return false;
    open_ = without(open_, taken);
    drafts_.push_back({std::move(rule), label});
    return true;
  }

  void cover(std::size_t label, double strictness) {
    while (add_rule(label, sides(open_, label, [](Row) { return true; }), strictness)) {
    }
  }

  // Among many classes a rule can help without being right half the time: it has only to beat the final else.
  void improve_on_default() {
    for (std::size_t label = 0; label < data_.target.classes.size(); ++label) {
      for (bool added = true; added;) {
        const std::size_t fallback = predicted_class(class_totals(open_));
        added = label != fallback &&
                add_rule(label, sides(open_, label, [&](Row row) { return label_of(row) == fallback; }), 1);
      }
    }
  }

  // Judges each rule, last first, by what it changes: its class against the one that the later rules would give.
  void review(bool refining) {
    std::vector<std::size_t> first_rule(data_.rows(), drafts_.size());
    open_ = rows_;
    for (std::size_t i = 0; i < drafts_.size(); ++i) {
      const Rows taken = search_.covered(drafts_[i].clauses, open_);
      for (const Row row : taken) first_rule[row] = i;
      if (!taken.empty()) drafts_[i].label = predicted_class(class_totals(taken));
      open_ = without(open_, taken);
    }
    std::vector<std::size_t> later_label(data_.rows(), predicted_class(class_totals(open_)));
    for (std::size_t i = drafts_.size(); i-- > 0;) {
      context_.progress("pruning rules", 1 - static_cast<double>(i) / static_cast<double>(drafts_.size()));
      Draft& draft = drafts_[i];
      Rows reaching = rows_;
      std::erase_if(reaching, [&](Row row) { return first_rule[row] < i || later_label[row] == draft.label; });
      const Sides rows = sides(reaching, draft.label, [&](Row row) { return later_label[row] == label_of(row); });
      if (refining) search_.refine(draft.clauses, rows, 1);
      const Tally covered = finder_.tally(search_.covered(draft.clauses, rows));
      draft.worth = search_.worth(draft.clauses, covered, 1);
      if (is_convincing(draft.clauses, covered)) {
        for (const Row row : search_.covered(draft.clauses, rows_)) later_label[row] = draft.label;
      } else {
        drafts_.erase(drafts_.begin() + static_cast<std::ptrdiff_t>(i));
      }
    }
  }

  void shorten() {
    while (options_.max_rules && std::ssize(drafts_) > *options_.max_rules) {
      const auto lesser = [](const Draft& a, const Draft& b) { return a.worth < b.worth; };
      drafts_.erase(std::min_element(drafts_.begin(), drafts_.end(), lesser));
      review(std::ssize(drafts_) <= *options_.max_rules);
    }
  }

  // The shares are drawn toward those of all rows by up to one row's weight, but never enough to change the class.
  Rule rule_for(const Rows& rows, const std::vector<double>& overall) const {
    std::vector<double> totals = class_totals(rows);
    const std::size_t label = predicted_class(totals);
    const double sum = std::accumulate(totals.begin(), totals.end(), 0.0);
    double pull = 1;
    for (std::size_t k = 0; k < totals.size(); ++k)
      pull = k == label ? pull : std::min(pull, totals[label] - totals[k]);
    const double all = std::accumulate(overall.begin(), overall.end(), 0.0);
    for (std::size_t k = 0; k < totals.size(); ++k) totals[k] = (totals[k] + pull * overall[k] / all) / (sum + pull);
    // Coverage and precision describe the user's rows, so class weights are left out of them.
    Rule rule{{}, std::move(totals)};
    for (const Row row : rows) {
      rule.cover += data_.weight(row);
      rule.precision += label_of(row) == label ? data_.weight(row) : 0;
    }
    rule.precision /= rule.cover;
    return rule;
  }

  std::vector<Rule> finished(const std::vector<double>& overall) const {
    std::vector<Rule> rules;
    Rows open = rows_;
    for (const Draft& draft : drafts_) {
      const Rows taken = search_.covered(draft.clauses, open);
      if (taken.empty() || taken.size() == open.size()) continue;
      rules.push_back(rule_for(taken, overall));
      for (const Clause& clause : draft.clauses) rules.back().conditions.push_back(clause.condition);
      open = without(open, taken);
    }
    rules.push_back(rule_for(open, overall));
    return rules;
  }

  const Dataset& data_;
  const DecisionListOptions& options_;
  Context& context_;
  std::vector<double> weights_;
  Bins bins_;
  Rows rows_;  // those with any weight
  Rows open_;  // those that no rule covers yet
  ClauseFinder finder_;
  RuleSearch search_;
  std::vector<Draft> drafts_;
};

}  // namespace

std::shared_ptr<const DecisionList> fit_decision_list(const Dataset& data, const DecisionListOptions& options,
                                                      Context& context) {
  validate(options);
  require(data.target.is_classification(), "a decision list predicts classes, and the task is regression");
  return std::make_shared<const DecisionList>(data.table.schema(), data.target,
                                              ListBuilder(data, options, context).build());
}

}  // namespace winze
