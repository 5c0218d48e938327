#include "winze/format/c_source.h"

#include <array>
#include <cmath>

#include "winze/base/error.h"
#include "winze/base/text.h"

namespace winze::c {
namespace {

constexpr std::string_view includes = R"(#include <math.h>
#include <stddef.h>
#include <string.h>

/* Missing values are NaN, and a fused multiply-add could move a row across a threshold. */
#if defined(__FAST_MATH__) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__)
#error "compile this file without -ffast-math"
#endif
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC optimize("fp-contract=off")
#else
#pragma STDC FP_CONTRACT OFF
#endif
)";

struct Helper {
  std::string_view call;
  std::string_view code;
};

// Each calls only those before it.
constexpr auto helpers = std::to_array<Helper>({
    {"or_missing(", R"(
static double or_missing(double value) { return isfinite(value) ? value : NAN; }
)"},
    {"level_of(", R"(
/* The index of `text` among ascending levels, or NaN. */
static double level_of(const char *text, const char *const *levels, size_t count) {
  size_t low = 0, high = text ? count : 0;
  while (low < high) {
    const size_t middle = low + (high - low) / 2;
    const int order = strcmp(text, levels[middle]);
    if (order == 0) return (double)middle;
    if (order < 0) high = middle; else low = middle + 1;
  }
  return NAN;
}
)"},
    {"find_key(", R"(
/* The index of `key` among ascending keys of `width` parts, or -1. */
static long find_key(const double *key, long width, const double *keys, long count) {
  long low = 0, high = count;
  while (low < high) {
    const long middle = low + (high - low) / 2;
    long part = 0;
    while (part < width && key[part] == keys[middle * width + part]) ++part;
    if (part == width) return middle;
    if (key[part] < keys[middle * width + part]) high = middle; else low = middle + 1;
  }
  return -1;
}
)"},
    {"value_at(", R"(
static double value_at(long entry, const double *values, double fallback) {
  return entry < 0 ? fallback : values[entry];
}
)"},
    {"rank_at(", R"(
static double rank_at(long entry, const double *values, double fallback, long width, double subject) {
  long below = 0;
  if (entry < 0 || isnan(subject)) return fallback;
  for (long i = 0; i < width; ++i) below += values[entry * width + i] < subject;
  return (double)below / (double)width;
}
)"},
    {"calendar(", R"(
struct date { double year, month, day, weekday, day_of_year, hour; };

static long days_before(long year) { return 365 * (year - 1) + (year - 1) / 4 - (year - 1) / 100 + (year - 1) / 400; }

/* From seconds since 1970 (UTC), for the years 1 to 9999. */
static struct date calendar(double seconds) {
  struct date date = {NAN, NAN, NAN, NAN, NAN, NAN};
  if (seconds >= -62135596800.0 && seconds < 253402300800.0) {
    const long hours = (long)((floor(seconds) + 62135596800.0) / 3600), days = hours / 24;
    long year = days / 366 + 1, month = 0;
    while (days_before(year + 1) <= days) ++year;
    const long lengths[] = {31, days_before(year + 1) - days_before(year) - 337, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    long day = days - days_before(year);
    date.day_of_year = (double)(day + 1);
    while (day >= lengths[month]) day -= lengths[month++];
    date.year = (double)year;
    date.month = (double)(month + 1);
    date.day = (double)(day + 1);
    date.weekday = (double)(days % 7 + 1);
    date.hour = (double)(hours % 24);
  }
  return date;
}
)"},
    {"add_leaves(", R"(
/* A leaf has no column, and its values start at `left`. A split on a category sends some levels left. */
struct node { int column, left, right, missing_left, first_level, level_count; double threshold; };
struct tree { int root, first_score, width; };

static void add_leaves(const double *x, const struct tree *trees, int count, const struct node *nodes,
                       const double *levels, const double *values, double *scores) {
  for (const struct tree *tree = trees; tree < trees + count; ++tree) {
    const struct node *node = nodes + tree->root;
    while (node->column >= 0) {
      const double value = x[node->column];
      const int goes_left = isnan(value)            ? node->missing_left
                            : node->first_level < 0 ? value <= node->threshold
                                                    : find_key(&value, 1, levels + node->first_level, node->level_count) >= 0;
      node = nodes + (goes_left ? node->left : node->right);
    }
    for (int k = 0; k < tree->width; ++k) scores[tree->first_score + k] += values[node->left + k];
  }
}
)"},
    {"add_scaled(", R"(
static void add_scaled(double factor, const double *terms, int count, double *sums) {
  for (int k = 0; k < count; ++k) sums[k] += factor * terms[k];
}
)"},
    {"struct term ", R"(
/* A column's values start at `first`: one for each score or, for a category, for each level and score. */
struct term { int column, is_category, first; double constant; };
)"},
    {"add_linear_terms(", R"(
/* The constant stands in for a missing number. */
static void add_linear_terms(const double *x, const struct term *terms, int count, const double *weights, int scores,
                             double *sums) {
  for (const struct term *term = terms; term < terms + count; ++term) {
    const double value = x[term->column];
    if (!term->is_category) add_scaled(isnan(value) ? term->constant : value, weights + term->first, scores, sums);
    else if (!isnan(value)) add_scaled(1, weights + term->first + (long)value * scores, scores, sums);
  }
}
)"},
    {"add_distances(", R"(
/* A number's values are centres, and the constant weighs the squared gaps. A category's are distances. */
static void add_distances(const double *x, const struct term *terms, int count, const double *values, int classes,
                          double *sums) {
  for (const struct term *term = terms; term < terms + count; ++term) {
    const double value = x[term->column], *own = values + term->first;
    for (int k = 0; k < classes && !isnan(value); ++k) {
      sums[k] += term->is_category ? own[(long)value * classes + k] : term->constant * ((value - own[k]) * (value - own[k]));
    }
  }
}
)"},
    {"likeliest(", R"(
static int likeliest(const double *values, int count) {
  int best = 0;
  for (int k = 1; k < count; ++k) best = values[k] > values[best] ? k : best;
  return best;
}
)"},
    {"softmax(", R"(
static void softmax(double *scores, int count) {
  const double top = scores[likeliest(scores, count)];
  double total = 0;
  for (int k = 0; k < count; ++k) total += scores[k] = exp(scores[k] - top);
  for (int k = 0; k < count; ++k) scores[k] *= 1 / total;
}
)"},
});

}  // namespace

std::string number_literal(double value) {
  if (std::isnan(value)) return "NAN";
  const std::string text = number_text(value);
  return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

std::string text_literal(std::string_view text) {
  std::string literal = "\"";
  for (const char byte : text) {
    const auto code = static_cast<unsigned char>(byte);
    require(code != 0, "a C string cannot hold the NUL character after \"{}\"", text.substr(0, text.find('\0')));
    if (code < ' ' || code > '~') {
      literal += fmt::format("\\{:03o}", code);
      continue;
    }
    if (byte == '"' || byte == '\\' || byte == '?') literal += '\\';
    literal += byte;
  }
  return literal + '"';
}

std::string Source::array(std::string_view type, std::span<const std::string> items, std::string_view filler) {
  constexpr std::size_t line_width = 116;
  std::string name = new_name("table");
  arrays_ += fmt::format("\nstatic const {} {}[] = {{{}", type, name, items.empty() ? filler : "");
  std::size_t used = line_width;
  for (const std::string& item : items) {
    if (used + item.size() + 2 > line_width) {
      arrays_ += "\n ";
      used = 0;
    }
    arrays_ += ' ' + item + ',';
    used += item.size() + 2;
  }
  arrays_ += items.empty() ? "};\n" : "\n};\n";
  return name;
}

std::string Source::numbers(std::span<const double> values) {
  std::vector<std::string> items;
  for (const double value : values) items.push_back(number_literal(value));
  return array("double", items);
}

std::string Source::texts(std::span<const std::string> values) {
  std::vector<std::string> items;
  for (const std::string& value : values) items.push_back(text_literal(value));
  return array("char *const", items);
}

void Source::define(const std::string& code) { code_ += '\n' + code; }

std::string Source::new_name(std::string_view stem) { return fmt::format("{}_{}", stem, ++names_); }

std::string Source::text() const {
  std::string called;
  for (auto helper = helpers.rbegin(); helper != helpers.rend(); ++helper) {
    const bool is_called =
        code_.find(helper->call) != std::string::npos || called.find(helper->call) != std::string::npos;
    if (is_called) called.insert(0, helper->code);
  }
  return std::string(includes) + called + arrays_ + code_;
}

}  // namespace winze::c
