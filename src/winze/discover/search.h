#pragma once

#include <chrono>

#include "winze/discover/discover.h"
#include "winze/discover/scorer.h"
#include "winze/discover/summary.h"

namespace winze {

// When the work must wind up. It remembers whether anything was cut short.
class Deadline {
 public:
  explicit Deadline(std::optional<double> seconds) : seconds_(seconds) {}

  // Whether this share of the time is used up. Whoever hears yes skips some work.
  bool passed(double share) const {
    if (left(share) > 0) return false;
    cut_short_ = true;
    return true;
  }
  // Seconds until this share of the time is used up.
  double left(double share) const {
    const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start_;
    return seconds_ ? share * *seconds_ - spent.count() : HUGE_VAL;
  }

  bool cut_short() const { return cut_short_; }

 private:
  std::optional<double> seconds_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  mutable std::atomic<bool> cut_short_ = false;
};

// The shares of a time limit by which each stage ends; the evidence takes the rest.
inline constexpr double time_for_baselines = 0.15;
inline constexpr double time_for_candidates = 0.4;
inline constexpr double time_for_selection = 0.6;

// What stays the same when one call searches several parts of the data.
struct Job {
  const DiscoveryOptions& options;
  std::vector<std::size_t> modelled;  // the columns that baseline models see: all but row identifiers
  std::vector<std::size_t> usable;    // those of them that formulas may use
  const Deadline& deadline;
  const ScreenRunner& runner;
  Context& context;

  // Where a column is in `modelled`.
  std::size_t place_of(std::size_t column) const;
};

// A factor a little below 1, and lower for each step of the formula.
double simplicity(const Formula& formula);

struct Candidate {
  Formula formula;
  std::string_view family;
  Scores scores = {};
  Scores parents = {};  // the best scores of what it was made from

  // What it finds against a baseline beyond its parents, less a little for each step of the formula.
  double gain(std::size_t baseline) const;
  // Of candidates that order the rows alike, the one with the most merit is kept.
  double merit() const;
};

using Candidates = std::vector<Candidate>;

// The best `count` against one baseline, best first, without those that gain nothing.
Candidates best_of(const Candidates& candidates, std::size_t baseline, std::size_t count);

void append(Candidates& to, Candidates more);

// A feature's values as the `number`th column that a model gets beside the table's, under a name that none of those
// has.
Column added_column(std::size_t number, std::vector<double> values);

// One search of one set of rows.
struct Search : Job {
  Search(const Job& job, const Dataset& rows, double progress_from, double progress_to);

  Dataset data;                      // dense and shuffled, so that its first rows are a sample
  std::vector<Summary> summaries;    // by column
  std::vector<std::size_t> numeric;  // the usable columns that arithmetic suits, dates included
  Bins bins;                         // of the modelled columns
  Scorer scorer;
  std::vector<double> baseline_losses;  // of the strongest baseline, by row
  double baseline_score = 0;            // what its predictions score against the constant, as if they were a column
  std::vector<Candidate> columns;       // each column as it is, scored
  std::vector<double> importance;       // by column: its worth alone and to the baseline model
  std::size_t candidates = 0;           // scored so far
  bool pairs_were_limited = false;

  // Scores the columns, and from now on every candidate, against other baselines.
  void use_scorer(Scorer other);
  // Sets the candidates' scores from the first `rows` rows.
  void score(Candidates& unscored, std::size_t rows = ~std::size_t{0});
  // An unscored candidate whose parents are its columns.
  Candidate candidate(Formula formula, std::string_view family) const;
  // Up to `count` of the numeric columns that are no dates, most important first.
  std::vector<std::size_t> important_numbers(std::size_t count) const;
  // Up to `count` of `among`, most important first.
  std::vector<std::size_t> most_important(std::vector<std::size_t> among, std::size_t count) const;
  bool out_of_time() const { return deadline.passed(time_for_candidates); }
  void progress(std::string_view stage, double share) const;
  // From now on, shares are of what remains after this one.
  void restart_progress(double share) { progress_from_ += share * (progress_to_ - progress_from_); }

 private:
  double progress_from_;
  double progress_to_;
};

}  // namespace winze
