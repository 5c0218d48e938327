#include <arrow/array.h>
#include <arrow/compute/cast.h>
#include <arrow/io/interfaces.h>
#include <arrow/ipc/writer.h>
#include <arrow/record_batch.h>
#include <arrow/util/byte_size.h>
#include <arrow/util/thread_pool.h>
#include <parquet/arrow/writer.h>

#include "winze/base/safe_file.h"
#include "winze/io/arrow_arrays.h"
#include "winze/io/arrow_status.h"
#include "winze/io/spelling.h"
#include "winze/io/writers.h"

namespace winze::io {
namespace {

// A row group is held in memory until it is complete.
constexpr std::int64_t row_group_bytes = std::int64_t{96} << 20;

class SafeStream : public arrow::io::OutputStream {
 public:
  explicit SafeStream(const std::string& path) : file_(path) {}

  arrow::Status Close() override { return arrow::Status::OK(); }
  bool closed() const override { return false; }
  arrow::Result<std::int64_t> Tell() const override { return size_; }

  // Arrow also writes from destructors, so no exception may pass through it.
  arrow::Status Write(const void* bytes, std::int64_t count) override {
    constexpr std::size_t enough = 1 << 18;
    size_ += count;
    if (failure_ || is_abandoned_) return arrow::Status::OK();
    try {
      waiting_.append(static_cast<const char*>(bytes), count);
      if (waiting_.size() >= enough) file_.write(std::exchange(waiting_, {}));
    } catch (const std::exception&) {
      failure_ = std::current_exception();
    }
    return arrow::Status::OK();
  }

  void raise_failure() const {
    if (failure_) std::rethrow_exception(failure_);
  }

  void commit() {
    raise_failure();
    file_.write(waiting_);
    file_.commit();
  }

  // Keeps the footer, which would make a part look whole, from reaching a pipe.
  void abandon() { is_abandoned_ = true; }

 private:
  SafeFile file_;
  std::string waiting_;
  std::int64_t size_ = 0;
  std::exception_ptr failure_;
  bool is_abandoned_ = false;
};

class ColumnarWriter : public TableWriter {
 public:
  ColumnarWriter(const std::string& path, Format format, std::vector<CopiedColumn> copied, Context& context)
      : stream_(std::make_shared<SafeStream>(path)),
        fault_(fmt::format("cannot write \"{}\"", path)),
        format_(format),
        copied_(std::move(copied)),
        context_(context) {}

  ~ColumnarWriter() override { stream_->abandon(); }

  void write(const Block& block, const Table& computed) override {
    arrow::ArrayVector arrays(copied_.size() + computed.width());
    for_each_in_order(context_, arrays.size(), [&](std::size_t j) {
      arrays[j] = j < copied_.size() ? array_of(block, copied_[j]) : array_of(computed[j - copied_.size()]);
    });
    if (!schema_) start(arrays, computed);
    for (std::size_t j = 0; j < copied_.size(); ++j) {
      const auto& type = schema_->field(static_cast<int>(j))->type();
      if (arrays[j]->type()->Equals(*type)) continue;
      arrays[j] = unwrap(arrow::compute::Cast(*arrays[j], type),
                         fmt::format("column {} is not of one type in all the files", quoted(copied_[j].name)));
    }
    const auto batch = arrow::RecordBatch::Make(schema_, static_cast<std::int64_t>(computed.rows()), std::move(arrays));
    if (feather_) {
      check(feather_->WriteRecordBatch(*batch), fault_);
    } else {
      if (bytes_in_group_ >= row_group_bytes) {
        check(parquet_->NewBufferedRowGroup(), fault_);
        bytes_in_group_ = 0;
      }
      bytes_in_group_ += unwrap(arrow::util::ReferencedBufferSize(*batch), fault_);
      check(parquet_->WriteRecordBatch(*batch), fault_);
    }
    stream_->raise_failure();
  }

  void finish() override {
    check(feather_ ? feather_->Close() : parquet_->Close(), fault_);
    stream_->commit();
  }

 private:
  void start(const arrow::ArrayVector& arrays, const Table& computed) {
    check(arrow::SetCpuThreadPoolCapacity(context_.threads()), fault_);
    arrow::FieldVector fields;
    parquet::WriterProperties::Builder storage;
    storage.compression(arrow::Compression::SNAPPY)->disable_dictionary();
    for (std::size_t j = 0; j < arrays.size(); ++j) {
      const std::string& name = j < copied_.size() ? copied_[j].name : computed[j - copied_.size()].name();
      auto type = arrays[j]->type();
      // A Feather file cannot change a dictionary between batches.
      if (format_ == Format::feather && type->id() == arrow::Type::DICTIONARY) {
        type = static_cast<const arrow::DictionaryType&>(*type).value_type();
      }
      fields.push_back(arrow::field(name, type));
      // Measurements seldom repeat, and finding that out is the slowest part of writing them.
      if (!arrow::is_floating(type->id())) storage.enable_dictionary(name);
    }
    schema_ = arrow::schema(std::move(fields));
    if (format_ == Format::feather) {
      feather_ = unwrap(arrow::ipc::MakeFileWriter(stream_, schema_), fault_);
      return;
    }
    const auto conversion =
        parquet::ArrowWriterProperties::Builder().store_schema()->set_use_threads(context_.threads() > 1)->build();
    parquet_ = unwrap(
        parquet::arrow::FileWriter::Open(*schema_, arrow::default_memory_pool(), stream_, storage.build(), conversion),
        fault_);
  }

  std::shared_ptr<SafeStream> stream_;
  std::string fault_;
  Format format_;
  std::vector<CopiedColumn> copied_;
  Context& context_;
  std::shared_ptr<arrow::Schema> schema_;
  std::unique_ptr<parquet::arrow::FileWriter> parquet_;
  std::shared_ptr<arrow::ipc::RecordBatchWriter> feather_;
  std::int64_t bytes_in_group_ = 0;
};

}  // namespace

std::unique_ptr<TableWriter> open_columnar_writer(const std::string& path, Format format,
                                                  std::vector<CopiedColumn> copied, Context& context) {
  return std::make_unique<ColumnarWriter>(path, format, std::move(copied), context);
}

}  // namespace winze::io
