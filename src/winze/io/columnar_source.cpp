#include <arrow/array/util.h>
#include <arrow/io/file.h>
#include <arrow/ipc/reader.h>
#include <arrow/record_batch.h>
#include <arrow/util/thread_pool.h>
#include <parquet/arrow/reader.h>
#include <parquet/arrow/schema.h>
#include <parquet/file_reader.h>
#include <unistd.h>

#include <numeric>

#include "winze/base/limits.h"
#include "winze/base/text.h"
#include "winze/io/arrow_cells.h"
#include "winze/io/arrow_status.h"
#include "winze/io/folder.h"
#include "winze/io/source.h"
#include "winze/io/spelling.h"

namespace winze::io {
namespace {

using RecordBatch = std::shared_ptr<arrow::RecordBatch>;

// Each column of a block has a fixed cost, so a wide table takes more cells at a time.
std::int64_t rows_per_block(std::size_t columns) {
  const std::int64_t usual = 2'000'000 / static_cast<std::int64_t>(columns + 1);
  return std::clamp<std::int64_t>(std::max(usual, std::min<std::int64_t>(4 * usual, 1'000)), 16, 1 << 16);
}

void add_leaves(const parquet::arrow::SchemaField& field, std::vector<int>& leaves) {
  if (field.is_leaf()) leaves.push_back(field.column_index);
  for (const auto& child : field.children) add_leaves(child, leaves);
}

// One Parquet or Feather file.
class ColumnarFile {
 public:
  ColumnarFile(Input& input, bool threaded) {
    input.make_rereadable();
    const auto file = unwrap(arrow::io::ReadableFile::Open(dup(input.descriptor())));
    if (input.signature().starts_with("ARROW1")) {
      feather_ = unwrap(arrow::ipc::RecordBatchFileReader::Open(file));
      schema_ = feather_->schema();
      return;
    }
    // Pages are read as they are needed, however large a row group is.
    parquet::ReaderProperties pages;
    pages.enable_buffered_stream();
    pages.set_buffer_size(1 << 16);
    parquet::ArrowReaderProperties batches(threaded);
    batches.set_pre_buffer(false);
    parquet::arrow::FileReaderBuilder builder;
    check(builder.Open(file, pages));
    parquet_ = unwrap(builder.properties(batches)->Build());
    check(parquet_->GetSchema(&schema_));
  }

  const arrow::Schema& schema() const { return *schema_; }
  bool is_feather() const { return feather_ != nullptr; }

  void select(std::vector<int> fields) {
    fields_ = std::move(fields);
    if (feather_) return;
    std::vector<int> leaves;
    for (const int field : fields_) add_leaves(parquet_->manifest().schema_fields.at(field), leaves);
    std::vector<int> row_groups(parquet_->num_row_groups());
    std::iota(row_groups.begin(), row_groups.end(), 0);
    parquet_->set_batch_size(rows_per_block(fields_.size()));
    batches_ = unwrap(parquet_->GetRecordBatchReader(row_groups, leaves));
  }

  // The selected fields, in that order; null at the end.
  RecordBatch next() {
    RecordBatch batch = feather_ ? next_of_feather() : unwrap(batches_->Next());
    if (batch) rows_done_ += batch->num_rows();
    return batch;
  }

  double share_done() const {
    const std::int64_t whole =
        feather_ ? feather_->num_record_batches() : parquet_->parquet_reader()->metadata()->num_rows();
    return static_cast<double>(feather_ ? next_stored_ : rows_done_) /
           static_cast<double>(std::max<std::int64_t>(whole, 1));
  }

 private:
  RecordBatch next_of_feather() {
    while (!stored_ || stored_->num_rows() == 0) {
      if (next_stored_ == feather_->num_record_batches()) return nullptr;
      stored_ = unwrap(unwrap(feather_->ReadRecordBatch(next_stored_++))->SelectColumns(fields_));
      check(stored_->ValidateFull());
    }
    RecordBatch batch = stored_->Slice(0, rows_per_block(fields_.size()));
    stored_ = stored_->Slice(batch->num_rows());
    return batch;
  }

  std::shared_ptr<arrow::Schema> schema_;
  std::vector<int> fields_;
  std::int64_t rows_done_ = 0;
  std::unique_ptr<parquet::arrow::FileReader> parquet_;
  std::unique_ptr<arrow::RecordBatchReader> batches_;
  std::shared_ptr<arrow::ipc::RecordBatchFileReader> feather_;
  RecordBatch stored_;
  int next_stored_ = 0;
};

class ColumnarSource : public Source {
 public:
  ColumnarSource(Input& input, Context& context) : context_(context), is_folder_(input.is_folder()) {
    check(arrow::SetCpuThreadPoolCapacity(context.threads()));
    if (is_folder_) {
      parts_ = parquet_parts(input.name());
      open_part();
    } else {
      parts_ = {{input.name()}};
      file_ = std::make_unique<ColumnarFile>(input, context.threads() > 1);
    }
    titles_ = file_->schema().field_names();
    stored_columns_ = titles_.size();
    for (const auto& [name, value] : parts_[0].keys) {
      if (std::find(titles_.begin(), titles_.end(), name) == titles_.end()) titles_.push_back(name);
    }
    require(titles_.size() <= limits::columns, "the table has {}; the limit is {}", counted(titles_.size(), "column"),
            with_commas(limits::columns));
  }

  const std::vector<std::string>& titles() const override { return titles_; }
  bool is_untyped(std::size_t column) const override { return column >= stored_columns_; }
  const Layout* layout() const override { return nullptr; }

  double share_done() const override {
    return (static_cast<double>(part_) + file_->share_done()) / static_cast<double>(parts_.size());
  }

  std::vector<std::string> description() const override {
    return {is_folder_ ? counted(parts_.size(), "Parquet file") : file_->is_feather() ? "Feather" : "Parquet"};
  }

  std::optional<Block> next(const Selection& selection) override {
    const bool is_first = !std::exchange(started_, true);
    if (is_first) start(selection);
    RecordBatch batch = file_->next();
    while ((!batch || batch->num_rows() == 0) && (batch || part_ + 1 < parts_.size())) {
      if (!batch) {
        ++part_;
        open_part();
        select_fields();
      }
      batch = file_->next();
    }
    if (!batch && !is_first) return std::nullopt;
    Block block;
    block.push_back(batch_of(batch));
    return block;
  }

 private:
  struct Use {
    std::size_t column;
    bool read;
    bool copied;
    int field = -1;  // in the current file
  };

  void open_part() {
    Input input(parts_[part_].path);
    try {
      file_ = std::make_unique<ColumnarFile>(input, context_.threads() > 1);
    } catch (const InputError& error) {
      fail("{}: {}", parts_[part_].path, error.what());
    }
  }

  void start(const Selection& selection) {
    std::vector<Use> all(titles_.size());
    for (const std::size_t column : selection.read) all[column].read = true;
    for (const std::size_t column : selection.copied) all[column].copied = true;
    for (std::size_t column = 0; column < all.size(); ++column) {
      if (all[column].read || all[column].copied) uses_.push_back({column, all[column].read, all[column].copied});
    }
    select_fields();
  }

  // Later files may hold their columns in another order.
  void select_fields() {
    std::vector<int> fields;
    for (Use& use : uses_) {
      if (use.column >= stored_columns_) break;
      use.field = part_ == 0 ? static_cast<int>(use.column) : file_->schema().GetFieldIndex(titles_[use.column]);
      require(use.field >= 0, "{} has no column {}", parts_[part_].path, quoted(titles_[use.column]));
      fields.push_back(use.field);
    }
    file_->select(std::move(fields));
  }

  Texts key_texts(const std::string& name, std::size_t rows) const {
    const auto& keys = parts_[part_].keys;
    const auto key = std::find_if(keys.begin(), keys.end(), [&](const auto& pair) { return pair.first == name; });
    Texts texts;
    for (std::size_t row = 0; row < rows; ++row) texts.push_back(key == keys.end() ? "" : key->second);
    return texts;
  }

  Batch batch_of(const RecordBatch& stored) {
    Batch batch{std::vector<std::uint64_t>(stored ? stored->num_rows() : 0), std::vector<Cells>(titles_.size())};
    std::iota(batch.places.begin(), batch.places.end(), rows_done_ + 1);
    rows_done_ += batch.rows();
    for_each_in_order(context_, uses_.size(), [&](std::size_t i) {
      const Use& use = uses_[i];
      Cells& cells = batch.columns[use.column];
      if (use.column >= stored_columns_) {
        cells.texts = key_texts(titles_[use.column], batch.rows());
        return;
      }
      cells.original = stored ? stored->column(static_cast<int>(i))
                              : unwrap(arrow::MakeEmptyArray(file_->schema().field(use.field)->type()));
      if (use.read) read_original(cells, titles_[use.column]);
      if (!use.copied) cells.original = nullptr;
    });
    return batch;
  }

  Context& context_;
  bool is_folder_;
  std::vector<Part> parts_;
  std::size_t part_ = 0;
  std::unique_ptr<ColumnarFile> file_;
  std::vector<std::string> titles_;
  std::size_t stored_columns_ = 0;  // the rest come from the names of folders
  std::vector<Use> uses_;
  bool started_ = false;
  std::uint64_t rows_done_ = 0;
};

}  // namespace

bool is_columnar(const Input& input) {
  return input.is_folder() || input.signature().starts_with("PAR1\x15") || input.signature().starts_with("ARROW1") ||
         folded(input.name()).ends_with(".parquet");
}

std::unique_ptr<Source> open_columnar(Input& input, Context& context) {
  return std::make_unique<ColumnarSource>(input, context);
}

}  // namespace winze::io
