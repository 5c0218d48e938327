#pragma once

#include <memory>

#include "winze/base/context.h"
#include "winze/base/matrix.h"
#include "winze/data/dataset.h"

namespace winze {

// A fitted model. It is immutable, knows nothing of its learner, and may predict from many threads at once.
class Model {
 public:
  Model(Schema schema, TargetSpec target) : schema_(std::move(schema)), target_(std::move(target)) {}
  virtual ~Model() = default;

  const Schema& schema() const { return schema_; }
  const TargetSpec& target() const { return target_; }

  // For each row, the value or the probability of each class. Columns are matched by name.
  Matrix predict(const Table& table, Context& context) const;

  // The same, for a table that already has the model's schema.
  virtual Matrix predict_conformed(const Table& table, Context& context) const = 0;

 private:
  Schema schema_;
  TargetSpec target_;
};

using ModelPtr = std::shared_ptr<const Model>;

}  // namespace winze
