#include "winze/io/arrow_cells.h"

#include <arrow/array.h>
#include <arrow/compute/cast.h>

#include "winze/base/spell.h"
#include "winze/data/calendar.h"
#include "winze/io/arrow_status.h"
#include "winze/io/spelling.h"

namespace winze::io {
namespace {

using Array = std::shared_ptr<arrow::Array>;

Array cast(const Array& array, const std::shared_ptr<arrow::DataType>& type, const std::string& name) {
  if (array->type()->Equals(*type)) return array;
  const auto result = arrow::compute::Cast(*array, type, arrow::compute::CastOptions::Unsafe());
  require(!result.status().IsNotImplemented(),
          "column {} is of the type {}, which is no number, date or text; leave it out", quoted(name),
          array->type()->ToString());
  return unwrap(result);
}

Array original_of(const Cells& cells) { return std::static_pointer_cast<arrow::Array>(cells.original); }

Array decoded(const Array& array, const std::string& name) {
  if (array->type_id() != arrow::Type::DICTIONARY) return array;
  return cast(array, static_cast<const arrow::DictionaryType&>(*array->type()).value_type(), name);
}

template <class Value>
std::vector<double> values_of(const arrow::Array& array, double multiplier = 1, double divisor = 1) {
  const auto* first = array.data()->GetValues<Value>(1);
  std::vector<double> values(first, first + array.length());
  if (multiplier != divisor) {
    for (double& value : values) value = value * multiplier / divisor;
  }
  for (std::int64_t row = 0, rows = array.null_count() > 0 ? array.length() : 0; row < rows; ++row) {
    if (array.IsNull(row)) values[row] = missing;
  }
  return values;
}

template <class Type>
double ticks_per_second(const arrow::Array& array) {
  return std::pow(1000.0, static_cast<int>(static_cast<const Type&>(*array.type()).unit()));
}

// Dates, times of day and durations are in seconds.
std::vector<double> numbers_of(const Array& array, const std::string& name) {
  switch (array->type_id()) {
    case arrow::Type::DATE32:
      return values_of<std::int32_t>(*array, seconds_per_day);
    case arrow::Type::DATE64:
      return values_of<std::int64_t>(*array, 1, 1000);
    case arrow::Type::TIMESTAMP:
      return values_of<std::int64_t>(*array, 1, ticks_per_second<arrow::TimestampType>(*array));
    case arrow::Type::DURATION:
      return values_of<std::int64_t>(*array, 1, ticks_per_second<arrow::DurationType>(*array));
    case arrow::Type::TIME32:
      return values_of<std::int32_t>(*array, 1, ticks_per_second<arrow::TimeType>(*array));
    case arrow::Type::TIME64:
      return values_of<std::int64_t>(*array, 1, ticks_per_second<arrow::TimeType>(*array));
    default:
      return values_of<double>(*cast(array, arrow::float64(), name));
  }
}

Texts texts_of(const Array& array, const std::string& name) {
  const auto strings = std::static_pointer_cast<arrow::StringArray>(cast(array, arrow::utf8(), name));
  require(strings->ValidateUTF8().ok(), "column {} holds bytes that are not UTF-8 text; leave it out", quoted(name));
  const auto size = static_cast<std::size_t>(strings->total_values_length());
  std::vector<std::uint32_t> ends(strings->length());
  std::uint32_t end = 0;
  for (std::int64_t row = 0; row < strings->length(); ++row)
    ends[row] = end += strings->IsNull(row) ? 0 : strings->value_length(row);
  if (end == size) return {size == 0 ? std::string() : std::string(strings->GetView(0).data(), size), std::move(ends)};
  std::string bytes;  // a null may take up bytes too
  for (const auto text : *strings) bytes += text.value_or("");
  return {std::move(bytes), std::move(ends)};
}

// Faster than Arrow's cast.
Texts spelled(const arrow::DoubleArray& numbers) {
  std::string bytes(numbers.length() * spelling_room, '\0');
  std::vector<std::uint32_t> ends(numbers.length());
  char* out = bytes.data();
  for (std::int64_t row = 0; row < numbers.length(); ++row) {
    if (numbers.IsValid(row)) out = spell(out, numbers.Value(row));
    ends[row] = out - bytes.data();
  }
  bytes.resize(out - bytes.data());
  return {std::move(bytes), std::move(ends)};
}

ColumnType type_of(arrow::Type::type id) {
  if (id == arrow::Type::BOOL) return ColumnType::boolean;
  if (id == arrow::Type::DATE32 || id == arrow::Type::DATE64 || id == arrow::Type::TIMESTAMP) return ColumnType::date;
  return arrow::is_primitive(id) || arrow::is_decimal(id) || id == arrow::Type::NA ? ColumnType::number
                                                                                   : ColumnType::category;
}

}  // namespace

void read_original(Cells& cells, const std::string& name) {
  const Array array = decoded(original_of(cells), name);
  // A dictionary of numbers is how pandas saves a numeric category.
  const bool is_dictionary = array != cells.original;
  cells.declared = is_dictionary ? ColumnType::category : type_of(array->type_id());
  if (cells.is_text()) {
    cells.texts = texts_of(array, name);
  } else {
    cells.values = numbers_of(array, name);
  }
}

Texts original_texts(const Cells& cells, std::size_t first_row, std::size_t rows, const std::string& name) {
  const Array array = decoded(original_of(cells)->Slice(first_row, rows), name);
  return array->type_id() == arrow::Type::DOUBLE ? spelled(static_cast<const arrow::DoubleArray&>(*array))
                                                 : texts_of(array, name);
}

}  // namespace winze::io
