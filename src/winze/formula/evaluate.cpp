#include "winze/formula/evaluate.h"

#include <algorithm>

#include "winze/data/calendar.h"
#include "winze/kernels/arithmetic.h"

namespace winze {
namespace {

using Block = std::array<double, BlockEvaluator::most_rows>;

double date_part(Op op, double seconds) {
  const auto time = calendar_time(seconds);
  if (!time) return missing;
  const std::array parts{time->year, time->month, time->day, time->weekday, time->day_of_year, time->hour};
  return parts[static_cast<std::size_t>(op) - static_cast<std::size_t>(Op::year)];
}

}  // namespace

void BlockEvaluator::move_to(std::size_t first_row, std::size_t rows) {
  first_row_ = first_row;
  count_ = rows;
  copied_ = 0;
}

void BlockEvaluator::evaluate(const Formula& formula, double* out) {
  const double* values = values_of(formula, out);
  if (values != out) std::copy_n(values, count_, out);
}

const double* BlockEvaluator::column_values(std::size_t column) {
  if (table_[column].is_dense()) return table_[column].values().data() + first_row_;
  for (const Copy& copy : std::span(copies_).first(copied_)) {
    if (copy.column == column) return copy.values.data();
  }
  if (copied_ == copies_.size()) copies_.emplace_back();
  Copy& copy = copies_[copied_++];
  copy.column = column;
  copy.values.resize(count_);
  if (const ColumnView& view = table_[column].view(); view.stride == 1 && !view.is_float) {
    const double* raw = static_cast<const double*>(view.first) + first_row_;
    apply_op(Op::max, raw, raw, copy.values);  // a copy in vectors, with infinities as missing
  } else {
    table_[column].read(first_row_, copy.values);
  }
  return copy.values.data();
}

// The values are in `room`, or are a column's.
const double* BlockEvaluator::values_of(const Formula& formula, double* room) {
  if (formula.op == Op::column) return column_values(formula.column);
  if (formula.op == Op::constant) {
    std::fill_n(room, count_, formula.constant);
  } else if (formula.op == Op::lookup) {
    look_up(formula, room);
  } else if (formula.op >= Op::year) {
    const double* seconds = values_of(formula.operands[0], room);
    for (std::size_t i = 0; i < count_; ++i) room[i] = date_part(formula.op, seconds[i]);
  } else {
    Block right_room;
    const double* left = values_of(formula.operands[0], room);
    const double* right = formula.operands.size() == 2 ? values_of(formula.operands[1], right_room.data()) : left;
    apply_op(formula.op, left, right, {room, count_});
  }
  return room;
}

void BlockEvaluator::look_up(const Formula& formula, double* out) {
  const Lookup& lookup = *formula.lookup;
  const bool ranks = lookup.statistic == Statistic::rank;
  std::vector<double> rooms(lookup.key_width * count_);
  std::array<const double*, widest_key> parts{};
  for (std::size_t k = 0; k < lookup.key_width; ++k) parts[k] = values_of(formula.operands[k], &rooms[k * count_]);
  const double* subject = ranks ? values_of(formula.operands.back(), out) : nullptr;
  std::array<std::uint32_t, most_rows> entries;
  lookup.find({parts.data(), lookup.key_width}, {entries.data(), count_});
  for (std::size_t i = 0; i < count_; ++i) {
    const double* values = entries[i] == KeyIndex::absent ? nullptr : &lookup.values[entries[i] * lookup.value_width];
    if (values == nullptr || (ranks && std::isnan(subject[i]))) {
      out[i] = lookup.fallback;
    } else if (ranks) {
      const auto below = std::count_if(values, values + lookup.value_width, [&](double v) { return v < subject[i]; });
      out[i] = static_cast<double>(below) / static_cast<double>(lookup.value_width);
    } else {
      out[i] = *values;
    }
  }
}

void evaluate(const Formula& formula, const Table& table, std::size_t first_row, std::span<double> out) {
  BlockEvaluator block(table);
  for (std::size_t done = 0; done < out.size(); done += BlockEvaluator::most_rows) {
    block.move_to(first_row + done, std::min(BlockEvaluator::most_rows, out.size() - done));
    block.evaluate(formula, &out[done]);
  }
}

std::vector<double> evaluate(const Formula& formula, const Table& table) {
  std::vector<double> values(table.rows());
  evaluate(formula, table, 0, values);
  return values;
}

}  // namespace winze
