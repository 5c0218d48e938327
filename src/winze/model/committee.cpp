#include "winze/model/committee.h"

#include <unordered_map>

#include "winze/metrics/metric.h"

namespace winze {

Committee::Committee(Schema schema, TargetSpec target, std::vector<Member> members, bool counts_votes)
    : Model(std::move(schema), std::move(target)), members_(std::move(members)), counts_votes_(counts_votes) {
  require(!counts_votes || this->target().is_classification(), "only classes can be voted for");
  std::unordered_map<std::string_view, const ColumnSpec*> column_named;
  for (const ColumnSpec& column : this->schema()) column_named.emplace(column.name, &column);
  double total = 0;
  for (const Member& member : members_) {
    require(member.model->target() == this->target(), "a member has another target than its committee");
    require(member.weight >= 0, "a member has the weight {}", member.weight);
    for (const ColumnSpec& column : member.model->schema()) {
      const auto found = column_named.find(column.name);
      require(found != column_named.end() && *found->second == column,
              "a member reads a column \"{}\" that its committee lacks", column.name);
    }
    total += member.weight;
  }
  require(std::abs(total - 1) < 1e-6, "the members' weights add up to {}, not 1", total);
}

void add_vote(std::span<const double> prediction, double weight, bool counts_votes, std::span<double> sum) {
  if (counts_votes) {
    sum[predicted_class(prediction)] += weight;
  } else {
    for (std::size_t k = 0; k < sum.size(); ++k) sum[k] += weight * prediction[k];
  }
}

Matrix Committee::predict_conformed(const Table& table, Context& context) const {
  constexpr std::size_t block = 4096;
  Matrix sums(table.rows(), target().outputs());
  context.for_blocks(table.rows(), block, [&](std::size_t begin, std::size_t end) {
    const Table rows = table.slice(begin, end);
    for (const Member& member : members_) {
      const Matrix predictions = member.model->predict(rows, context);
      for (std::size_t row = begin; row < end; ++row) {
        add_vote(predictions.row(row - begin), member.weight, counts_votes_, sums.row(row));
      }
    }
  });
  return sums;
}

}  // namespace winze
