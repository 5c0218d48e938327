#pragma once

#include <functional>

#include "winze/discover/options.h"
#include "winze/formula/recipe.h"

namespace winze {

// Has `run_screen_blocks` run on every block of a job, anywhere, and returns the results in order.
using ScreenRunner = std::function<std::vector<std::string>(const std::string& job, std::size_t blocks)>;

// Finds features, and keeps them only if they help on rows that the search never saw. The recipe is the same with
// and without a `runner`, which is called on this thread.
Recipe discover(const Dataset& data, const DiscoveryOptions& options, Context& context,
                const ScreenRunner& runner = {});

// Some blocks of a job that `discover` gave to its runner. Later blocks take longer.
std::vector<std::string> run_screen_blocks(std::string_view job, std::span<const std::size_t> blocks, Context& context);

}  // namespace winze
