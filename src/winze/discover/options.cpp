#include "winze/discover/options.h"

#include <algorithm>

namespace winze {

bool DiscoveryOptions::wants(std::string_view family) const {
  if (families) return std::find(families->begin(), families->end(), family) != families->end();
  return !operators || family == "pairs" || family == "deep";
}

}  // namespace winze
