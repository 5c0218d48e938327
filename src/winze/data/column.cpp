#include "winze/data/column.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <stdexcept>
#include <unordered_map>

#include "winze/base/text.h"
#include "winze/data/calendar.h"

namespace winze {

std::string_view type_name(ColumnType type) {
  constexpr std::array names{"number", "boolean", "category", "date"};
  return names.at(static_cast<std::size_t>(type));
}

std::vector<std::string> joint_levels(const ColumnSpec& a, const ColumnSpec& b) {
  std::vector<std::string> levels;
  std::set_union(a.levels.begin(), a.levels.end(), b.levels.begin(), b.levels.end(), std::back_inserter(levels));
  return levels;
}

Column::Column(ColumnSpec spec, std::vector<double> values)
    : Column(std::make_shared<const ColumnSpec>(std::move(spec)), std::move(values)) {}

Column::Column(std::shared_ptr<const ColumnSpec> spec, std::vector<double> values)
    : spec_(std::move(spec)), dense_(true) {
  for (double& value : values) {
    if (std::isinf(value)) value = missing;
  }
  auto owner = std::make_shared<const std::vector<double>>(std::move(values));
  view_ = {owner->data(), owner->size(), 1, false, owner};
}

Column::Column(std::shared_ptr<const ColumnSpec> spec, ColumnView view)
    : spec_(std::move(spec)), view_(std::move(view)) {}

Column Column::category(std::string name, std::span<const std::int32_t> codes, std::span<const std::string> texts) {
  std::vector<bool> used(texts.size());
  for (const std::int32_t code : codes) {
    if (code >= 0) used.at(code) = true;
  }
  Rows order = all_rows(texts.size());
  std::erase_if(order, [&](Row code) { return !used[code]; });
  std::sort(order.begin(), order.end(), [&](Row a, Row b) { return texts[a] < texts[b]; });

  ColumnSpec spec{std::move(name), ColumnType::category};
  std::vector<double> level_of(texts.size());
  for (const Row code : order) {
    if (spec.levels.empty() || spec.levels.back() != texts[code]) spec.levels.push_back(texts[code]);
    level_of[code] = static_cast<double>(spec.levels.size() - 1);
  }
  std::vector<double> values(codes.size());
  for (std::size_t i = 0; i < codes.size(); ++i) values[i] = codes[i] < 0 ? missing : level_of[codes[i]];
  return {std::move(spec), std::move(values)};
}

void Column::read(std::size_t first_row, std::span<double> out) const {
  const auto copy = [&](const auto* from) {
    from += static_cast<std::ptrdiff_t>(first_row) * view_.stride;
    for (std::size_t i = 0; i < out.size(); ++i) out[i] = defined(from[static_cast<std::ptrdiff_t>(i) * view_.stride]);
  };
  if (dense_) {
    std::copy_n(values().begin() + first_row, out.size(), out.begin());
  } else if (view_.is_float) {
    copy(static_cast<const float*>(view_.first));
  } else {
    copy(static_cast<const double*>(view_.first));
  }
}

std::vector<double> Column::to_vector() const {
  std::vector<double> copy(size());
  read(0, copy);
  return copy;
}

std::span<const double> Column::values() const {
  if (!dense_) throw std::logic_error("Column::values needs a dense column");
  return {static_cast<const double*>(view_.first), view_.size};
}

Column Column::take(std::span<const Row> rows) const {
  std::vector<double> taken(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) taken[i] = (*this)[rows[i]];
  return with_values(std::move(taken));
}

Column Column::slice(std::size_t begin, std::size_t end) const {
  Column part = *this;
  const std::ptrdiff_t bytes = view_.is_float ? sizeof(float) : sizeof(double);
  part.view_.first = static_cast<const char*>(view_.first) + static_cast<std::ptrdiff_t>(begin) * view_.stride * bytes;
  part.view_.size = end - begin;
  return part;
}

Column Column::with_values(std::vector<double> values) const { return {spec_, std::move(values)}; }

Column Column::as_category() const {
  if (is_category()) return *this;
  std::unordered_map<double, std::int32_t> code_of;
  std::vector<std::string> texts;
  std::vector<std::int32_t> codes(size(), -1);
  for (std::size_t row = 0; row < size(); ++row) {
    const double value = (*this)[row];
    if (std::isnan(value)) continue;
    const auto [entry, is_new] = code_of.try_emplace(value, static_cast<std::int32_t>(texts.size()));
    if (is_new) texts.push_back(value_text(spec(), value));
    codes[row] = entry->second;
  }
  return category(name(), codes, texts);
}

std::string value_text(const ColumnSpec& spec, double value) {
  if (std::isnan(value)) return "";
  switch (spec.type) {
    case ColumnType::category:
      return spec.levels.at(static_cast<std::size_t>(value));
    case ColumnType::boolean:
      return value != 0 ? "true" : "false";
    case ColumnType::date:
      return iso_date(value);
    case ColumnType::number:
      break;
  }
  return number_text(value);
}

}  // namespace winze
