#include "winze/io/arrow_arrays.h"

#include <arrow/array/builder_binary.h>
#include <arrow/array/builder_primitive.h>

#include "winze/io/arrow_status.h"
#include "winze/io/census.h"

namespace winze::io {
namespace {

constexpr std::string_view fault = "cannot build the output";

// `value_at(row)` gives an optional.
template <class Builder, class ValueAt>
std::shared_ptr<arrow::Array> build(Builder builder, std::size_t rows, const ValueAt& value_at) {
  check(builder.Reserve(static_cast<std::int64_t>(rows)), fault);
  for (std::size_t row = 0; row < rows; ++row) {
    const auto value = value_at(row);
    if (!value) {
      builder.UnsafeAppendNull();
    } else if constexpr (std::is_same_v<Builder, arrow::StringBuilder>) {
      if (const arrow::Status status = builder.Append(*value); !status.ok()) check(status, fault);
    } else {
      builder.UnsafeAppend(*value);
    }
  }
  return unwrap(builder.Finish(), fault);
}

}  // namespace

std::shared_ptr<arrow::Array> array_of(const Column& column) {
  const auto from_values = [&](auto builder, const auto& convert) {
    return build(std::move(builder), column.size(), [&](std::size_t row) {
      return std::isnan(column[row]) ? std::nullopt : std::optional(convert(column[row]));
    });
  };
  switch (column.type()) {
    case ColumnType::boolean:
      return from_values(arrow::BooleanBuilder(), [](double value) { return value != 0; });
    case ColumnType::category:
      return from_values(arrow::StringBuilder(), [&](double value) -> std::string_view {
        return column.spec().levels[static_cast<std::size_t>(value)];
      });
    case ColumnType::date:
      return from_values(
          arrow::TimestampBuilder(arrow::timestamp(arrow::TimeUnit::MICRO), arrow::default_memory_pool()),
          [](double value) { return static_cast<std::int64_t>(std::llround(value * 1e6)); });
    case ColumnType::number:
      break;
  }
  return from_values(arrow::DoubleBuilder(), [](double value) { return value; });
}

std::shared_ptr<arrow::Array> array_of(const Block& block, const CopiedColumn& column) {
  // A file that stores types is read one batch to a block.
  if (const auto& original = block[0].columns[column.column].original) {
    return std::static_pointer_cast<arrow::Array>(original);
  }
  std::vector<std::string_view> cells;
  cells.reserve(count_rows(block));
  for (const Batch& batch : block) {
    const Texts& texts = batch.columns[column.column].texts;
    for (std::size_t row = 0; row < texts.size(); ++row) cells.push_back(texts[row]);
  }
  switch (column.storage) {
    case Storage::integer:
      return build(arrow::Int64Builder(), cells.size(),
                   [&](std::size_t row) { return read_integer(unpadded(cells[row])); });
    case Storage::number:
      return build(arrow::DoubleBuilder(), cells.size(), [&](std::size_t row) -> std::optional<double> {
        const std::string_view cell = unpadded(cells[row]);
        if (double value = 0; column.decimal == '.' && PlainNumber(cell).read(value) && !std::isnan(value))
          return value;
        return is_missing_word(cell) ? std::nullopt : read_number(cell, column.decimal);
      });
    case Storage::boolean:
      return build(arrow::BooleanBuilder(), cells.size(),
                   [&](std::size_t row) { return read_boolean(unpadded(cells[row])); });
    case Storage::text:
      break;
  }
  return build(arrow::StringBuilder(), cells.size(),
               [&](std::size_t row) { return cells[row].empty() ? std::nullopt : std::optional(cells[row]); });
}

}  // namespace winze::io
