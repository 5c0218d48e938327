#pragma once

#include "winze/explain/lime.h"

namespace winze {

// Rows made up around one row, which is the first of them.
struct Neighbours {
  Table table;
  // For each part and neighbour: 1 where the row's description still holds and 0 where not or, for a slope, how many
  // standard deviations the number moved.
  Matrix described;
  std::vector<double> squared_distances;
};

// Draws all that is random once, so that every row's neighbours are made with the same draws.
class NeighbourMaker {
 public:
  // `background` is dense, and rows must have its schema.
  NeighbourMaker(Table background, std::vector<Part> parts, const LimeOptions& options, Context& context);

  Neighbours around(const Table& rows, std::size_t row, Context& context) const;

  // A term on one part of the row, whose coefficient on `Neighbours::described` is `effect`.
  LimeTerm term(const Table& rows, std::size_t row, std::size_t part, double effect) const;

 private:
  struct Spread {
    std::vector<double> cuts;  // between bins, ascending; a bin includes its upper cut
    double deviation = 0;
  };

  // The values that share a description with one value: those above `low` and up to `high`.
  struct Range {
    double low;
    double high;
  };

  bool is_number(std::size_t part) const;
  bool gets_noise(std::size_t part, const Table& rows, std::size_t row) const;
  Range range_of(std::size_t part, double value) const;
  Spread spread_of(const Column& column) const;

  Table background_;
  std::vector<Part> parts_;
  LimeOptions options_;
  std::vector<Spread> spreads_;              // for each part that is one number
  std::vector<Rows> donors_;                 // for each part and neighbour: a background row, or past them to stay on
  std::vector<std::vector<double>> noises_;  // the same for numbers that get noise: standard normal values
};

}  // namespace winze
