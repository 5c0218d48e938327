#include "winze/formula/operators.h"

#include <array>

namespace winze {
namespace {

// In the order of Op.
constexpr auto operators = std::to_array<OperatorInfo>({
    {Op::column, "", 0, 0},     {Op::constant, "", 0, 0},       {Op::lookup, "", 0, 0},
    {Op::add, "+", 2, 1},       {Op::subtract, "-", 2, 1},      {Op::multiply, "*", 2, 2},
    {Op::divide, "/", 2, 2},    {Op::power, "^", 2, 4},         {Op::min, "min", 2, 0},
    {Op::max, "max", 2, 0},     {Op::fill, "fill", 2, 0},       {Op::negate, "-", 1, 3},
    {Op::abs, "abs", 1, 0},     {Op::sqrt, "sqrt", 1, 0},       {Op::log, "log", 1, 0},
    {Op::floor, "floor", 1, 0}, {Op::year, "year", 1, 0},       {Op::month, "month", 1, 0},
    {Op::day, "day", 1, 0},     {Op::weekday, "weekday", 1, 0}, {Op::day_of_year, "day_of_year", 1, 0},
    {Op::hour, "hour", 1, 0},
});

}  // namespace

const OperatorInfo& operator_info(Op op) { return operators.at(static_cast<std::size_t>(op)); }

std::span<const OperatorInfo> all_operators() { return operators; }

}  // namespace winze
