#include "winze/learn/bundles.h"

#include <algorithm>
#include <array>

namespace winze {
namespace {

constexpr std::size_t most_member_bins = 17;

// The bundle being filled, with every member's bin in every combination.
class Draft {
 public:
  // Handing a node's sums out to the members must cost little beside summing its rows.
  explicit Draft(std::size_t rows) : codes_(rows), next_codes_(rows), most_entries_(rows / 32) {}

  bool try_add(std::uint32_t column, const BinnedColumn& bins) {
    constexpr std::size_t width = 32;
    static_assert(most_member_bins <= width);
    std::array<std::int16_t, 256 * width> number_of;
    std::fill_n(number_of.begin(), combinations_ * width, -1);
    std::vector<std::uint8_t> earlier;
    std::vector<std::uint8_t> own;
    const std::uint8_t* codes = codes_.data();
    const std::uint8_t* added = bins.narrow();
    std::uint8_t* next = next_codes_.data();
    for (std::size_t row = 0, rows = codes_.size(); row < rows; ++row) {
      std::int16_t& number = number_of[codes[row] * width + added[row]];
      if (number < 0) [[unlikely]] {
        if (own.size() == std::min<std::size_t>(256, most_entries_)) return false;
        number = static_cast<std::int16_t>(own.size());
        earlier.push_back(codes[row]);
        own.push_back(added[row]);
      }
      next[row] = static_cast<std::uint8_t>(number);
    }
    std::vector<std::vector<std::uint8_t>> tables;
    for (const std::vector<std::uint8_t>& table : tables_) {
      std::vector<std::uint8_t>& wider = tables.emplace_back(earlier);
      for (std::uint8_t& bin : wider) bin = table[bin];
    }
    tables.push_back(own);
    std::size_t entries = 0;
    for (const std::vector<std::uint8_t>& table : tables)
      entries += table.size() - std::count(table.begin(), table.end(), commonest(table));
    if (entries > most_entries_) return false;
    tables_ = std::move(tables);
    columns_.push_back(column);
    combinations_ = own.size();
    codes_.swap(next_codes_);
    return true;
  }

  // Starts afresh.
  void finish(std::vector<Bundle>& bundles) {
    if (columns_.size() >= least_bundled) {
      Bundle& bundle = bundles.emplace_back(Bundle{{}, combinations_, codes_});
      for (std::size_t i = 0; i < columns_.size(); ++i) {
        Bundle::Member& member = bundle.members.emplace_back(Bundle::Member{columns_[i], commonest(tables_[i]), {}});
        for (std::size_t combination = 0; combination < combinations_; ++combination) {
          if (tables_[i][combination] != member.usual)
            member.unusual.emplace_back(combination, tables_[i][combination]);
        }
      }
    }
    columns_.clear();
    tables_.clear();
    combinations_ = 1;
    std::fill(codes_.begin(), codes_.end(), 0);
  }

 private:
  static std::uint8_t commonest(const std::vector<std::uint8_t>& bins) {
    std::array<int, most_member_bins> counts{};
    for (const std::uint8_t bin : bins) ++counts[bin];
    return static_cast<std::uint8_t>(std::max_element(counts.begin(), counts.end()) - counts.begin());
  }

  std::vector<std::uint32_t> columns_;
  std::vector<std::vector<std::uint8_t>> tables_;
  std::size_t combinations_ = 1;
  std::vector<std::uint8_t> codes_;
  std::vector<std::uint8_t> next_codes_;
  std::size_t most_entries_;
};

}  // namespace

// Neighbours are tried together, since the columns of one encoded category stand side by side.
std::vector<Bundle> find_bundles(const Bins& bins, std::size_t rows, const Context& context) {
  constexpr std::size_t rows_worth_bundling = 2'000;
  Rows columns = all_rows(bins.size());
  std::erase_if(columns, [&](Row column) { return bins[column].bins() > most_member_bins; });
  std::vector<Bundle> bundles;
  if (columns.size() < least_bundled || rows < rows_worth_bundling) return bundles;
  Draft draft(rows);
  for (const Row column : columns) {
    context.check();
    if (draft.try_add(column, bins[column])) continue;
    draft.finish(bundles);
    draft.try_add(column, bins[column]);
  }
  draft.finish(bundles);
  return bundles;
}

}  // namespace winze
