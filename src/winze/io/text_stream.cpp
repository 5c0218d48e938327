#include "winze/io/text_stream.h"

#include <arrow/buffer.h>
#include <arrow/io/compressed.h>
#include <arrow/util/compression.h>
#include <arrow/util/utf8.h>
#include <iconv.h>

#include <cerrno>

#include "winze/io/arrow_status.h"
#include "winze/io/records.h"
#include "winze/io/spelling.h"

namespace winze::io {
namespace {

class InputAsStream : public arrow::io::InputStream {
 public:
  explicit InputAsStream(Input& input) : input_(input) {}

  arrow::Status Close() override { return arrow::Status::OK(); }
  bool closed() const override { return false; }
  arrow::Result<std::int64_t> Tell() const override { return offset_; }

  arrow::Result<std::int64_t> Read(std::int64_t count, void* out) override {
    const auto filled = static_cast<std::int64_t>(input_.read(offset_, static_cast<char*>(out), count));
    offset_ += filled;
    return filled;
  }

  arrow::Result<std::shared_ptr<arrow::Buffer>> Read(std::int64_t count) override {
    std::string bytes(count, '\0');
    bytes.resize(unwrap(Read(count, bytes.data())));
    return arrow::Buffer::FromString(std::move(bytes));
  }

  double share_done() const {
    return input_.size() == 0 ? 0 : static_cast<double>(offset_) / static_cast<double>(input_.size());
  }

 private:
  Input& input_;
  std::int64_t offset_ = 0;
};

arrow::Compression::type compression_of(std::string_view signature) {
  if (signature.starts_with("\x1f\x8b")) return arrow::Compression::GZIP;
  if (signature.starts_with("\x28\xb5\x2f\xfd")) return arrow::Compression::ZSTD;
  return signature.starts_with("BZh") && signature.find("1AY") == 4 ? arrow::Compression::BZ2
                                                                    : arrow::Compression::UNCOMPRESSED;
}

using Converter = std::unique_ptr<std::remove_pointer_t<iconv_t>, int (*)(iconv_t)>;

Converter open_converter(const std::string& encoding) {
  // Two of Python's names for encodings are not iconv's.
  const std::string name = folded(encoding);
  if (name.empty() || name == "utf-8" || name == "utf-8-sig") return {nullptr, iconv_close};
  iconv_t converter = iconv_open("UTF-8", name == "latin-1" ? "latin1" : name.c_str());
  require(reinterpret_cast<std::intptr_t>(converter) != -1,
          "--encoding {} is not known; `iconv --list` gives the names", quoted(encoding));
  return {converter, iconv_close};
}

}  // namespace

struct TextStream::State {
  std::string encoding;
  Converter converter;
  std::shared_ptr<InputAsStream> file;
  std::string packing;
  std::unique_ptr<arrow::util::Codec> codec;
  std::shared_ptr<arrow::io::InputStream> bytes;
  std::string unconverted;

  bool read(std::string& out, std::size_t count) const {
    constexpr std::size_t piece = 1 << 18;  // so that a small file touches little memory
    for (std::size_t done = 0; done < count; done += piece) {
      const std::size_t size = out.size();
      out.resize(size + piece);
      out.resize(size + unwrap(bytes->Read(piece, out.data() + size)));
      if (out.size() < size + piece) return false;
    }
    return true;
  }

  void convert(std::string& text, bool more_follows) {
    char* from = unconverted.data();
    std::size_t left = unconverted.size();
    std::size_t room = 4 * left;
    text.resize(text.size() + room);
    char* to = text.data() + text.size() - room;
    const bool stopped = iconv(converter.get(), &from, &left, &to, &room) == static_cast<std::size_t>(-1);
    require(!stopped || (errno == EINVAL && more_follows), "the text is not valid {}; check --encoding", encoding);
    text.resize(text.size() - room);
    unconverted.erase(0, unconverted.size() - left);
  }
};

TextStream::TextStream(Input& input, const std::string& encoding)
    : state_(new State{encoding, open_converter(encoding), std::make_shared<InputAsStream>(input)}) {
  state_->bytes = state_->file;
  const auto compression = compression_of(input.signature());
  if (compression == arrow::Compression::UNCOMPRESSED) return;
  state_->packing = arrow::util::Codec::GetCodecAsString(compression);
  state_->codec = unwrap(arrow::util::Codec::Create(compression), "cannot unpack the file");
  state_->bytes = unwrap(arrow::io::CompressedInputStream::Make(state_->codec.get(), state_->file));
}

TextStream::~TextStream() = default;

bool TextStream::append_to(std::string& text, std::size_t count) {
  if (!state_->converter) return state_->read(text, count);
  const bool more_follows = state_->read(state_->unconverted, count);
  state_->convert(text, more_follows);
  return more_follows;
}

double TextStream::share_done() const { return state_->file->share_done(); }

const std::string& TextStream::packing() const { return state_->packing; }

void require_utf8(std::string_view text, std::uint64_t first_line) {
  arrow::util::InitializeUTF8();
  if (arrow::util::ValidateUTF8(text)) return;
  std::size_t begin = 0;
  for (std::size_t end = 0; begin < text.size(); begin = end + 1) {
    end = std::min(text.find_first_of("\r\n", begin), text.size());
    if (!arrow::util::ValidateUTF8(text.substr(begin, end - begin))) break;
  }
  fail("line {} is not UTF-8 text; name the file's encoding with --encoding, such as cp1252, cp1251 or utf-16",
       first_line + count_line_ends(text.substr(0, begin)));
}

}  // namespace winze::io
