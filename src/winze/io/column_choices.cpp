// ColumnReader's choices: the type, the decimal mark and the order of dates.

#include <algorithm>
#include <unordered_set>

#include "winze/io/column_reader.h"

namespace winze::io {
namespace {

// Up to this many distinct numbers may be codes, as in 0, 1, 2, 3+.
constexpr std::size_t most_codes = 12;
// Up to this many distinct words among numbers may be marks for a missing value.
constexpr std::size_t most_marks = 3;

struct Mixture {
  std::unordered_set<std::string_view> numbers;  // each set stops growing past `most_codes`
  std::unordered_set<std::string_view> words;
  std::size_t with_unit = 0;
};

Mixture mixture_of(const Block& block, std::size_t column, const MissingCodes& codes, std::string_view unit) {
  Mixture mixture;
  for_each_cell(block, column, [&](std::string_view cell, std::uint64_t /*place*/) {
    if (is_missing_word(cell) || codes.has(cell)) return;
    auto& kind = number_form(cell) == NumberForm::none ? mixture.words : mixture.numbers;
    if (kind.size() <= most_codes) kind.insert(cell);
    if (!unit.empty() && unit_of(cell) == unit) ++mixture.with_unit;
  });
  return mixture;
}

}  // namespace

std::string ColumnReader::locate(const Tally& cell, const Conventions& conventions) const {
  return fmt::format("{} on {} {}", quoted(cell.text), conventions.separator != 0 ? "line" : "row", cell.place);
}

ColumnType ColumnReader::infer_type(const Block& block, const Conventions& conventions) {
  const std::string name = quoted(request_.name);
  const bool declared = !block.empty() && block[0].columns[request_.column].declared;
  const bool all_numbers = census_.numbers() == census_.cells;
  if (census_.cells > 0 && census_.dates == census_.cells) return ColumnType::date;
  if (declared || (all_numbers && census_.zero_padded)) {
    if (all_numbers && census_.cells > 0) {
      remark_ = fmt::format("{} is a category, being {} (--numeric overrides)", name,
                            declared ? "stored as text" : "written like " + census_.zero_padded.text);
    }
    return ColumnType::category;
  }
  if (all_numbers) return ColumnType::number;
  if (census_.booleans == census_.cells) return ColumnType::boolean;
  require(10 * census_.dates < 9 * census_.cells,
          "column {} holds dates, but has {}; name that with --missing, or the column with --categorical or --drop",
          name, locate(census_.not_date, conventions));
  check_mixture(block, conventions);
  return ColumnType::category;
}

// Numbers with some words among them are refused where they are plainly a numeric column, and else remarked on.
void ColumnReader::check_mixture(const Block& block, const Conventions& conventions) {
  const Tally& words = census_[NumberForm::none];
  const std::string_view unit = unit_of(words.text);
  if (census_.numbers() == 0 && unit.empty()) return;
  const Mixture mixture = mixture_of(block, request_.column, conventions.missing_codes, unit);
  const std::string name = quoted(request_.name);
  const double word_share = static_cast<double>(words.count) / static_cast<double>(census_.cells);
  const bool has_unit = 10 * mixture.with_unit >= 9 * census_.cells;
  require(!has_unit || mixture.words.size() <= most_codes,
          "column {} has a unit beside its numbers, as in {}; remove the unit, or name the column with --categorical "
          "or --drop",
          name, locate(words, conventions));
  const bool measures = mixture.numbers.size() > most_codes;
  const bool is_numeric = measures ? word_share < 0.1 || mixture.words.size() <= most_marks
                                   : word_share < 0.02 && mixture.words.size() <= most_marks;
  require(!is_numeric,
          "column {} holds numbers, but has {}; name that with --missing, or the column with --categorical or --drop",
          name, locate(words, conventions));
  if (has_unit || measures || word_share <= 0.5) {
    remark_ = fmt::format("{} is a category, having {}", name, locate(words, conventions));
  }
}

char ColumnReader::decimal_mark(const Conventions& conventions) const {
  if (conventions.decimal != 0) return conventions.decimal;
  const bool points = census_[NumberForm::point].count > 0;
  const bool commas = census_[NumberForm::comma].count > 0;
  if (points || commas) return points == commas ? '\0' : points ? '.' : ',';
  const bool doubtful_points = census_[NumberForm::point_or_thousands].count > 0;
  const bool doubtful_commas = census_[NumberForm::comma_or_thousands].count > 0;
  if (!doubtful_points && !doubtful_commas) return '.';
  // The other columns decide. Failing that, 1.234 is a plain number, except where semicolons hint at decimal commas.
  if (conventions.marks.points && !conventions.marks.commas) return '.';
  if (conventions.marks.commas) {
    const bool may_be_plain = doubtful_points && conventions.separator != ';';
    return conventions.marks.points || may_be_plain ? '\0' : ',';
  }
  return doubtful_commas || conventions.separator == ';' ? '\0' : '.';
}

char ColumnReader::settle_decimal(const Conventions& conventions) {
  const std::string name = quoted(request_.name);
  const char mark = decimal_mark(conventions);
  const Tally& point = census_[NumberForm::point];
  const Tally& comma = census_[NumberForm::comma];
  if (mark == 0 && point) {
    fail("column {} has both {} and {}; it needs one decimal mark, or --categorical", name, locate(point, conventions),
         locate(comma, conventions));
  }
  const Tally& doubtful = census_[census_[NumberForm::comma_or_thousands] ? NumberForm::comma_or_thousands
                                                                          : NumberForm::point_or_thousands];
  if (mark == 0 || (decimal_ != 0 && decimal_ != mark)) {
    fail(
        R"(in column {}, {} could have a decimal mark or a thousands mark; say which with --decimal "." or --decimal ",")",
        name, locate(doubtful, conventions));
  }
  if (point || comma || doubtful) decimal_ = mark;
  return mark;
}

std::size_t ColumnReader::settle_date_order(const Conventions& conventions) {
  const auto index_of = [](std::string_view order) -> std::size_t {
    return std::find(date_orders.begin(), date_orders.end(), order) - date_orders.begin();
  };
  std::vector<std::string_view> possible;
  for (const std::string_view order : date_orders) {
    if (!census_.against_order.at(index_of(order))) possible.push_back(order);
  }
  const auto is_possible = [&](std::string_view order) {
    return std::count(possible.begin(), possible.end(), order) > 0;
  };
  const std::string name = quoted(request_.name);
  std::string_view order = conventions.date_order.empty() ? date_order_ : conventions.date_order;
  if (!order.empty()) {
    require(is_possible(order), "column {} is read in the order {}, but has {}; --date-order sets the order", name,
            order, locate(census_.against_order.at(index_of(order)), conventions));
  } else if (possible.empty()) {
    fail("column {} has both {} and {}; its dates need one order, or --categorical", name,
         locate(census_.against_order[0], conventions), locate(census_.against_order[1], conventions));
  } else if (possible.size() == 1 || !census_.ambiguous_date) {
    order = possible[0];
  } else if (request_.stored != nullptr && is_possible(request_.stored->date_order)) {
    order = request_.stored->date_order;
  } else if (census_.dates_are_dotted && is_possible("dmy")) {
    order = "dmy";
  } else {
    fail("in column {}, the date {} could be read in two ways; say which with --date-order {} or --date-order {}", name,
         locate(census_.ambiguous_date, conventions), possible[0], possible[1]);
  }
  const std::size_t index = index_of(order);
  if (census_.ambiguous_date || possible.size() == 1) {
    constexpr std::array spelled{"day/month/year", "month/day/year", "year/month/day"};
    date_order_ = date_orders.at(index);
    remark_ = fmt::format("{} is {}", name, spelled.at(index));
  }
  return index;
}

}  // namespace winze::io
