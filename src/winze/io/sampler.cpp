#include "winze/io/sampler.h"

#include <algorithm>
#include <bit>

#include "winze/base/random.h"
#include "winze/base/text.h"
#include "winze/io/spelling.h"

namespace winze::io {
namespace {

// For the cells of a sample of the default size while they are still text.
constexpr std::size_t byte_budget = std::size_t{640} << 20;

// Each batch has a fixed cost for each column, so the remains of many are joined.
void append(Batch& to, const Batch& more) {
  to.places.insert(to.places.end(), more.places.begin(), more.places.end());
  for (std::size_t j = 0; j < to.columns.size(); ++j) {
    const Cells& from = more.columns[j];
    for (std::size_t row = 0; row < from.texts.size(); ++row) to.columns[j].texts.push_back(from.texts[row]);
    to.columns[j].values.insert(to.columns[j].values.end(), from.values.begin(), from.values.end());
  }
}

bool can_join(const Batch& a, const Batch& b) {
  constexpr std::size_t few_rows = 64;
  return a.rows() + b.rows() <= few_rows &&
         std::equal(a.columns.begin(), a.columns.end(), b.columns.begin(),
                    [](const Cells& x, const Cells& y) { return x.declared == y.declared; });
}

}  // namespace

std::size_t default_sample_rows(std::size_t columns) {
  return std::min<std::size_t>(1'000'000, 40'000'000 / std::max<std::size_t>(columns, 1));
}

Sampler::Sampler(const Sampling& sampling, std::size_t columns, Context& context)
    : sampling_(sampling),
      capacity_(sampling.rows.value_or(default_sample_rows(columns))),
      context_(context),
      salt_(Random{sampling.seed, "sample"}.bits()) {}

Sampler::Keys Sampler::keys_of(const Batch& batch) const {
  Keys keys(batch.rows());
  for (std::size_t row = 0; row < keys.size(); ++row) {
    std::uint64_t item = rows_seen_ + row;
    if (sampling_.groups) {
      const Cells& cells = batch.columns[*sampling_.groups];
      item = cells.is_text() ? 0 : std::bit_cast<std::uint64_t>(defined(cells.values[row] + 0.0));
      for (const char letter : cells.is_text() ? unpadded(cells.texts[row]) : "") {
        item = scramble(item + static_cast<unsigned char>(letter));
      }
    }
    keys[row] = scramble(scramble(item) + salt_) >> 1;  // always below the first bar
  }
  return keys;
}

void Sampler::keep_below_bar(std::size_t first_batch) {
  context_.for_each(kept_.size() - first_batch, [&](std::size_t item) {
    Keys& keys = keys_[first_batch + item];
    Rows rows = all_rows(keys.size());
    if (std::erase_if(rows, [&](Row row) { return keys[row] >= bar_; }) == 0) return;
    kept_[first_batch + item] = kept_[first_batch + item].take(rows);
    std::erase_if(keys, [&](std::uint64_t key) { return key >= bar_; });
    keys.shrink_to_fit();
  });
  std::size_t end = first_batch;
  for (std::size_t i = first_batch; i < kept_.size(); ++i) {
    bytes_ += kept_[i].bytes();
    if (end > 0 && can_join(kept_[end - 1], kept_[i])) {
      append(kept_[end - 1], kept_[i]);
      keys_[end - 1].insert(keys_[end - 1].end(), keys_[i].begin(), keys_[i].end());
    } else if (kept_[i].rows() > 0) {
      std::swap(kept_[end], kept_[i]);
      std::swap(keys_[end++], keys_[i]);
    }
  }
  kept_.resize(end);
  keys_.resize(end);
}

void Sampler::shrink() {
  const std::size_t rows = count_rows(kept_);
  if (!sampling_.rows && bytes_ > byte_budget) capacity_ = std::min(capacity_, rows * byte_budget / bytes_);
  if (rows <= capacity_) return;
  Keys all;
  all.reserve(rows);
  for (const Keys& keys : keys_) all.insert(all.end(), keys.begin(), keys.end());
  std::nth_element(all.begin(), all.begin() + static_cast<std::ptrdiff_t>(capacity_), all.end());
  bar_ = all[capacity_];
  bytes_ = 0;
  keep_below_bar(0);
}

void Sampler::add(Block block) {
  const std::size_t first_batch = kept_.size();
  for (Batch& batch : block) {
    keys_.push_back(keys_of(batch));
    rows_seen_ += batch.rows();
    kept_.push_back(std::move(batch));
  }
  keep_below_bar(first_batch);
  const auto is_well_past = [](std::size_t amount, std::size_t bound) { return amount - amount / 4 > bound; };
  if (is_well_past(count_rows(kept_), capacity_) || (!sampling_.rows && is_well_past(bytes_, byte_budget))) shrink();
}

Block Sampler::finish() {
  shrink();
  require(count_rows(kept_) > 0 || rows_seen_ == 0,
          "a group has more rows than the sample of {}; raise --sample-rows, or use smaller groups",
          with_commas(capacity_));
  return std::move(kept_);
}

}  // namespace winze::io
