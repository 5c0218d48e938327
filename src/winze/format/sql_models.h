#pragma once

#include "winze/format/sql_branches.h"
#include "winze/format/sql_formulas.h"
#include "winze/model/link.h"

namespace winze {
class Committee;
class LinearModel;
class PrototypeModel;
class TreeEnsemble;
}  // namespace winze

namespace winze::sql {

// Models as steps of a query. Sums are made in the library's order.
class Models {
 public:
  Models(Query& query, Context& context) : query_(query), context_(context), formulas_(query), branches_(query) {}

  // The value, or the probability of each class, from the table's columns.
  Values predict(const Model& model);

  // The one of `results` at the place of the first greatest probability.
  Value of_likeliest(const Values& probabilities, const Values& results);

 private:
  Values predict(const Model& model, const Values& columns);
  Values scores(const TreeEnsemble& trees, const Values& columns);
  Values scores(const LinearModel& linear, const Values& columns);
  Values scores(const PrototypeModel& prototypes, const Values& columns);
  Values votes(const Committee& committee, const Values& columns);
  Values linked(Link link, Values scores);

  Value extreme(std::string_view function, Values values);
  std::string weighted(double weight, std::string_view value, bool squares, std::size_t terms) const;
  Value held_finite(Value sum, double fallback);

  Query& query_;
  Context& context_;
  Formulas formulas_;
  Branches branches_;
};

}  // namespace winze::sql
