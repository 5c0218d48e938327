#include "winze/format/sql_dialect.h"

#include <array>

#include "winze/base/text.h"

namespace winze::sql {
namespace {

constexpr Engine duckdb{
    .name = "DuckDB",
    .most_columns = 20'000,
    .deepest_nesting = 30,
    .most_branches = 200'000,
    .fence = "",
    .real = "DOUBLE",
    .greatest = "greatest",
    .least = "least",
    .read_number = "CASE WHEN isfinite(CAST($0 AS DOUBLE)) THEN CAST($0 AS DOUBLE) END",
    .read_boolean =
        "CASE WHEN isfinite(TRY_CAST($0 AS DOUBLE)) THEN TRY_CAST($0 AS DOUBLE) "
        "WHEN TRY_CAST($0 AS DOUBLE) IS NULL THEN CAST(CAST($0 AS BOOLEAN) AS DOUBLE) END",
    .read_date =
        "CASE WHEN typeof($0) = 'TIMESTAMP WITH TIME ZONE' THEN epoch(CAST($0 AS TIMESTAMPTZ)) "
        "ELSE epoch(CAST($0 AS TIMESTAMP)) END",
    .read_text = "CAST($0 AS VARCHAR)",
    .read_if_numeric =
        "CASE WHEN regexp_matches(typeof($0), '^(DOUBLE|FLOAT|DECIMAL|[A-Z]*INT)') THEN TRY_CAST($0 AS DOUBLE) END",
    .time = "make_timestamp(CAST(floor($0) AS BIGINT) * 1000000)",
    .is_nan = "isnan($0)",
};

// A cast alone would read any text as 0, and the date functions round to milliseconds. The parser's stack holds 100
// symbols, and a nested CASE takes six.
constexpr Engine sqlite{
    .name = "SQLite",
    .most_columns = 2'000,
    .deepest_nesting = 8,
    .most_branches = 2'000'000,
    .fence = " LIMIT -1 OFFSET 0",
    .real = "REAL",
    .greatest = "max",
    .least = "min",
    .read_number = "CASE WHEN $0 = CAST($0 AS NUMERIC) AND abs(CAST($0 AS REAL)) < 9e999 THEN CAST($0 AS REAL) END",
    .read_boolean =
        "CASE WHEN lower($0) = 'true' THEN 1.0 WHEN lower($0) = 'false' THEN 0.0 "
        "WHEN $0 = CAST($0 AS NUMERIC) AND abs(CAST($0 AS REAL)) < 9e999 THEN CAST($0 AS REAL) END",
    .read_date =
        "CASE WHEN $0 = CAST($0 AS NUMERIC) THEN CASE WHEN abs(CAST($0 AS REAL)) < 9e999 THEN CAST($0 AS REAL) END "
        "WHEN substr($0, 20, 1) = '.' THEN (strftime('%s', substr($0, 1, 19) || ltrim(substr($0, 20), '.0123456789')) "
        "* 1000000 + CAST(round(CAST(substr($0, 20) AS REAL) * 1e6) AS INTEGER)) / 1e6 "
        "WHEN substr($0, 5, 1) = '-' THEN CAST(strftime('%s', $0) AS REAL) END",
    .read_text = "($0 || '')",
    .read_if_numeric = "CASE WHEN typeof($0) IN ('integer', 'real') THEN CAST($0 AS REAL) END",
    .time = "datetime(floor($0), 'unixepoch')",
    .is_nan = "$0 IS NULL",
};

// NaN compares as greater than infinity.
constexpr Engine postgresql{
    .name = "PostgreSQL",
    .most_columns = 1'600,
    .deepest_nesting = 30,
    .most_branches = 1'000'000,
    .fence = " OFFSET 0",
    .real = "float8",
    .greatest = "greatest",
    .least = "least",
    .read_number = "CASE WHEN abs($0::float8) < 'Infinity' THEN $0::float8 END",
    .read_boolean =
        "CASE WHEN lower($0::text) = 'true' THEN 1 WHEN lower($0::text) = 'false' THEN 0 "
        "WHEN abs($0::text::float8) < 'Infinity' THEN $0::text::float8 END",
    .read_date = "CASE WHEN isfinite($0) THEN extract(epoch FROM $0)::float8 END",
    .read_text = "$0::text",
    .read_if_numeric =
        "CASE WHEN pg_typeof($0) IN ('int2', 'int4', 'int8', 'float4', 'float8', 'numeric') THEN $0::text::float8 END",
    .time = "timezone('UTC', to_timestamp(floor($0)))",
    .is_nan = "$0 = 'NaN'",
};

std::string in_quotes(std::string_view text, char quote) {
  require(text.find('\0') == std::string_view::npos, "SQL cannot hold the NUL character after \"{}\"",
          text.substr(0, text.find('\0')));
  return enclosed(text, quote);
}

// SQLite's parser does not round correctly: it needs more digits than the shortest form has, and no tiny exponent.
std::string sqlite_number(double value) {
  if (value != 0 && std::abs(value) < 1e-250) {
    return fmt::format("({} / {})", sqlite_number(value * 0x1p600), sqlite_number(0x1p600));
  }
  const std::string text = fmt::format("{:.18g}", value);
  return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

}  // namespace

const Engine& engine_of(Dialect dialect) {
  return *std::array{&duckdb, &sqlite, &postgresql}.at(static_cast<std::size_t>(dialect));
}

std::string number_literal(double value, Dialect dialect) {
  if (std::isnan(value)) return fmt::format("CAST(NULL AS {})", engine_of(dialect).real);
  if (dialect == Dialect::sqlite) return sqlite_number(value);
  // Without a cast or an exponent, these two would read a decimal.
  const std::string text = number_text(value);
  if (dialect == Dialect::postgresql) return "'" + text + "'::float8";
  return text.find('e') == std::string::npos ? text + "e0" : text;
}

std::string text_literal(std::string_view text, Dialect dialect) {
  if (dialect != Dialect::postgresql || text.find('\\') == std::string_view::npos) return in_quotes(text, '\'');
  // In a plain literal, what a backslash means depends on a setting of the server.
  std::string escaped = "E";
  for (const char byte : in_quotes(text, '\'')) escaped.append(byte == '\\' ? 2 : 1, byte);
  return escaped;
}

std::string identifier(std::string_view name) {
  require(!name.empty(), "SQL cannot hold an empty name of a table or column");
  return in_quotes(name, '"');
}

std::string compared_name(std::string name, Dialect dialect) {
  return dialect == Dialect::postgresql ? name.substr(0, 63) : in_lower_case(std::move(name));
}

}  // namespace winze::sql
