#include <algorithm>

#include "winze/base/text.h"
#include "winze/io/parse_rows.h"
#include "winze/io/records.h"
#include "winze/io/source.h"
#include "winze/io/spelling.h"
#include "winze/io/text_stream.h"

namespace winze::io {
namespace {

constexpr std::size_t block_bytes = std::size_t{8} << 20;
constexpr std::size_t longest_row = std::size_t{32} << 20;

struct Piece {
  std::string_view text;
  std::uint64_t first_line;
};

class TextSource : public Source {
 public:
  TextSource(Input& input, const ReadOptions& options, std::span<const std::string> expected, Context& context)
      : stream_(input, options.encoding), encoding_(options.encoding), context_(context) {
    pending_.reserve(2 * block_bytes);
    fill(block_bytes);
    if (pending_.starts_with("\ufeff")) pending_.erase(0, 3);
    const std::string_view top = at_end_ ? pending_ : whole_lines();
    require(at_end_ || !top.empty(), "line 1 is longer than the limit of {} bytes", with_commas(block_bytes));
    require_utf8(top, 1);
    require(top.substr(0, 2).find('\0') == std::string_view::npos,
            "this is not UTF-8 text; name the file's encoding with --encoding, such as utf-16le");
    layout_ = find_layout(top, options, expected);
    line_ += count_line_ends(top.substr(0, layout_.body_offset));
    pending_.erase(0, layout_.body_offset);
  }

  const std::vector<std::string>& titles() const override { return layout_.titles; }
  bool is_untyped(std::size_t /*column*/) const override { return true; }
  const Layout* layout() const override { return &layout_; }
  double share_done() const override { return stream_.share_done(); }

  std::optional<Block> next(const Selection& selection) override {
    const bool is_first = !std::exchange(started_, true);
    const std::vector<Piece> pieces = next_pieces(is_first);
    if (pieces.empty()) {
      return is_first ? std::optional(Block{Batch{{}, std::vector<Cells>(titles().size())}}) : std::nullopt;
    }
    Block block(pieces.size());
    std::atomic<std::size_t> empty_rows = 0;
    for_each_in_order(context_, pieces.size(), [&](std::size_t i) {
      if (!is_first) require_utf8(pieces[i].text, pieces[i].first_line);
      ParsedRows parsed = parse_rows(pieces[i].text, layout_, selection, pieces[i].first_line);
      block[i] = std::move(parsed.batch);
      empty_rows += parsed.empty_rows;
    });
    empty_rows_ += empty_rows;
    pending_.erase(0, pieces.back().text.end() - std::string_view(pending_).begin());
    return block;
  }

  std::vector<std::string> description() const override {
    std::vector<std::string> phrases{
        fmt::format("{} {}", describe_separator(layout_.separator), encoding_.empty() ? "UTF-8" : encoding_)};
    if (!stream_.packing().empty()) phrases.push_back(stream_.packing());
    phrases.push_back(fmt::format("header on line {}", layout_.header_line));
    if (empty_rows_ > 0) phrases.push_back(counted(empty_rows_, "empty row") + " left out");
    if (totals_line_ > 0) phrases.push_back(fmt::format("the totals on line {} left out", totals_line_));
    return phrases;
  }

 private:
  void fill(std::size_t bytes) {
    if (at_end_ || pending_.size() >= bytes) return;
    at_end_ = !stream_.append_to(pending_, bytes - pending_.size());
    if (at_end_ && !pending_.empty() && !pending_.ends_with('\n')) pending_ += '\n';
  }

  // A last CR may be half of a CRLF.
  std::string_view whole_lines() const {
    const std::string_view text =
        std::string_view(pending_).substr(0, pending_.size() - (pending_.ends_with('\r') ? 1 : 0));
    return text.substr(0, text.find_last_of("\r\n") + 1);
  }

  void drop_totals() {
    const auto start = std::exchange(sought_totals_, true) ? std::nullopt : find_totals(pending_, layout_.separator);
    if (!start) return;
    pending_.resize(*start);
    totals_line_ = line_ + count_line_ends(pending_);
  }

  // A piece fits the cache, unless that would leave a wide table with too few rows in it.
  std::size_t piece_bytes() const {
    return std::clamp<std::size_t>(512 * layout_.usual_width, 1 << 18, 3 * block_bytes);
  }

  // The first block is cut from the text that the constructor has checked.
  std::vector<Piece> next_pieces(bool is_first) {
    const std::size_t usual = std::clamp(8 * piece_bytes(), block_bytes, 3 * block_bytes);
    for (std::size_t wanted = is_first ? 0 : usual;; wanted = pending_.size() + block_bytes) {
      fill(wanted);
      if (at_end_) drop_totals();
      std::vector<Piece> pieces = cut(whole_lines());
      if (is_first && wanted > 0) require_utf8(whole_lines(), pieces.empty() ? line_ : pieces[0].first_line);
      if (!pieces.empty() || (at_end_ && pending_.empty())) return pieces;
      require(!at_end_, "a quote opened in the row on line {} is never closed", line_);
      require(pending_.size() < longest_row,
              "the row on line {} is longer than the limit of {} bytes; is a quote left open?", line_,
              with_commas(longest_row));
    }
  }

  std::vector<Piece> cut(std::string_view text) {
    std::vector<Piece> pieces;
    for (std::size_t window = piece_bytes(); !text.empty();) {
      std::size_t length = whole_rows_length(text.substr(0, window), layout_.separator);
      if (length == 0 && window >= text.size()) break;
      window = length == 0 ? 2 * window : piece_bytes();
      if (length == 0) continue;
      if (text.substr(length - 1).starts_with("\r\n")) ++length;
      pieces.push_back({text.substr(0, length), line_});
      line_ += count_line_ends(pieces.back().text);
      text.remove_prefix(length);
    }
    return pieces;
  }

  TextStream stream_;
  std::string encoding_;
  Context& context_;
  Layout layout_;
  std::string pending_;     // read but not yet parsed
  std::uint64_t line_ = 1;  // of its start
  bool at_end_ = false;
  bool started_ = false;
  bool sought_totals_ = false;
  std::uint64_t totals_line_ = 0;
  std::size_t empty_rows_ = 0;
};

}  // namespace

std::unique_ptr<Source> open_text(Input& input, const ReadOptions& options, std::span<const std::string> expected,
                                  Context& context) {
  return std::make_unique<TextSource>(input, options, expected, context);
}

}  // namespace winze::io
