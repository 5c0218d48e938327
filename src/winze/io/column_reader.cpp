#include "winze/io/column_reader.h"

#include <algorithm>

#include "winze/base/text.h"
#include "winze/io/distinct_texts.h"

namespace winze::io {
namespace {

// Working out what a word or a date is takes long, so it is done once for each of the first so many.
constexpr std::size_t most_remembered = 1 << 14;

// A level made in training from a number or a boolean has one spelling, and a file may use another: 1.0, TRUE.
std::string as_stored(std::string_view text, const ColumnSpec& stored) {
  const auto is_level = [&](std::string_view level) {
    return std::binary_search(stored.levels.begin(), stored.levels.end(), level);
  };
  if (is_level(text) || is_zero_padded(text)) return std::string(text);
  const auto number = parse_number(text);
  const auto truth = read_boolean(text);
  const std::string plain = number ? number_text(*number) : truth ? folded(text) : std::string(text);
  return is_level(plain) ? plain : std::string(text);
}

}  // namespace

Conventions::Conventions(const ReadOptions& options, const Layout* layout)
    : separator(layout != nullptr ? layout->separator : '\0'),
      decimal(options.decimal.empty() ? '\0' : options.decimal[0]),
      date_order(options.date_order.value_or("")),
      missing_codes(options.missing),
      marks(layout != nullptr ? layout->marks : MarksSeen{}) {
  require(options.decimal.empty() || options.decimal == "." || options.decimal == ",",
          R"(--decimal must be "." or ","; got {})", quoted(options.decimal));
}

void ColumnReader::survey(const Block& block, const Conventions& conventions, bool will_read) {
  plain_values_.reset();
  if (request_.type == ColumnType::category || block.empty() || !block[0].columns[request_.column].is_text()) return;
  const bool short_year_first =
      conventions.date_order == "ymd" || (request_.stored != nullptr && request_.stored->date_order == "ymd");
  const auto count = [&](std::string_view cell, std::uint64_t place, std::size_t times) {
    if (!is_missing_word(cell)) census_.add(cell, place, times, short_year_first);
  };
  struct Repeats {
    std::uint64_t first_place;
    std::size_t times;
  };
  DistinctTexts others;
  std::vector<Repeats> repeats;
  bool is_plain = will_read;
  std::vector<double> values;
  values.reserve(will_read ? count_rows(block) : 0);
  const bool has_codes = !conventions.missing_codes.empty();
  for_each_cell(block, request_.column, [&](std::string_view cell, std::uint64_t place) {
    double value = missing;
    if (!cell.empty() && !(has_codes && conventions.missing_codes.has(cell))) {
      PlainNumber number(cell);
      is_plain = is_plain && (number.read(value) || is_missing_word(cell));
      if (number.form() != NumberForm::none) {
        census_.add_number(cell, place, 1, number.form());
      } else if (others.size() == most_remembered) {
        count(cell, place, 1);
      } else {
        const std::size_t other = others.number_of(cell);
        if (other == repeats.size()) repeats.push_back({place, 0});
        ++repeats[other].times;
      }
    }
    if (is_plain) values.push_back(value);
  });
  for (std::size_t i = 0; i < others.size(); ++i) count(others[i], repeats[i].first_place, repeats[i].times);
  if (is_plain) plain_values_ = std::move(values);
}

void ColumnReader::share_decimal(Conventions& conventions) const {
  if (census_.numbers() < census_.cells) return;
  if (census_[NumberForm::point]) conventions.marks.points = true;
  if (census_[NumberForm::comma]) conventions.marks.commas = true;
}

Column ColumnReader::read(const Block& block, const Conventions& conventions) {
  for (const Batch& batch : block) {
    require(batch.columns[request_.column].declared == block[0].columns[request_.column].declared,
            "column {} is not of one type in all the files", quoted(request_.name));
  }
  if (!block.empty() && !block[0].columns[request_.column].is_text()) return read_declared(block, conventions);
  const ColumnType type = request_.type ? *request_.type : infer_type(block, conventions);
  if (type == ColumnType::category || type == ColumnType::date) plain_values_.reset();
  if (type == ColumnType::date) return read_dates(block, conventions);
  if (type != ColumnType::category) return read_numbers(block, conventions, type);
  Column column = read_category(block, conventions);
  if (request_.stored != nullptr && !request_.stored->levels.empty()) remark_on_new_levels(column);
  return column;
}

// Another spelling or encoding of a level would otherwise change the results unnoticed.
void ColumnReader::remark_on_new_levels(const Column& column) {
  const std::vector<std::string>& stored = request_.stored->levels;
  const std::vector<std::string>& levels = column.spec().levels;
  std::vector<bool> is_new;
  is_new.reserve(levels.size());
  for (const std::string& level : levels) is_new.push_back(!std::binary_search(stored.begin(), stored.end(), level));
  for (const double value : column.values()) {
    if (std::isnan(value) || !is_new[static_cast<std::size_t>(value)]) continue;
    if (new_cells_++ == 0) first_new_level_ = levels[static_cast<std::size_t>(value)];
  }
  if (new_cells_ == 0) return;
  remark_ = fmt::format("{} has {} not seen in training, such as {}", quoted(request_.name),
                        counted(new_cells_, "value"), quoted(first_new_level_));
}

Column ColumnReader::read_declared(const Block& block, const Conventions& conventions) const {
  const ColumnType type = block[0].columns[request_.column].declared.value_or(ColumnType::number);
  std::vector<double> values;
  values.reserve(count_rows(block));
  for (const Batch& batch : block) {
    const std::vector<double>& more = batch.columns[request_.column].values;
    values.insert(values.end(), more.begin(), more.end());
  }
  if (type == ColumnType::number && conventions.missing_codes.has_numbers()) {
    for (double& value : values) value = conventions.missing_codes.has(value) ? missing : value;
  }
  const Column column({request_.name, type, {}, {}, conventions.missing_codes.texts()}, std::move(values));
  // Against stored levels, `conform` matches numbers by value.
  return request_.type == ColumnType::category && request_.stored == nullptr ? column.as_category() : column;
}

Column ColumnReader::read_category(const Block& block, const Conventions& conventions) const {
  DistinctTexts distinct;
  std::vector<std::int32_t> code_of;
  std::vector<std::string> levels;
  std::vector<std::int32_t> codes;
  codes.reserve(count_rows(block));
  for (const Batch& batch : block) {
    const Cells& cells = batch.columns[request_.column];
    for (std::size_t row = 0; row < cells.texts.size(); ++row) {
      const std::string_view cell = cells.declared ? cells.texts[row] : unpadded(cells.texts[row]);
      const std::size_t number = distinct.number_of(cell);
      if (number == code_of.size()) {
        const bool is_level = !cell.empty() && !conventions.missing_codes.has(cell);
        code_of.push_back(is_level ? static_cast<std::int32_t>(levels.size()) : -1);
        if (is_level)
          levels.push_back(request_.stored != nullptr ? as_stored(cell, *request_.stored) : std::string(cell));
      }
      codes.push_back(code_of[number]);
    }
  }
  return Column::category(request_.name, codes, levels);
}

Column ColumnReader::read_numbers(const Block& block, const Conventions& conventions, ColumnType type) {
  const char decimal = settle_decimal(conventions);
  const MissingCodes& codes = conventions.missing_codes;
  if (auto plain = std::exchange(plain_values_, {}); plain && decimal == '.') {
    if (codes.has_numbers())
      std::replace_if(
          plain->begin(), plain->end(), [&](double value) { return codes.has(value); }, missing);
    return {{request_.name, type, {}, {}, codes.texts()}, std::move(*plain)};
  }
  std::vector<double> values;
  values.reserve(count_rows(block));
  for_each_cell(block, request_.column, [&](std::string_view cell, std::uint64_t place) {
    if (const auto number = read_number(cell, decimal)) {
      values.push_back(codes.has(*number) || codes.has(cell) ? missing : *number);
    } else if (is_missing_word(cell) || codes.has(cell)) {
      values.push_back(missing);
    } else if (const auto truth = read_boolean(cell)) {
      values.push_back(*truth ? 1 : 0);
    } else {
      const bool has_other_mark = number_form(cell) != NumberForm::none;
      fail("column {} must hold {}s{}, but has {}; {}", quoted(request_.name), type_name(type),
           request_.stored != nullptr ? ", as in training" : "", locate({1, place, std::string(cell)}, conventions),
           has_other_mark ? "check --decimal" : "if that means missing, name it with --missing");
    }
  });
  return {{request_.name, type, {}, {}, codes.texts()}, std::move(values)};
}

Column ColumnReader::read_dates(const Block& block, const Conventions& conventions) {
  require(!census_.not_date,
          "column {} must hold dates, as in training, but has {}; if that means missing, name it with --missing",
          quoted(request_.name), locate(census_.not_date, conventions));
  const std::size_t order = settle_date_order(conventions);
  std::vector<double> values;
  values.reserve(count_rows(block));
  const auto seconds_of = [&](std::string_view cell) {
    const auto date =
        conventions.missing_codes.has(cell) ? std::nullopt : read_date(cell, date_orders.at(order) == "ymd");
    return date ? date->seconds.at(order) : missing;
  };
  DistinctTexts distinct;
  std::vector<double> remembered;
  for_each_cell(block, request_.column, [&](std::string_view cell, std::uint64_t /*place*/) {
    if (distinct.size() == most_remembered) return values.push_back(seconds_of(cell));
    const std::size_t number = distinct.number_of(cell);
    if (number == remembered.size()) remembered.push_back(seconds_of(cell));
    values.push_back(remembered[number]);
  });
  return {{request_.name, ColumnType::date, {}, date_order_, conventions.missing_codes.texts()}, std::move(values)};
}

}  // namespace winze::io
