#pragma once

#include "winze/model/model.h"

namespace winze {

// What one column adds to the squared distance from a row to each class. A missing value adds nothing.
struct PrototypeTerm {
  // A row for each class: a number's mean, or the share of each of a category's levels. A category counts as a 0/1
  // column for each level.
  Matrix centres;
  double weight = 1;  // q
  double scale = 1;   // the term is q^2 (value - centre)^2 / scale^2

  double factor() const { return weight / scale * (weight / scale); }
};

// Predicts the class with the nearest prototype. Probabilities are the softmax of -sharpness * squared distance.
class PrototypeModel final : public Model {
 public:
  // Checks every size and value, so that a damaged file is refused here.
  PrototypeModel(Schema schema, TargetSpec target, std::vector<PrototypeTerm> terms, double sharpness);

  const std::vector<PrototypeTerm>& terms() const { return terms_; }
  double sharpness() const { return sharpness_; }

  // From each row to each class, for a table that has the model's schema.
  Matrix squared_distances(const Table& table, Context& context) const;
  Matrix predict_conformed(const Table& table, Context& context) const override;

 private:
  std::vector<PrototypeTerm> terms_;
  double sharpness_;
  Matrix squared_norms_;  // of each column's centre of each class
};

}  // namespace winze
