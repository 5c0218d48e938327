#include "winze/io/arrow_cells.h"

#include <arrow/array.h>
#include <arrow/compute/cast.h>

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

Array decoded(const Cells& cells, const std::string& name) {
  Array array = std::static_pointer_cast<arrow::Array>(cells.original);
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
  Texts texts;
  texts.reserve(strings->length(), strings->total_values_length());
  for (std::int64_t row = 0; row < strings->length(); ++row) {
    texts.push_back(strings->IsNull(row) ? "" : strings->GetView(row));
  }
  return texts;
}

ColumnType type_of(arrow::Type::type id) {
  if (id == arrow::Type::BOOL) return ColumnType::boolean;
  if (id == arrow::Type::DATE32 || id == arrow::Type::DATE64 || id == arrow::Type::TIMESTAMP) return ColumnType::date;
  return arrow::is_primitive(id) || arrow::is_decimal(id) || id == arrow::Type::NA ? ColumnType::number
                                                                                   : ColumnType::category;
}

}  // namespace

void read_original(Cells& cells, const std::string& name) {
  const Array array = decoded(cells, name);
  // A dictionary of numbers is how pandas saves a numeric category.
  const bool is_dictionary = array != cells.original;
  cells.declared = is_dictionary ? ColumnType::category : type_of(array->type_id());
  if (cells.is_text()) {
    cells.texts = texts_of(array, name);
  } else {
    cells.values = numbers_of(array, name);
  }
}

Texts original_texts(const Cells& cells, const std::string& name) { return texts_of(decoded(cells, name), name); }

}  // namespace winze::io
