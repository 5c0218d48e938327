#pragma once

#include "winze/io/batch.h"

namespace winze::io {

struct Sampling {
  std::optional<std::size_t> rows;  // at most; by default what `default_sample_rows` and the memory allow
  std::uint64_t seed = 0;
  std::optional<std::size_t> groups;  // the file's column whose equal values stay together
};

// A million rows, or 40 million cells if that is fewer.
std::size_t default_sample_rows(std::size_t columns);

// A uniform sample of a stream, in the stream's order. Each row, or group, draws a key, and the lowest keys stay; so
// the sample does not depend on how the stream is cut into batches.
class Sampler {
 public:
  Sampler(const Sampling& sampling, std::size_t columns, Context& context);

  void add(Block block);
  Block finish();

 private:
  using Keys = std::vector<std::uint64_t>;

  Keys keys_of(const Batch& batch) const;
  void keep_below_bar(std::size_t first_batch);
  void shrink();

  Sampling sampling_;
  std::size_t capacity_;
  Context& context_;
  std::uint64_t salt_;
  std::uint64_t bar_ = std::numeric_limits<std::uint64_t>::max();
  std::uint64_t rows_seen_ = 0;
  std::size_t bytes_ = 0;
  Block kept_;
  std::vector<Keys> keys_;  // of each batch
};

}  // namespace winze::io
