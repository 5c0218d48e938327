#pragma once

#include "winze/data/dataset.h"
#include "winze/discover/summary.h"
#include "winze/formula/formula.h"

// A linear model's features must be finite, so each is held to a range and filled where it is missing.
namespace winze {

// To the usual range of its values, which holds outliers back.
Formula with_guard(Formula formula, const Summary& summary);

// To a range somewhat wider than it has on the rows of `data`.
Formula with_wide_guard(Formula formula, const Dataset& data);

}  // namespace winze
