#include "winze/formula/operators.h"

#include <array>

namespace winze {
namespace {

// In the order of Op. PostgreSQL raises an error on overflow and underflow, so its code first tries each operation on
// operands that are scaled, without rounding, by powers of two.
// clang-format off
constexpr auto operators = std::to_array<OperatorInfo>({
    {Op::column, "column", "", 0, 0},
    {Op::constant, "constant", "", 0, 0},
    {Op::lookup, "lookup", "", 0, 0},
    {Op::add, "add", "+", 2, 1,
     {"or_missing($0 + $1)",
      "CASE WHEN isfinite($0 + $1) THEN $0 + $1 END",
      "CASE WHEN abs($0 + $1) < 9e999 THEN $0 + $1 END",
      "CASE WHEN abs($0) < 1 OR abs($1) < 1 THEN $0 + $1 WHEN abs($0 / 2 + $1 / 2) < 2 ^ 1023 THEN $0 + $1 END"}},
    {Op::subtract, "subtract", "-", 2, 1,
     {"or_missing($0 - $1)",
      "CASE WHEN isfinite($0 - $1) THEN $0 - $1 END",
      "CASE WHEN abs($0 - $1) < 9e999 THEN $0 - $1 END",
      "CASE WHEN abs($0) < 1 OR abs($1) < 1 THEN $0 - $1 WHEN abs($0 / 2 - $1 / 2) < 2 ^ 1023 THEN $0 - $1 END"}},
    {Op::multiply, "multiply", "*", 2, 2,
     {"or_missing($0 * $1)",
      "CASE WHEN isfinite($0 * $1) THEN $0 * $1 END",
      "CASE WHEN abs($0 * $1) < 9e999 THEN $0 * $1 END",
      "CASE WHEN abs($0) > 1 AND abs($1) > 1 THEN CASE WHEN abs($0 / 2 ^ 512 * ($1 / 2 ^ 512)) < 1 THEN $0 * $1 END "
      "WHEN abs($0) < 1 AND abs($1) < 1 AND least(abs($0), abs($1)) < 1e-150 "
      "THEN CASE WHEN abs($0 * 2 ^ 538 * ($1 * 2 ^ 537)) > 1 THEN $0 * $1 ELSE 0 END ELSE $0 * $1 END"}},
    {Op::divide, "divide", "/", 2, 2,
     {"or_missing($0 / $1)",
      "CASE WHEN $1 = 0 THEN NULL WHEN isfinite($0 / $1) THEN $0 / $1 END",
      "CASE WHEN abs($0 / $1) < 9e999 THEN $0 / $1 END",
      "CASE WHEN $1 = 0 THEN NULL WHEN abs($1) < 1 THEN CASE WHEN abs($0) < abs($1) * 2 ^ 1023 * 2 THEN $0 / $1 END "
      "WHEN abs($0) < 1 AND abs($1) > 1 THEN CASE WHEN abs($0) * 2 ^ 1023 > abs($1) / 2 ^ 52 THEN $0 / $1 ELSE 0 END "
      "ELSE $0 / $1 END"}},
    {Op::power, "power", "^", 2, 4,
     {"or_missing(isnan($0 + $1) ? NAN : $1 == 2 ? $0 * $0 : pow($0, $1))",
      "CASE WHEN $0 = 0 AND $1 < 0 OR $0 < 0 AND $1 <> floor($1) THEN NULL "
      "WHEN isfinite(pow($0, $1)) THEN pow($0, $1) END",
      "CASE WHEN abs(pow($0, $1)) < 9e999 THEN pow($0, $1) END",
      "CASE WHEN $0 = 0 THEN CASE WHEN $1 >= 0 THEN pow($0, $1) END WHEN $0 < 0 AND $1 <> floor($1) THEN NULL "
      "WHEN abs($1) < 0.5 OR $1 = 1 THEN pow($0, $1) "
      "WHEN sign($1) * least(abs($1), 1e30) * ln(abs($0)) < -745.133219101 THEN 0 "
      "WHEN sign($1) * least(abs($1), 1e30) * ln(abs($0)) < 709.782712893 THEN pow($0, $1) END"}},
    {Op::min, "min", "min", 2, 0,
     {"($0 < $1 || isnan($0) ? $0 : $1)", "CASE WHEN $0 < $1 THEN $0 WHEN $0 >= $1 THEN $1 END", "min($0, $1)"}},
    {Op::max, "max", "max", 2, 0,
     {"($0 > $1 || isnan($0) ? $0 : $1)", "CASE WHEN $0 > $1 THEN $0 WHEN $0 <= $1 THEN $1 END", "max($0, $1)"}},
    {Op::fill, "fill", "fill", 2, 0, {"(isnan($0) ? $1 : $0)", "coalesce($0, $1)"}},
    {Op::negate, "negate", "-", 1, 3, {"(- $0)", "(- $0)"}},
    {Op::abs, "abs", "abs", 1, 0, {"fabs($0)", "abs($0)"}},
    {Op::sqrt, "sqrt", "sqrt", 1, 0, {"sqrt($0)", "CASE WHEN $0 >= 0 THEN sqrt($0) END"}},
    {Op::log, "log", "log", 1, 0, {"or_missing(log($0))", "CASE WHEN $0 > 0 THEN ln($0) END"}},
    {Op::floor, "floor", "floor", 1, 0, {"floor($0)", "floor($0)"}},
    {Op::year, "year", "year", 1, 0, {"calendar($0).year", "extract(year FROM $0)", "strftime('%Y', $0)"}},
    {Op::month, "month", "month", 1, 0, {"calendar($0).month", "extract(month FROM $0)", "strftime('%m', $0)"}},
    {Op::day, "day", "day", 1, 0, {"calendar($0).day", "extract(day FROM $0)", "strftime('%d', $0)"}},
    {Op::weekday, "weekday", "weekday", 1, 0,
     {"calendar($0).weekday", "extract(isodow FROM $0)", "((strftime('%w', $0) + 6) % 7 + 1)"}},
    {Op::day_of_year, "day_of_year", "day_of_year", 1, 0,
     {"calendar($0).day_of_year", "extract(doy FROM $0)", "strftime('%j', $0)"}},
    {Op::hour, "hour", "hour", 1, 0, {"calendar($0).hour", "extract(hour FROM $0)", "strftime('%H', $0)"}},
});
// clang-format on

}  // namespace

const OperatorInfo& operator_info(Op op) { return operators.at(static_cast<std::size_t>(op)); }

std::span<const OperatorInfo> all_operators() { return operators; }

}  // namespace winze
