#include <arrow/util/compression.h>
#include <fmt/compile.h>

#include "winze/base/safe_file.h"
#include "winze/io/arrow_cells.h"
#include "winze/io/arrow_status.h"
#include "winze/io/records.h"
#include "winze/io/writers.h"

namespace winze::io {
namespace {

// A gzip file may be any number of members, so each thread packs its own.
std::string gzip_member(const std::string& text) {
  constexpr int fast_level = 3;
  const auto codec = unwrap(arrow::util::Codec::Create(arrow::Compression::GZIP, fast_level), "cannot write gzip");
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(text.data());
  const auto size = static_cast<std::int64_t>(text.size());
  std::string packed(codec->MaxCompressedLen(size, bytes), '\0');
  packed.resize(unwrap(codec->Compress(size, bytes, static_cast<std::int64_t>(packed.size()),
                                       reinterpret_cast<std::uint8_t*>(packed.data())),
                       "cannot write gzip"));
  return packed;
}

class TextWriter : public TableWriter {
 public:
  TextWriter(const std::string& path, char separator, bool gzip, std::vector<CopiedColumn> copied, Context& context)
      : file_(path), separator_(separator), gzip_(gzip), copied_(std::move(copied)), context_(context) {}

  void write(const Block& block, const Table& computed) override {
    std::vector<Texts> spelled(block.size() * copied_.size());
    std::vector<const Texts*> texts(spelled.size());
    for_each_in_order(context_, block.size(), [&](std::size_t i) {
      for_each_in_order(context_, copied_.size(), [&](std::size_t j) {
        const Cells& cells = block[i].columns[copied_[j].column];
        const std::size_t at = i * copied_.size() + j;
        if (cells.original) spelled[at] = original_texts(cells, copied_[j].name);
        texts[at] = cells.original ? &spelled[at] : &cells.texts;
      });
    });

    const std::size_t step = 1 + 50'000 / (copied_.size() + computed.width() + 1);
    std::vector<Stretch> stretches;
    for (std::size_t i = 0, done = 0; done < computed.rows(); ++i) {
      const std::size_t rows = block.empty() ? computed.rows() : block[i].rows();
      for (std::size_t row = 0; row < rows; row += step) {
        stretches.push_back({std::span(texts).subspan(i * copied_.size(), copied_.size()), row, done + row,
                             std::min(step, rows - row)});
      }
      done += rows;
    }
    std::vector<std::string> lines(stretches.size());
    context_.for_each(lines.size(), [&](std::size_t i) { lines[i] = packed(lines_of(stretches[i], computed)); });
    if (!std::exchange(has_header_, true)) file_.write(packed(header(computed)));
    for (const std::string& text : lines) file_.write(text);
  }

  void finish() override { file_.commit(); }

 private:
  // Rows of one batch.
  struct Stretch {
    std::span<const Texts* const> copied;
    std::size_t row_in_batch;
    std::size_t row_in_table;
    std::size_t rows;
  };

  std::string packed(std::string text) const { return gzip_ ? gzip_member(text) : std::move(text); }

  std::string header(const Table& computed) const {
    std::string line;
    for (const CopiedColumn& column : copied_) append(line, column.title);
    for (const Column& column : computed.columns()) append(line, spreadsheet_text(column.name()));
    end_line(line, 0);
    return line;
  }

  std::string lines_of(const Stretch& stretch, const Table& computed) const {
    std::string out;
    for (std::size_t row = 0; row < stretch.rows; ++row) {
      const std::size_t start = out.size();
      for (const Texts* texts : stretch.copied) append(out, (*texts)[stretch.row_in_batch + row]);
      for (const Column& column : computed.columns()) append(out, column.spec(), column[stretch.row_in_table + row]);
      end_line(out, start);
    }
    return out;
  }

  void append(std::string& out, std::string_view cell) const {
    append_cell(out, cell, separator_);
    out += separator_;
  }

  void append(std::string& out, const ColumnSpec& spec, double value) const {
    if (spec.type != ColumnType::number || std::isnan(value))
      return append(out, spreadsheet_text(value_text(spec, value)));
    std::array<char, 40> digits;
    char* end = fmt::format_to(digits.data(), FMT_COMPILE("{}"), value + 0.0);
    *end++ = separator_;
    out.append(digits.data(), end);
  }

  // A line with one empty cell is written "", since readers skip blank lines.
  static void end_line(std::string& out, std::size_t start) {
    if (out.size() > start) out.pop_back();
    out += out.size() == start ? "\"\"\n" : "\n";
  }

  SafeFile file_;
  char separator_;
  bool gzip_;
  std::vector<CopiedColumn> copied_;
  Context& context_;
  bool has_header_ = false;
};

}  // namespace

std::unique_ptr<TableWriter> open_text_writer(const std::string& path, char separator, bool gzip,
                                              std::vector<CopiedColumn> copied, Context& context) {
  return std::make_unique<TextWriter>(path, separator, gzip, std::move(copied), context);
}

}  // namespace winze::io
