#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "winze/data/rows.h"

namespace winze {

inline constexpr double missing = std::numeric_limits<double>::quiet_NaN();

// An infinite or undefined value is missing.
inline double defined(double value) { return std::isfinite(value) ? value : missing; }

// Every value is a double: a boolean is 0 or 1, a category an index into its levels, a date seconds since 1970 (UTC).
enum class ColumnType { number, boolean, category, date };

std::string_view type_name(ColumnType type);

struct ColumnSpec {
  std::string name;
  ColumnType type = ColumnType::number;
  std::vector<std::string> levels = {};         // a category's texts, distinct and in byte order
  std::string date_order = {};                  // "dmy", "mdy" or "ymd" where a file spelled dates like 01/02/03
  std::vector<std::string> missing_codes = {};  // what a file of numbers or dates wrote for missing, such as -200

  bool is_category() const { return type == ColumnType::category; }
  bool operator==(const ColumnSpec&) const = default;
};

// The levels that either has.
std::vector<std::string> joint_levels(const ColumnSpec& a, const ColumnSpec& b);

// Memory that a column reads and never writes, such as one column of the caller's row-major array.
struct ColumnView {
  const void* first = nullptr;
  std::size_t size = 0;
  std::ptrdiff_t stride = 1;  // in values
  bool is_float = false;      // else double
  std::shared_ptr<const void> owner = {};
};

// Immutable and cheap to copy. Reading gives NaN for a missing value, and never an infinity.
class Column {
 public:
  Column(ColumnSpec spec, std::vector<double> values);
  Column(std::shared_ptr<const ColumnSpec> spec, std::vector<double> values);
  Column(std::shared_ptr<const ColumnSpec> spec, ColumnView view);

  // `codes` index `texts`, which may be in any order, repeated or unused; a negative code is missing.
  static Column category(std::string name, std::span<const std::int32_t> codes, std::span<const std::string> texts);

  const ColumnSpec& spec() const { return *spec_; }
  const std::string& name() const { return spec_->name; }
  ColumnType type() const { return spec_->type; }
  bool is_category() const { return spec_->is_category(); }
  std::size_t size() const { return view_.size; }

  double operator[](std::size_t row) const {
    const std::ptrdiff_t offset = static_cast<std::ptrdiff_t>(row) * view_.stride;
    return defined(view_.is_float ? static_cast<const float*>(view_.first)[offset]
                                  : static_cast<const double*>(view_.first)[offset]);
  }

  // Fills `out` from `first_row` on. A few hundred rows of every column at a time is fast in any memory layout.
  void read(std::size_t first_row, std::span<double> out) const;
  std::vector<double> to_vector() const;

  // Whether `values` may be called. A column made from a vector is dense; for a view, see `dense(Table)`.
  bool is_dense() const { return dense_; }
  std::span<const double> values() const;

  // The raw memory, infinities included, for kernels that read it in place.
  const ColumnView& view() const { return view_; }

  Column take(std::span<const Row> rows) const;            // a dense copy
  Column slice(std::size_t begin, std::size_t end) const;  // shares the memory
  Column with_values(std::vector<double> values) const;    // the same name, type and levels
  // Each distinct value becomes a level, spelled by `value_text`.
  Column as_category() const;

 private:
  std::shared_ptr<const ColumnSpec> spec_;
  ColumnView view_;
  bool dense_ = false;
};

// A value as people read it: a level's text, true or false, an ISO date, or a number. Missing is empty.
std::string value_text(const ColumnSpec& spec, double value);

}  // namespace winze
