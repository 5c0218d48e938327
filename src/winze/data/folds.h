#pragma once

#include "winze/data/dataset.h"

namespace winze {

// Both in ascending order, and neither empty.
struct Fold {
  Rows train;
  Rows test;
};

// Numbers the rows so that those which must stay on one side of any split share a number: a group's rows or, without
// groups, copies of one row. Rows that are alike by chance, as with a few small categories, are not copies.
std::vector<std::uint32_t> inseparable_units(const Dataset& data);

// Up to `count` folds that keep units whole and classes even. With times, each fold tests on a later stretch than it
// trains on, and the first stretch is never tested. Data that cannot be split at all is an error.
std::vector<Fold> make_folds(const Dataset& data, int count, std::uint64_t seed);

// One split by the same rules, testing on about `test_share` of the rows: with times, the latest.
Fold make_holdout(const Dataset& data, double test_share, std::uint64_t seed);

// Whether there are two units, and two times, to split between.
bool can_split(const Dataset& data);

// `count` of the rows 0 to `rows` - 1, drawn evenly and in ascending order; all of them if there are no more.
Rows sample_rows(std::size_t rows, std::size_t count, std::uint64_t seed);

}  // namespace winze
