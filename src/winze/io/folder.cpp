#include "winze/io/folder.h"

#include <arrow/util/uri.h>

#include <algorithm>
#include <filesystem>

#include "winze/base/error.h"
#include "winze/io/spelling.h"

namespace winze::io {
namespace {

namespace fs = std::filesystem;

// Numbers are padded to one length, so that they sort by value.
std::string sort_key(std::string_view name) {
  constexpr std::size_t width = 20;
  std::string key;
  while (!name.empty()) {
    const std::size_t digits = std::min(name.find_first_not_of("0123456789"), name.size());
    if (digits > 0) key.append(width - std::min(digits, width), '0');
    key += name.substr(0, std::max<std::size_t>(digits, 1));
    name.remove_prefix(std::max<std::size_t>(digits, 1));
  }
  return key;
}

void collect(const Part& folder, std::vector<Part>& parts) {
  std::vector<std::pair<std::string, std::string>> entries;
  for (const auto& entry : fs::directory_iterator(folder.path)) {
    const std::string name = entry.path().filename();
    if (!name.starts_with('_') && !name.starts_with('.')) entries.emplace_back(sort_key(name), name);
  }
  std::sort(entries.begin(), entries.end());
  for (const auto& [key, name] : entries) {
    const fs::path path = fs::path(folder.path) / name;
    Part part{path, folder.keys};
    if (fs::is_directory(path)) {
      if (const std::size_t equals = name.find('='); equals != std::string::npos) {
        const std::string value = arrow::util::UriUnescape(std::string_view(name).substr(equals + 1));
        part.keys.emplace_back(name.substr(0, equals), value == "__HIVE_DEFAULT_PARTITION__" ? "" : value);
      }
      collect(part, parts);
    } else if (const std::string ending = folded(path.extension().native());
               ending == ".parquet" || ending == ".pq" || ending == ".parq") {
      parts.push_back(std::move(part));
    }
  }
}

}  // namespace

std::vector<Part> parquet_parts(const std::string& folder) {
  std::vector<Part> parts;
  try {
    collect({folder}, parts);
  } catch (const fs::filesystem_error& error) {
    throw FileError(fmt::format("cannot read \"{}\": {}", error.path1().native(), error.code().message()));
  }
  require(!parts.empty(), "this is a folder with no .parquet files");
  return parts;
}

}  // namespace winze::io
