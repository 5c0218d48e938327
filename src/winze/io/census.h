#pragma once

#include <array>

#include "winze/io/batch.h"
#include "winze/io/dates.h"
#include "winze/io/spelling.h"

namespace winze::io {

// The values that --missing names. A number among them matches in any spelling.
class MissingCodes {
 public:
  explicit MissingCodes(std::vector<std::string> texts);
  bool has(std::string_view cell) const;
  bool has(double value) const;
  const std::vector<std::string>& texts() const { return texts_; }
  bool empty() const { return texts_.empty(); }
  bool has_numbers() const { return !numbers_.empty(); }

 private:
  std::vector<std::string> texts_;
  std::vector<double> numbers_;
};

// How many cells are of one kind, and the first of them.
struct Tally {
  std::size_t count = 0;
  std::uint64_t place = 0;
  std::string text;

  void add(std::string_view cell, std::uint64_t at, std::size_t times) {
    if (count == 0 || at < place) [[unlikely]] {
      place = at;
      text = cell;
    }
    count += times;
  }
  explicit operator bool() const { return count > 0; }
};

// What the text of a column has held so far. Missing cells are not counted.
struct Census {
  std::array<Tally, 6> forms;  // by NumberForm
  Tally zero_padded;
  std::size_t booleans = 0;
  std::size_t dates = 0;
  Tally not_date;
  std::array<Tally, 3> against_order;  // dates that one of `date_orders` cannot read
  Tally ambiguous_date;
  bool dates_are_dotted = true;
  std::size_t cells = 0;

  // A cell that stands there `times`, first at `place`.
  void add(std::string_view cell, std::uint64_t place, std::size_t times, bool short_year_first);
  void add_number(std::string_view cell, std::uint64_t place, std::size_t times, NumberForm form) {
    cells += times;
    forms[static_cast<std::size_t>(form)].add(cell, place, times);
    not_date.add(cell, place, times);
    if (form == NumberForm::unmarked && is_zero_padded(cell)) zero_padded.add(cell, place, times);
  }
  const Tally& operator[](NumberForm form) const { return forms.at(static_cast<std::size_t>(form)); }
  std::size_t numbers() const { return cells - (*this)[NumberForm::none].count; }
};

// Calls visit(cell, place) for each cell of a column of text, without its padding.
template <class Visit>
void for_each_cell(const Block& block, std::size_t column, const Visit& visit) {
  for (const Batch& batch : block) {
    const Texts& texts = batch.columns[column].texts;
    for (std::size_t row = 0; row < texts.size(); ++row) visit(unpadded(texts[row]), batch.places[row]);
  }
}

}  // namespace winze::io
