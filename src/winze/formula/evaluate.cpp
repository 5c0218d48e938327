#include "winze/formula/evaluate.h"

#include <algorithm>

#include "winze/data/calendar.h"
#include "winze/kernels/arithmetic.h"

namespace winze {
namespace {

constexpr std::size_t block_rows = 512;
using Block = std::array<double, block_rows>;

double date_part(Op op, double seconds) {
  const auto time = calendar_time(seconds);
  if (!time) return missing;
  const std::array parts{time->year, time->month, time->day, time->weekday, time->day_of_year, time->hour};
  return parts[static_cast<std::size_t>(op) - static_cast<std::size_t>(Op::year)];
}

// Evaluates formulas on one block of rows.
struct BlockEvaluator {
  const Table& table;
  std::size_t first_row;
  std::size_t count;

  // The values are in `room`, or in the table's own memory.
  const double* operator()(const Formula& formula, double* room) const {
    if (formula.op == Op::column) {
      const Column& column = table[formula.column];
      if (column.is_dense()) return column.values().data() + first_row;
      column.read(first_row, {room, count});
    } else if (formula.op == Op::constant) {
      std::fill_n(room, count, formula.constant);
    } else if (formula.op == Op::lookup) {
      look_up(formula, room);
    } else if (formula.op >= Op::year) {
      const double* seconds = (*this)(formula.operands[0], room);
      for (std::size_t i = 0; i < count; ++i) room[i] = date_part(formula.op, seconds[i]);
    } else {
      Block right_room;
      const double* left = (*this)(formula.operands[0], room);
      const double* right = formula.operands.size() == 2 ? (*this)(formula.operands[1], right_room.data()) : left;
      apply_op(formula.op, left, right, {room, count});
    }
    return room;
  }

  void look_up(const Formula& formula, double* out) const {
    const Lookup& lookup = *formula.lookup;
    const bool ranks = lookup.statistic == Statistic::rank;
    std::vector<double> rooms(lookup.key_width * count);
    std::array<const double*, widest_key> parts{};
    for (std::size_t k = 0; k < lookup.key_width; ++k) parts[k] = (*this)(formula.operands[k], &rooms[k * count]);
    const double* subject = ranks ? (*this)(formula.operands.back(), out) : nullptr;
    std::array<double, widest_key> key{};
    for (std::size_t i = 0; i < count; ++i) {
      for (std::size_t k = 0; k < lookup.key_width; ++k) key[k] = parts[k][i];
      const double* values = lookup.find({key.data(), lookup.key_width});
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
};

}  // namespace

void evaluate(const Formula& formula, const Table& table, std::size_t first_row, std::span<double> out) {
  for (std::size_t done = 0; done < out.size(); done += block_rows) {
    const std::size_t count = std::min(block_rows, out.size() - done);
    const double* values = BlockEvaluator{table, first_row + done, count}(formula, &out[done]);
    if (values != &out[done]) std::copy_n(values, count, &out[done]);
  }
}

std::vector<double> evaluate(const Formula& formula, const Table& table) {
  std::vector<double> values(table.rows());
  evaluate(formula, table, 0, values);
  return values;
}

}  // namespace winze
