#include "winze/io/extend_table.h"

#include <algorithm>
#include <numeric>
#include <unordered_set>

#include "winze/io/table_reader.h"
#include "winze/io/table_writer.h"

namespace winze::io {
namespace {

// What a column's numbers would lose in each way of storing them.
struct Losses {
  bool as_integers = false;
  bool as_doubles = false;  // the last digits of a long identifier, or a sign such as $ or %

  void add(std::string_view cell) {
    constexpr std::size_t exact_digits = 15;
    const NumberForm form = plain_number_form(cell);
    if (form == NumberForm::unmarked) {
      if (cell.size() <= exact_digits) return;
      as_doubles = true;
      as_integers = as_integers || !read_integer(cell);
    } else if (form != NumberForm::none) {
      as_integers = true;
    } else if (!is_missing_word(cell)) {
      as_integers = true;
      as_doubles = as_doubles || cell.find_first_not_of("0123456789.,+-eEinfINF") != std::string_view::npos;
    }
  }
};

// A typed format needs each column's type before its first row, so text is read twice. What is not plainly numbers or
// booleans stays text.
void choose_storage(TableReader& reader, const std::unordered_set<std::size_t>& categories,
                    std::vector<CopiedColumn>& copied, Context& context) {
  std::vector<std::size_t> columns;
  std::vector<CopiedColumn*> open;
  for (CopiedColumn& column : copied) {
    if (!reader.is_untyped(column.column) || categories.contains(column.column)) continue;
    columns.push_back(column.column);
    open.push_back(&column);
  }
  if (open.empty()) return;
  std::vector<Losses> losses(open.size());
  const auto& seen = reader.survey(columns, [&](const Block& block) {
    context.for_each(columns.size(), [&](std::size_t j) {
      for_each_cell(block, columns[j], [&](std::string_view cell, std::uint64_t /*place*/) { losses[j].add(cell); });
    });
  });
  for (std::size_t j = 0; j < open.size(); ++j) {
    const Census& census = seen[j].census();
    if (census.cells == 0 || census.zero_padded) continue;
    if (census.booleans == census.cells) open[j]->storage = Storage::boolean;
    if (census.numbers() < census.cells) continue;
    open[j]->decimal = seen[j].decimal_mark(reader.conventions());
    const bool has_other_mark = census[open[j]->decimal == '.' ? NumberForm::comma : NumberForm::point].count > 0;
    if (!losses[j].as_integers) {
      open[j]->storage = Storage::integer;
    } else if (!losses[j].as_doubles && open[j]->decimal != 0 && !has_other_mark) {
      open[j]->storage = Storage::number;
    }
  }
}

std::vector<CopiedColumn> copied_columns(const TableReader& reader, const Extension& extension) {
  std::vector<std::size_t> columns(extension.kept ? 0 : reader.names().size());
  std::iota(columns.begin(), columns.end(), 0);
  std::unordered_set<std::size_t> seen;
  for (const std::size_t column : reader.indices_of(extension.kept.value_or(std::vector<std::string>{}))) {
    if (seen.insert(column).second) columns.push_back(column);
  }
  std::vector<CopiedColumn> copied;
  copied.reserve(columns.size());
  for (const std::size_t column : columns) copied.push_back({column, reader.titles()[column], reader.names()[column]});
  return copied;
}

void require_new_names(const std::vector<CopiedColumn>& copied, const Table& computed) {
  std::unordered_set<std::string_view> names;
  for (const Column& column : computed.columns()) names.insert(column.name());
  for (const CopiedColumn& column : copied) {
    require(!names.contains(column.name), "the input already has a column {}, which the output would add again",
            quoted(column.name));
  }
}

}  // namespace

Extended extend_table(Input& input, const ReadOptions& options, const Extension& extension,
                      FunctionRef<Table(const Table&)> compute, const std::string& output, Context& context) {
  const Format format = output_format(output);
  const bool needs_types =
      (format == Format::parquet || format == Format::feather) && (!extension.kept || !extension.kept->empty());
  if (needs_types) input.make_rereadable();

  std::vector<std::string> expected = extension.kept.value_or(std::vector<std::string>{});
  for (const Schema* schema : {&extension.needed, &extension.known}) {
    for (const ColumnSpec& spec : *schema) expected.push_back(spec.name);
  }
  TableReader reader(input, with_stored_codes(options, extension.needed), expected, context);
  std::vector<ColumnRequest> requests = reader.requests(extension.needed);
  std::vector<CopiedColumn> copied = copied_columns(reader, extension);
  if (needs_types) {
    std::unordered_set<std::size_t> categories;
    for (const Schema* schema : {&extension.needed, &extension.known}) {
      for (const ColumnSpec& spec : *schema) {
        if (const auto column = spec.is_category() ? reader.find(spec.name) : std::nullopt) categories.insert(*column);
      }
    }
    ReadOptions as_written = options;
    as_written.missing.clear();
    TableReader first_pass(input, as_written, expected, context);
    choose_storage(first_pass, categories, copied, context);
  }

  std::vector<std::size_t> columns;
  columns.reserve(copied.size());
  for (const CopiedColumn& column : copied) columns.push_back(column.column);
  const auto writer = open_writer(output, copied, context);
  Extended done;
  const char line_separator = extension.kept ? 0 : separator_of(format);
  reader.for_each_block(std::move(requests), columns, line_separator, [&](const Table& table, const Block& block) {
    const Table computed = compute(conform(table, extension.needed));
    if (done.rows == 0) require_new_names(copied, computed);
    writer->write(block, computed.width() > 0 ? computed : Table({}, table.rows()));
    done.rows += table.rows();
  });
  if (extension.before_commit) extension.before_commit();
  writer->finish();
  done.how_read = reader.description();
  return done;
}

}  // namespace winze::io
