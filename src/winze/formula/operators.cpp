#include "winze/formula/operators.h"

#include <array>

namespace winze {
namespace {

// In the order of Op.
constexpr auto operators = std::to_array<OperatorInfo>({
    {Op::column, "column", "", 0, 0},
    {Op::constant, "constant", "", 0, 0},
    {Op::lookup, "lookup", "", 0, 0},
    {Op::add, "add", "+", 2, 1},
    {Op::subtract, "subtract", "-", 2, 1},
    {Op::multiply, "multiply", "*", 2, 2},
    {Op::divide, "divide", "/", 2, 2},
    {Op::power, "power", "^", 2, 4},
    {Op::min, "min", "min", 2, 0},
    {Op::max, "max", "max", 2, 0},
    {Op::fill, "fill", "fill", 2, 0},
    {Op::negate, "negate", "-", 1, 3},
    {Op::abs, "abs", "abs", 1, 0},
    {Op::sqrt, "sqrt", "sqrt", 1, 0},
    {Op::log, "log", "log", 1, 0},
    {Op::floor, "floor", "floor", 1, 0},
    {Op::year, "year", "year", 1, 0},
    {Op::month, "month", "month", 1, 0},
    {Op::day, "day", "day", 1, 0},
    {Op::weekday, "weekday", "weekday", 1, 0},
    {Op::day_of_year, "day_of_year", "day_of_year", 1, 0},
    {Op::hour, "hour", "hour", 1, 0},
});

}  // namespace

const OperatorInfo& operator_info(Op op) { return operators.at(static_cast<std::size_t>(op)); }

std::span<const OperatorInfo> all_operators() { return operators; }

}  // namespace winze
