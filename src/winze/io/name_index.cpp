#include "winze/io/name_index.h"

#include "winze/base/error.h"
#include "winze/base/text.h"
#include "winze/io/spelling.h"

namespace winze::io {

void NameIndex::add(std::string name) {
  by_folded_name_.emplace(folded(unpadded(name)), names_.size());
  names_.push_back(std::move(name));
}

std::optional<std::size_t> NameIndex::find(const std::string& name) const {
  const auto [first, last] = by_folded_name_.equal_range(folded(unpadded(name)));
  std::optional<std::size_t> exact;
  for (auto entry = first; entry != last; ++entry) {
    if (names_[entry->second] != name) continue;
    require(!exact, "two columns are named {}", quoted(name));
    exact = entry->second;
  }
  return exact || std::distance(first, last) != 1 ? exact : first->second;
}

std::vector<std::string> NameIndex::rejoined(const std::vector<std::string>& items) const {
  std::vector<std::string> names;
  for (std::span<const std::string> rest = items; !rest.empty();) {
    std::size_t used = 0;
    names.push_back(rest[0]);
    for (std::size_t count = 1; used == 0 && count <= rest.size(); ++count) {
      for (const char* comma : {", ", ","}) {
        const std::string name = join(rest.first(count), comma);
        if (used != 0 || !find(name)) continue;
        names.back() = name;
        used = count;
      }
    }
    rest = rest.subspan(std::max<std::size_t>(used, 1));
  }
  return names;
}

}  // namespace winze::io
