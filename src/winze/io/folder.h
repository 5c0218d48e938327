#pragma once

#include <string>
#include <utility>
#include <vector>

namespace winze::io {

struct Part {
  std::string path;
  std::vector<std::pair<std::string, std::string>> keys;  // the columns that folders such as year=2024 stand for
};

// The Parquet files in and below a folder, in order of name, with part-2 before part-10. Names that start with "_"
// or "." are not data.
std::vector<Part> parquet_parts(const std::string& folder);

}  // namespace winze::io
