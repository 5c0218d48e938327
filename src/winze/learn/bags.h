#pragma once

#include "winze/data/units.h"
#include "winze/learn/forest.h"

// The rows and columns that each member of a forest or a bagging draws.
namespace winze {

// Refuses `max_features` or `max_samples` that do not fit the data, or that leave no row out where one is needed.
void check_draws(const Dataset& data, const ForestOptions& options);

// Whether `class_weight` sets each row's chance of being drawn, and so must not also weigh the drawn rows. A fully
// grown tree fits every row that it has, whatever its weight, so only this moves a forest toward the heavier class.
bool draws_by_class(const Dataset& data, const ForestOptions& options);

// How many times the forest fitted with these options drew each row for one of its trees: 0 is out of the bag.
// Where the rows have groups, whole groups are drawn.
std::vector<std::uint32_t> bag_counts(const Dataset& data, const ForestOptions& options, std::size_t tree);

// The rows that are out of the bag. Given each row's unit, a row is not out if a copy of it was drawn.
Rows undrawn_rows(std::span<const std::uint32_t> counts, const Units& units = {});

// What `max_features` comes to for this data.
std::size_t columns_drawn(const Dataset& data, const ForestOptions& options);

// The columns of one tree, in ascending order, when they are drawn for each tree.
std::vector<std::uint32_t> tree_columns(const Dataset& data, const ForestOptions& options, std::size_t tree);

}  // namespace winze
