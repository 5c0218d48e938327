#pragma once

#include "winze/select/select.h"

namespace winze {

// Each round grows a forest on the columns still in play and on shuffled copies; a column scores a hit if it is more
// important than every copy. Binomial tests on the hits confirm or reject columns. Those undecided after the last
// round are kept if they hit in more than half.
Selection select_by_boruta(const Dataset& data, const SelectOptions& options, Context& context);

}  // namespace winze
