#include "winze/discover/key_search.h"

#include <algorithm>

#include "winze/formula/evaluate.h"

namespace winze {
namespace {

constexpr std::size_t scored_rows = 8'192;

// A target mean for regression and two classes, and one for each of the commonest classes otherwise.
std::vector<std::string> target_labels(const Dataset& data) {
  constexpr std::size_t most_labels = 3;
  if (data.target.scores() == 1) return {""};
  std::vector<std::pair<std::ptrdiff_t, std::string>> by_size;
  for (const std::string& label : data.target.classes) by_size.emplace_back(0, label);
  for (const double y : data.y) --by_size[static_cast<std::size_t>(y)].first;
  std::sort(by_size.begin(), by_size.end());
  std::erase_if(by_size, [](const auto& entry) { return entry.second.empty(); });  // a formula cannot name it
  std::vector<std::string> labels;
  for (std::size_t i = 0; i < std::min(most_labels, by_size.size()); ++i) labels.push_back(by_size[i].second);
  return labels;
}

}  // namespace

KeySearch::KeySearch(Search& search) : search_(search), data_(search.data) {
  for (const std::string& label : target_labels(data_)) targets_.emplace_back(label, target_values(data_, label));
}

void KeySearch::open(std::vector<Key>& keys) {
  search_.context.for_each(keys.size(), [&](std::size_t i) {
    if (search_.out_of_time()) return;
    Key& key = keys[i];
    key.grouping = group_rows(key.parts, data_.table);
    key.typical_size = key.grouping.typical_size();
    const bool crossed = key.parts.size() > 1;
    if (search_.options.wants(crossed ? "crosses" : "counts") && key.levels() > 2)
      add_count(key, crossed ? "crosses" : "counts");
    if (search_.options.wants(crossed ? "crosses" : "target_means") && key.levels() > 2 &&
        key.typical_size >= group_size_for_target) {
      add_target_means(key, crossed ? "crosses" : "target_means");
    }
  });
}

void KeySearch::add_group_statistics(Key& key, std::span<const Parent> subjects) const {
  for (const Parent& parent : subjects) {
    const Formula& subject = parent.candidate.formula;
    const auto in_key = [&](const Formula& part) { return columns_of(part) == columns_of(subject); };
    if (search_.out_of_time() || std::any_of(key.parts.begin(), key.parts.end(), in_key)) continue;
    const std::vector<double> values = evaluate(subject, data_.table);
    const Scores parents = greater_of(key.parents, parent.candidate.scores);
    const Formula mean = statistic_formula(Statistic::mean, key.parts, subject);
    const std::vector<double> means = summarise(Statistic::mean, key.grouping, values, data_).by_row(key.grouping);
    // With few levels, a value for each tells a tree nothing that the key does not.
    if (key.levels() >= 10) {
      add(key, mean, "groups", means, {});
      add(key, statistic_formula(Statistic::deviation, key.parts, subject), "groups",
          summarise(Statistic::deviation, key.grouping, values, data_).by_row(key.grouping), {});
    }
    if (parent.summary.distinct <= 2) continue;
    const bool positive = parent.summary.least > 0;
    std::vector<double> relative(values.size());
    for (std::size_t row = 0; row < values.size(); ++row)
      relative[row] = positive ? values[row] / means[row] : values[row] - means[row];
    add(key, positive ? subject / mean : subject - mean, "groups", std::move(relative), parents);
  }
}

void KeySearch::add(Key& key, Formula formula, std::string_view family, std::vector<double> values,
                    const Scores& parents) const {
  const double share = std::min(1.0, static_cast<double>(scored_rows) / static_cast<double>(values.size()));
  if (family == "groups") values.resize(std::min(values.size(), scored_rows));
  Scores scores = search_.scorer.score(std::move(values));
  for (double& score : scores) score /= family == "groups" ? share : 1;
  key.candidates.push_back({std::move(formula), family, scores, parents});
}

void KeySearch::add_count(Key& key, std::string_view family) const {
  const GroupValues counts = summarise(Statistic::count, key.grouping, {}, data_);
  if (counts.stored() > 1)
    add(key, statistic_formula(Statistic::count, key.parts), family, counts.by_row(key.grouping), {});
}

void KeySearch::add_target_means(Key& key, std::string_view family) const {
  for (const auto& [label, target] : targets_) {
    const GroupValues means = summarise(Statistic::target_mean, key.grouping, target, data_);
    if (means.stored() < 2) continue;
    add(key, statistic_formula(Statistic::target_mean, key.parts, {}, label), family, means.by_row(key.grouping),
        key.parts.size() > 1 ? key.parents : Scores{});
    // Each stored mean is a parameter fitted to these very rows.
    for (double& score : key.candidates.back().scores) score -= static_cast<double>(means.stored());
  }
}

}  // namespace winze
