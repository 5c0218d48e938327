#pragma once

#include "winze/data/table.h"

namespace winze {

// Weighted moments of a column x and a target y, over the rows where x is present. Squares are about the means.
struct Moments {
  double weight = 0;
  double mean = 0;
  double squares = 0;
  double y_mean = 0;
  double y_squares = 0;
  double products = 0;

  double variance() const { return weight > 0 ? squares / weight : 0; }
  void merge(const Moments& other);
};

// Each makes one pass over the table, in place where it is a row-major array. `weights` may be empty.
std::vector<Moments> joint_moments(const Table& table, std::span<const double> y, std::span<const double> weights,
                                   Context& context);

// Those of x alone. Its squares are not finite if they overflow.
std::vector<Moments> moments_alone(std::span<const Column> columns, std::span<const double> weights, Context& context);

// Likewise in each class: entry column * classes + k.
std::vector<Moments> class_moments(const Table& table, std::span<const double> y, std::size_t classes,
                                   std::span<const double> weights, Context& context);

}  // namespace winze
