#include <filesystem>

#include "winze/base/text.h"
#include "winze/io/spelling.h"
#include "winze/io/writers.h"

namespace winze::io {
namespace {

bool is_gzip(const std::string& path) { return folded(path).ends_with(".gz"); }

}  // namespace

char separator_of(Format format) { return format == Format::csv ? ',' : format == Format::tsv ? '\t' : '\0'; }

Format output_format(const std::string& path) {
  const std::filesystem::path lower = folded(path);
  const std::string ending = (is_gzip(path) ? lower.stem() : lower).extension();
  if (ending.empty() || ending == ".csv" || ending == ".txt") return Format::csv;
  if (ending == ".tsv" || ending == ".tab") return Format::tsv;
  if (!is_gzip(path) && (ending == ".parquet" || ending == ".pq")) return Format::parquet;
  if (!is_gzip(path) && (ending == ".feather" || ending == ".arrow")) return Format::feather;
  fail("cannot write a table to \"{}\"; end its name with .csv, .tsv, .csv.gz, .tsv.gz, .parquet or .feather", path);
}

std::unique_ptr<TableWriter> open_writer(const std::string& path, std::vector<CopiedColumn> copied, Context& context) {
  const Format format = output_format(path);
  if (format == Format::parquet || format == Format::feather) {
    return open_columnar_writer(path, format, std::move(copied), context);
  }
  return open_text_writer(path, separator_of(format), is_gzip(path), std::move(copied), context);
}

void write_table(const Table& table, const std::string& path, Context& context) {
  const auto writer = open_writer(path, {}, context);
  const std::size_t step = 1 + 2'000'000 / (table.width() + 1);
  for (std::size_t begin = 0; begin == 0 || begin < table.rows(); begin += step) {
    writer->write({}, table.slice(begin, std::min(begin + step, table.rows())));
  }
  writer->finish();
}

std::string spreadsheet_text(std::string text) {
  const std::string_view shown = unpadded(text);
  const bool could_run = shown.size() > 1 && std::string_view("=+-@").find(shown[0]) != std::string_view::npos;
  const bool is_number = could_run && std::isfinite(parse_number(shown).value_or(missing));
  return could_run && !is_number ? text.insert(0, "'") : text;
}

}  // namespace winze::io
