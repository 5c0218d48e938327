#include <arrow/util/compression.h>

#include "winze/base/safe_file.h"
#include "winze/base/spell.h"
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
    const std::size_t step = std::max<std::size_t>(100'000 / (copied_.size() + computed.width() + 1), 64);
    std::vector<Stretch> stretches;
    for (std::size_t i = 0, done = 0; done < computed.rows(); ++i) {
      const Batch* batch = block.empty() ? nullptr : &block[i];
      const std::size_t rows = batch == nullptr ? computed.rows() : batch->rows();
      for (std::size_t row = 0; row < rows; row += step)
        stretches.push_back({batch, row, done + row, std::min(step, rows - row)});
      done += rows;
    }
    std::vector<std::string> lines(stretches.size());
    for_each_in_order(context_, lines.size(),
                      [&](std::size_t i) { lines[i] = packed(lines_of(stretches[i], computed)); });
    if (!std::exchange(has_header_, true)) file_.write(packed(header(computed)));
    for (const std::string& text : lines) file_.write(text);
  }

  void finish() override { file_.commit(); }

 private:
  // Rows of one batch.
  struct Stretch {
    const Batch* batch;  // null if nothing is copied
    std::size_t row_in_batch;
    std::size_t row_in_table;
    std::size_t rows;
  };

  // The copied cells of a stretch: those of one column, or whole lines.
  struct Part {
    const Texts* texts;
    std::size_t first_row;
    bool may_need_quotes;
  };

  std::string packed(std::string text) const { return gzip_ ? gzip_member(text) : std::move(text); }

  std::string header(const Table& computed) const {
    std::string line;
    for (const CopiedColumn& column : copied_) append(line, column.title);
    for (const Column& column : computed.columns()) append(line, spreadsheet_text(column.name()));
    end_line(line, 0);
    return line;
  }

  // `spelled` gets the text of columns that have none.
  std::vector<Part> parts_of(const Stretch& stretch, std::vector<Texts>& spelled) const {
    if (copied_.empty()) return {};
    if (stretch.batch->lines.size() > 0) return {{&stretch.batch->lines, stretch.row_in_batch, false}};
    std::vector<Part> parts;
    spelled.reserve(copied_.size());
    for (const CopiedColumn& column : copied_) {
      const Cells& cells = stretch.batch->columns[column.column];
      if (cells.original) spelled.push_back(original_texts(cells, stretch.row_in_batch, stretch.rows, column.name));
      const Texts& texts = cells.original ? spelled.back() : cells.texts;
      const std::size_t first = cells.original ? 0 : stretch.row_in_batch;
      const std::string_view all(texts[first].begin(), texts[first + stretch.rows - 1].end());
      const auto has = [&](char letter) { return all.find(letter) != std::string_view::npos; };
      parts.push_back({&texts, first, has(separator_) || has('"') || has('\n') || has('\r')});
    }
    return parts;
  }

  std::string lines_of(const Stretch& stretch, const Table& computed) const {
    constexpr std::size_t usual_number = 20;
    std::vector<Texts> spelled;
    const std::vector<Part> parts = parts_of(stretch, spelled);
    std::size_t row_bytes = usual_number * computed.width();
    for (const Part& part : parts) row_bytes += part.texts->bytes() / part.texts->size() + 4;
    std::string out;
    out.reserve(row_bytes * stretch.rows);
    for (std::size_t row = 0; row < stretch.rows; ++row) {
      const std::size_t start = out.size();
      for (const Part& part : parts) {
        const std::string_view cell = (*part.texts)[part.first_row + row];
        if (part.may_need_quotes) {
          append(out, cell);
        } else {
          out.append(cell) += separator_;
        }
      }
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
    if (std::isnan(value)) return append(out, "");
    if (spec.type != ColumnType::number) return append(out, spreadsheet_text(value_text(spec, value)));
    std::array<char, spelling_room> digits;
    char* end = spell(digits.data(), value + 0.0);
    *end++ = separator_;
    out.append(digits.data(), end - digits.data());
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
