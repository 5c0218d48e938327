#pragma once

#include "winze/base/options.h"

namespace winze::io {

// What is not given is found from the file.
struct ReadOptions {
  std::string separator;
  std::string decimal;
  std::optional<int> header_row;
  std::vector<std::string> missing;
  std::string encoding;
  std::optional<std::string> date_order;
  std::vector<std::string> categorical;
  std::vector<std::string> numeric;

  static void describe(auto& option) {
    option("separator", &ReadOptions::separator, anything(), "The character between cells, or \"tab\".");
    option("decimal", &ReadOptions::decimal, anything(), "The decimal mark: \".\" or \",\".");
    option("header_row", &ReadOptions::header_row, at_least(1), "The line that names the columns, counted from 1.");
    option("missing", &ReadOptions::missing, anything(), "More values that mean missing, such as -200 or unknown.");
    option("encoding", &ReadOptions::encoding, anything(), "The text's encoding, such as cp1251, if not UTF-8.");
    option("date_order", &ReadOptions::date_order, one_of({"dmy", "mdy", "ymd"}), "How to read dates like 01/02/03.");
    option("categorical", &ReadOptions::categorical, anything(), "Columns to read as categories, whatever they hold.");
    option("numeric", &ReadOptions::numeric, anything(), "Columns to read as numbers, even if written like 007.");
  }
};

}  // namespace winze::io
