#include "winze/discover/pairs.h"

#include <algorithm>
#include <bit>
#include <map>
#include <set>

#include "winze/discover/screen_job.h"
#include "winze/formula/evaluate.h"
#include "winze/formula/simplify.h"

namespace winze {
namespace {

// Budgets are counted in work, so that results do not depend on the machine.
constexpr std::size_t most_pairs = 4'500'000;  // all those of 3,000 columns
constexpr std::size_t values_per_gradient = 400'000'000;
constexpr std::size_t fewest_screen_rows = 1'024;
constexpr std::size_t most_screen_rows = 8'192;

// The first rows, but with up to a third of the places kept for all but the commonest class. A table with fewer rows
// than the kernel needs repeats them.
Rows screen_rows(const Dataset& data, std::size_t count) {
  Rows rows;
  if (data.target.is_classification() && count < data.rows()) {
    std::vector<std::size_t> sizes(data.target.outputs());
    for (const double label : data.y) ++sizes[static_cast<std::size_t>(label)];
    const auto commonest = std::max_element(sizes.begin(), sizes.end());
    const std::size_t others = std::min(count / 3, data.rows() - *commonest);
    std::size_t room = count - others;
    for (Row row = 0; row < data.rows() && rows.size() < count; ++row) {
      if (data.y[row] != static_cast<double>(commonest - sizes.begin())) {
        rows.push_back(row);
      } else if (room > 0) {
        rows.push_back(row);
        --room;
      }
    }
    return rows;
  }
  for (std::size_t i = 0; i < std::max(count, cut_rows); ++i) rows.push_back(static_cast<Row>(i % data.rows()));
  return rows;
}

// Several classes are told apart by one contrast for each bit of their numbers.
void add_gradients(ScreenJob& job, const Scorer& scorer, std::size_t baseline, const Rows& rows) {
  const std::size_t contrasts = std::max<std::size_t>(1, std::bit_width(scorer.outputs() - 1));
  for (std::size_t bit = 0; bit < contrasts; ++bit) {
    std::vector<float> gradients(rows.size());
    float largest_gradient = 1e-20F;
    float largest_hessian = 1e-20F;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      for (std::size_t k = 0; k < scorer.outputs(); ++k) {
        if ((k >> bit & 1) == 0) gradients[i] += scorer.gradient(rows[i], baseline, k);
      }
      largest_gradient = std::max(largest_gradient, std::abs(gradients[i]));
      largest_hessian = std::max(largest_hessian, scorer.hessian(rows[i], baseline));
    }
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const auto gradient = std::lround(gradients[i] / largest_gradient * largest_screen_gradient);
      const auto hessian = std::lround(scorer.hessian(rows[i], baseline) / largest_hessian * largest_screen_hessian);
      job.gradients.push_back(pack_gradient(static_cast<int>(gradient), std::max(1, static_cast<int>(hessian))));
    }
  }
}

void add_views(ScreenJob& job, const Search& search, const std::vector<Parent>& parents, const std::vector<View>& views,
               const Rows& rows) {
  job.values.resize(views.size() * parents.size() * rows.size());
  const std::size_t reach = *std::max_element(rows.begin(), rows.end()) + 1;
  search.context.for_each(parents.size(), [&](std::size_t j) {
    std::vector<double> values(reach);
    for (std::size_t v = 0; v < views.size(); ++v) {
      evaluate(substitute(views[v].unary, std::span(&parents[j].candidate.formula, 1)), search.data.table, 0, values);
      const double centre = views[v].scale == View::Scale::raw ? 0 : parents[j].summary.mean;
      const double scale = views[v].scale == View::Scale::standard ? 1 / parents[j].summary.deviation : 1;
      float* out = &job.values[(v * parents.size() + j) * rows.size()];
      for (std::size_t i = 0; i < rows.size(); ++i) out[i] = static_cast<float>((values[rows[i]] - centre) * scale);
    }
  });
}

std::vector<std::vector<ScreenHit>> run(const ScreenJob& job, const Search& search) {
  std::vector<std::vector<ScreenHit>> hits(job.blocks());
  if (search.runner) {
    const std::vector<std::string> results =
        search.runner(job.to_bytes(search.deadline.left(time_for_candidates)), job.blocks());
    require(results.size() == hits.size(), "{} of the screen's {} blocks came back", results.size(), hits.size());
    std::transform(results.begin(), results.end(), hits.begin(), hits_from_bytes);
    search.out_of_time();  // notes that the workers may have skipped blocks
    return hits;
  }
  const std::vector<float> column_scores = job.column_scores();
  search.context.for_each(hits.size(), [&](std::size_t block) {
    if (block > 0 && search.out_of_time()) return;
    hits[block] = job.run_block(block, column_scores, search.context);
    const double done = static_cast<double>(block) / static_cast<double>(hits.size());
    if (job.anchors > 100) search.progress("screening pairs", 0.15 + 0.45 * done * done);
  });
  return hits;
}

// No pair, and no strong column with noise for partners, may fill the list.
void keep_best(std::vector<ScreenHit> hits, std::size_t count, std::size_t columns,
               std::set<std::array<std::uint32_t, 3>>& kept) {
  constexpr int forms_per_pair = 3;
  const std::size_t per_column = std::max(count / 4, 4 * count / columns);
  std::sort(hits.begin(), hits.end());
  std::map<std::pair<std::uint32_t, std::uint32_t>, int> of_pair;
  std::vector<std::size_t> of_column(columns);
  for (const ScreenHit& hit : hits) {
    if (count == 0 || hit.gain <= 0) return;
    if (std::max(of_column[hit.first], of_column[hit.second]) >= per_column) continue;
    if (++of_pair[{hit.first, hit.second}] > forms_per_pair) continue;
    ++of_column[hit.first];
    ++of_column[hit.second];
    --count;
    kept.insert({hit.first, hit.second, hit.form});
  }
}

// 1 for a date, 0 for a duration or a plain number, and nothing where dates are misused.
std::optional<int> date_degree(const Formula& formula, const Table& table) {
  if (formula.op == Op::column) return table[formula.column].type() == ColumnType::date ? 1 : 0;
  if (formula.op >= Op::year || formula.op == Op::lookup) return 0;
  int degree = 0;
  for (const Formula& operand : formula.operands) {
    const auto inner = date_degree(operand, table);
    if (!inner || (*inner != 0 && formula.op != Op::add && formula.op != Op::subtract)) return {};
    degree += formula.op == Op::subtract && &operand != &formula.operands.front() ? -*inner : *inner;
  }
  return degree;
}

// Each of the very best is replaced by its best variant, if that is clearly better.
void refine(Search& search, Candidates& candidates) {
  constexpr std::size_t refined = 6;
  for (std::size_t baseline = 0; baseline < search.scorer.baselines(); ++baseline) {
    for (const Candidate& best : best_of(candidates, baseline, refined)) {
      Candidates variants;
      for (Formula& formula : variants_of(best.formula, search))
        variants.push_back({std::move(formula), best.family, {}, best.parents});
      if (variants.empty() || best.gain(baseline) < 0.02 * static_cast<double>(search.data.rows())) continue;
      search.score(variants);
      auto chosen = std::find_if(candidates.begin(), candidates.end(),
                                 [&](const Candidate& c) { return c.formula == best.formula; });
      // The forms of a ratio order the rows alike, so a small lead is only the luck of where their bins part.
      const double lead = best.formula.op == Op::divide ? 1.05 : 1.01;
      for (Candidate& variant : variants) {
        if (variant.merit() > lead * chosen->merit()) *chosen = std::move(variant);
      }
    }
  }
}

}  // namespace

std::vector<Parent> column_parents(const Search& search, std::span<const std::size_t> columns) {
  std::vector<Parent> parents;
  for (const std::size_t column : columns) parents.push_back({search.columns[column], search.summaries[column]});
  return parents;
}

Parent formula_parent(const Search& search, Candidate candidate) {
  const Summary summary = summarise(evaluate(candidate.formula, search.data.table), search.data.weights);
  return {std::move(candidate), summary};
}

bool treats_dates_sensibly(const Formula& formula, const Table& table) { return date_degree(formula, table) == 0; }

Candidates screen_pairs(Search& search, const std::vector<Parent>& parents, std::size_t anchors, std::size_t count,
                        std::string_view family) {
  const PairForms all = pair_forms(search.options);
  if (parents.size() < 2 || anchors == 0 || all.forms.empty()) return {};
  ScreenJob job;
  job.columns = static_cast<std::uint32_t>(parents.size());
  job.anchors = static_cast<std::uint32_t>(anchors);
  job.kept = static_cast<std::uint32_t>(std::max<std::size_t>(64, 6 * count / job.blocks()));
  const std::size_t formulas = job.pairs() * all.forms.size();
  const std::size_t affordable = std::clamp(values_per_gradient / formulas, fewest_screen_rows, most_screen_rows);
  const Rows rows = screen_rows(search.data, std::min(affordable, search.data.rows()));
  job.rows = static_cast<std::uint32_t>(rows.size());
  for (const PairForm& form : all.forms) {
    job.steps.insert(job.steps.end(), form.steps.begin(), form.steps.end());
    job.form_ends.push_back(static_cast<std::uint32_t>(job.steps.size()));
  }
  add_views(job, search, parents, all.views, rows);
  for (std::size_t baseline = 0; baseline < search.scorer.baselines(); ++baseline)
    add_gradients(job, search.scorer, baseline, rows);
  search.candidates += formulas;

  const std::vector<std::vector<ScreenHit>> by_block = run(job, search);
  std::set<std::array<std::uint32_t, 3>> kept;
  for (std::size_t gradient = 0; gradient < job.gradient_count(); ++gradient) {
    std::vector<ScreenHit> hits;
    for (const std::vector<ScreenHit>& block : by_block) {
      if (!block.empty())
        hits.insert(hits.end(), block.begin() + gradient * job.kept, block.begin() + (gradient + 1) * job.kept);
    }
    keep_best(std::move(hits), count * search.scorer.baselines() / job.gradient_count(), parents.size(), kept);
  }
  Candidates candidates;
  for (const auto& [first, second, form] : kept) {
    const Parent& a = parents[first];
    const Parent& b = parents[second];
    const Formula joined = all.forms[form].formula(a, b);
    Formula formula = collected(joined);
    // What cancels down to a column or a plain pair has been tried as such.
    if (size_of(formula) < size_of(joined) && size_of(formula) <= 3) continue;
    // Of two parents far apart, the minimum is nearly always the same one.
    const bool apart = std::abs(a.summary.mean - b.summary.mean) > a.summary.deviation + b.summary.deviation;
    if (((formula.op == Op::min || formula.op == Op::max) && apart) ||
        !treats_dates_sensibly(formula, search.data.table))
      continue;
    candidates.push_back({std::move(formula), family, {}, greater_of(a.candidate.scores, b.candidate.scores)});
  }
  search.candidates -= candidates.size();  // they are counted again when they are scored
  return candidates;
}

Candidates pair_candidates(Search& search) {
  // The order matters only where the budget or the time runs out: the pairs of important columns come first.
  std::vector<std::size_t> columns = search.numeric;
  const std::size_t width = columns.size();
  std::size_t anchors = width;
  if (width * width / 2 > most_pairs) {
    anchors = most_pairs / width;
    search.pairs_were_limited = true;
  }
  if (anchors < width || (search.options.time_limit && width > 100)) columns = search.most_important(columns, width);
  const std::size_t count = width > 100 ? 600 : 200;
  Candidates candidates = screen_pairs(search, column_parents(search, columns), anchors, count, "pairs");
  search.score(candidates);
  refine(search, candidates);
  return candidates;
}

}  // namespace winze
