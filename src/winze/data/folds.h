#pragma once

#include "winze/data/dataset.h"

namespace winze {

// Both in ascending order, and neither empty.
struct Fold {
  Rows train;
  Rows test;
};

// Up to `count` folds that keep units whole and classes even. With times, each fold tests on a later stretch than it
// trains on, and the first stretch is never tested. Data that cannot be split at all is an error.
std::vector<Fold> make_folds(const Dataset& data, int count, std::uint64_t seed);

// One split by the same rules, testing on about `test_share` of the rows: with times, the latest.
Fold make_holdout(const Dataset& data, double test_share, std::uint64_t seed);

// Whether there are two units, and two times, to split between.
bool can_split(const Dataset& data);

}  // namespace winze
