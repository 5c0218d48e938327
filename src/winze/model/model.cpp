#include "winze/model/model.h"

#include <algorithm>

namespace winze {

// Conforming a wide row takes longer than predicting it, so a table that needs none goes as it is.
Matrix Model::predict(const Table& table, Context& context) const {
  const auto same = [](const Column& column, const ColumnSpec& spec) {
    return column.type() == spec.type && column.name() == spec.name && column.spec().levels == spec.levels;
  };
  if (std::equal(table.columns().begin(), table.columns().end(), schema_.begin(), schema_.end(), same))
    return predict_conformed(table, context);
  return predict_conformed(conform(table, schema_), context);
}

}  // namespace winze
