#include "winze/io/table_reader.h"

#include <algorithm>
#include <cstdlib>
#include <unordered_set>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "winze/base/limits.h"
#include "winze/base/text.h"

namespace winze::io {
namespace {

template <class Work>
auto naming_file(const std::string& name, const Work& work) {
  try {
    return work();
  } catch (const InputError& error) {
    fail("{}: {}", name, error.what());
  }
}

std::unique_ptr<Source> open_source(Input& input, const ReadOptions& options, std::span<const std::string> expected,
                                    Context& context) {
  validate(options);
  return naming_file(input.name(), [&] {
    const std::string& signature = input.signature();
    require(!signature.starts_with("PK\x03\x04") && !signature.starts_with("\xd0\xcf\x11\xe0"),
            "this is a workbook or a zip archive. Unpack an archive; for a workbook, open the sheet and choose File > "
            "Save As > \"CSV UTF-8\"");
    require(!signature.starts_with("\xfd"
                                   "7zX"),
            "xz is not read; unpack the file, or pipe it in with xzcat");
    return is_columnar(input) ? open_columnar(input, context) : open_text(input, options, expected, context);
  });
}

// The cells lay in many small pieces, which the allocator would otherwise keep from the system.
void return_freed_memory() {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

}  // namespace

TableReader::TableReader(Input& input, ReadOptions options, std::span<const std::string> expected, Context& context)
    : file_name_(input.name()),
      options_(std::move(options)),
      context_(context),
      source_(open_source(input, options_, expected, context)),
      conventions_(options_, source_->layout()) {
  for (const std::string& title : titles()) {
    const std::string_view name = is_text() ? unpadded(title) : title;
    index_.add(name.empty() ? fmt::format("column_{}", names().size() + 1) : std::string(name));
  }
  for (const std::size_t column : indices_of(options_.categorical)) given_types_[column] = ColumnType::category;
  for (const std::size_t column : indices_of(options_.numeric)) {
    const auto [entry, is_new] = given_types_.try_emplace(column, ColumnType::number);
    require(entry->second == ColumnType::number, "--numeric and --categorical both name {}", quoted(names()[column]));
  }
}

std::optional<std::size_t> TableReader::find(const std::string& name) const {
  return naming_file(file_name_, [&] { return index_.find(name); });
}

std::size_t TableReader::index_of(const std::string& name) const {
  if (const auto column = find(name)) return *column;
  std::string hint = suggestion(name, names());
  if (hint.empty() || names().size() == 1) {
    constexpr std::size_t most_shown = 8;
    std::vector<std::string> shown;
    for (std::size_t j = 0; j < std::min(names().size(), most_shown); ++j) shown.push_back(quoted(names()[j]));
    hint = fmt::format("; it has {}{}{}", join(shown, ", "), names().size() > most_shown ? ", ..." : "",
                       is_text() ? " (if that is not its header, use --header-row or --separator)" : "");
  }
  fail("{} has no column \"{}\"{}", file_name_, name, hint);
}

std::vector<std::size_t> TableReader::indices_of(const std::vector<std::string>& items) const {
  std::vector<std::size_t> columns;
  for (const std::string& name : index_.rejoined(items)) columns.push_back(index_of(name));
  return columns;
}

ColumnRequest TableReader::request(std::size_t column) const {
  const auto given = given_types_.find(column);
  return {column, names().at(column), given == given_types_.end() ? std::nullopt : std::optional(given->second)};
}

std::vector<ColumnRequest> TableReader::requests(const Schema& schema) const {
  std::unordered_set<std::string_view> wanted;
  for (const ColumnSpec& spec : schema) wanted.insert(spec.name);
  std::vector<ColumnRequest> requests;
  for (const ColumnSpec& spec : schema) {
    const std::size_t column = index_of(spec.name);
    // "X" cannot stand in for a missing "x" where the two were different columns.
    require(names()[column] == spec.name || !wanted.contains(names()[column]), "{} has no column \"{}\"", file_name_,
            spec.name);
    const auto given = given_types_.find(column);
    require(given == given_types_.end() || (given->second == ColumnType::category) == spec.is_category(),
            "--{} cannot change {}: the recipe or model fixes its type", spec.is_category() ? "numeric" : "categorical",
            quoted(spec.name));
    requests.push_back({column, spec.name, spec.type, &spec});
  }
  return requests;
}

Selection TableReader::start(std::vector<ColumnRequest> requests) {
  Selection selection;
  readers_.reserve(requests.size());
  for (ColumnRequest& request : requests) {
    selection.read.push_back(request.column);
    readers_.emplace_back(std::move(request));
  }
  return selection;
}

std::optional<Block> TableReader::next(const Selection& selection) {
  context_.progress("reading", source_->share_done());
  auto block = naming_file(file_name_, [&] { return source_->next(selection); });
  if (block) rows_ += count_rows(*block);
  return block;
}

void TableReader::survey_block(const Block& block, bool will_read) {
  context_.for_each(readers_.size(), [&](std::size_t j) { readers_[j].survey(block, conventions_, will_read); });
  for (const ColumnReader& reader : readers_) reader.share_decimal(conventions_);
}

Table TableReader::read_block(Block& block, bool release_cells) {
  survey_block(block, true);
  std::vector<std::size_t> uses(names().size());
  for (const ColumnReader& reader : readers_) ++uses[reader.request().column];
  std::vector<Column> columns(readers_.size(), Column(ColumnSpec{}, std::vector<double>{}));
  naming_file(file_name_, [&] {
    for_each_in_order(context_, readers_.size(), [&](std::size_t j) {
      columns[j] = readers_[j].read(block, conventions_);
      const std::size_t column = readers_[j].request().column;
      if (!release_cells || uses[column] > 1) return;
      for (Batch& batch : block) const Cells released = std::move(batch.columns[column]);
    });
  });
  columns_of_type_ = {};
  for (const Column& column : columns) ++columns_of_type_.at(static_cast<std::size_t>(column.type()));
  return Table(std::move(columns), count_rows(block));
}

Table TableReader::read_all(std::vector<ColumnRequest> requests, const std::optional<Sampling>& sampling) {
  const Selection selection = start(std::move(requests));
  Block whole;
  if (sampling) {
    Sampler sampler(*sampling, selection.read.size(), context_);
    stream(selection, [&](Block& block) { sampler.add(std::move(block)); });
    whole = sampler.finish();
    if (count_rows(whole) < rows_) {
      sample_ =
          fmt::format("\nUsing a uniform sample of {} of the {} rows{}; --sample-rows sets its size.",
                      with_commas(count_rows(whole)), with_commas(rows_), sampling->groups ? ", in whole groups" : "");
    }
  } else {
    while (auto block = next(selection)) {
      require(rows_ <= limits::rows, "{} has more rows than the limit of {}", file_name_, with_commas(limits::rows));
      std::move(block->begin(), block->end(), std::back_inserter(whole));
    }
  }
  Table table = read_block(whole, true);
  return_freed_memory();
  return table;
}

void TableReader::stream(const Selection& selection, FunctionRef<void(Block&)> use) {
  for (auto block = next(selection); block;) {
    // Reading and writing each have a serial part, which the other's work hides.
    std::optional<Block> following;
    for_each_in_order(context_, 2, [&](std::size_t stage) {
      if (stage == 1) {
        following = next(selection);
      } else {
        use(*block);
        block->clear();
      }
    });
    block = std::move(following);
    context_.progress("reading", source_->share_done());
  }
}

void TableReader::for_each_block(std::vector<ColumnRequest> requests, const std::vector<std::size_t>& copied,
                                 char line_separator, FunctionRef<void(const Table&, const Block&)> use) {
  Selection selection = start(std::move(requests));
  selection.copied = copied;
  selection.line_separator = line_separator;
  stream(selection, [&](Block& block) { use(read_block(block, false), block); });
}

const std::vector<ColumnReader>& TableReader::survey(const std::vector<std::size_t>& columns,
                                                     FunctionRef<void(const Block&)> use) {
  std::vector<ColumnRequest> requests;
  requests.reserve(columns.size());
  for (const std::size_t column : columns) requests.push_back(request(column));
  stream(start(std::move(requests)), [&](const Block& block) {
    survey_block(block, false);
    use(block);
  });
  return readers_;
}

std::string TableReader::description() const {
  std::vector<std::string> format = source_->description();
  const auto has_commas = [](const ColumnReader& reader) { return reader.has_decimal_commas(); };
  if (std::any_of(readers_.begin(), readers_.end(), has_commas)) format.emplace_back("decimal commas");
  if (!options_.missing.empty()) format.push_back(join(options_.missing, " and ") + " as missing");

  std::vector<std::string> types;
  for (std::size_t type = 0; type < columns_of_type_.size(); ++type) {
    constexpr std::array adjectives{"numeric", "boolean", "categorical", "date"};
    if (columns_of_type_[type] > 0) types.push_back(with_commas(columns_of_type_[type]) + " " + adjectives.at(type));
  }
  std::vector<std::string> clauses{join(format, ", "),
                                   counted(rows_, "row") + ", " + counted(names().size(), "column")};
  if (!types.empty()) clauses.back() += fmt::format(" (using {})", join(types, ", "));

  std::vector<std::string> renamed;
  for (const ColumnReader& reader : readers_) {
    const ColumnRequest& request = reader.request();
    if (!reader.remark().empty()) clauses.push_back(reader.remark());
    if (request.name != names()[request.column])
      renamed.push_back(quoted(names()[request.column]) + " as " + quoted(request.name));
  }
  if (!renamed.empty()) clauses.push_back(renamed[0] + (renamed.size() > 1 ? ", and others likewise" : ""));
  return fmt::format("Read {}: {}.{}", file_name_, join(clauses, "; "), sample_);
}

ReadOptions with_stored_codes(ReadOptions options, const Schema& schema) {
  for (const ColumnSpec& spec : schema) {
    for (const std::string& code : spec.missing_codes) {
      if (std::count(options.missing.begin(), options.missing.end(), code) == 0) options.missing.push_back(code);
    }
  }
  return options;
}

Table read_table(const std::string& path, const ReadOptions& options, Context& context) {
  Input input(path);
  TableReader reader(input, options, {}, context);
  std::vector<ColumnRequest> requests;
  for (std::size_t column = 0; column < reader.names().size(); ++column) requests.push_back(reader.request(column));
  return reader.read_all(std::move(requests));
}

}  // namespace winze::io
