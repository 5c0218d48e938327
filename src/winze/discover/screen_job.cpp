#include "winze/discover/screen_job.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <cstring>
#include <tuple>

#include "winze/discover/discover.h"

namespace winze {
namespace {

template <class Item>
void put(std::string& bytes, const std::vector<Item>& items) {
  const std::uint64_t count = items.size();
  bytes.append(reinterpret_cast<const char*>(&count), sizeof count);
  bytes.append(reinterpret_cast<const char*>(items.data()), items.size() * sizeof(Item));
}

template <class Item>
std::vector<Item> take(std::string_view& bytes) {
  std::uint64_t count = 0;
  require(bytes.size() >= sizeof count, "a message of the pair screen is cut short");
  std::memcpy(&count, bytes.data(), sizeof count);
  bytes.remove_prefix(sizeof count);
  require(count <= bytes.size() / sizeof(Item), "a message of the pair screen is cut short");
  std::vector<Item> items(count);
  std::copy_n(bytes.data(), count * sizeof(Item), reinterpret_cast<char*>(items.data()));
  bytes.remove_prefix(count * sizeof(Item));
  return items;
}

// The only clock that machines share.
double wall_clock() {
  return std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
}

// One block's columns, row by row. Lanes past the last column repeat it.
class Tile {
 public:
  Tile(const ScreenJob& job, std::size_t block)
      : job_(job),
        first_(block * tile_width),
        views_(job.values.size() / job.columns / job.rows),
        values_(views_ * job.rows * tile_width + tile_width),
        single_(views_) {
    void* start = values_.data();
    std::size_t room = values_.size() * sizeof(float);
    auto* out = static_cast<float*>(std::align(tile_width * sizeof(float), sizeof(float), start, room));
    for (std::size_t view = 0; view < views_; ++view, out += job.rows * tile_width) {
      tile_.push_back(out);
      std::array<const float*, tile_width> lanes{};
      for (std::size_t lane = 0; lane < tile_width; ++lane)
        lanes[lane] = column(view, std::min(first_ + lane, end() - 1));
      for (std::size_t row = 0; row < job.rows; ++row) {
        for (std::size_t lane = 0; lane < tile_width; ++lane) out[row * tile_width + lane] = lanes[lane][row];
      }
    }
  }

  std::size_t first() const { return first_; }
  std::size_t end() const { return std::min<std::size_t>(first_ + tile_width, job_.columns); }

  std::array<float, tile_width> score(std::span<const PairStep> form, std::size_t single, std::size_t gradient) {
    for (std::size_t view = 0; view < views_; ++view) single_[view] = column(view, single);
    std::array<float, tile_width> scores{};
    score_tile(form, {single_, tile_, {&job_.gradients[gradient * job_.rows], job_.rows}}, scores, scratch_);
    return scores;
  }

 private:
  const float* column(std::size_t view, std::size_t index) const {
    return &job_.values[(view * job_.columns + index) * job_.rows];
  }

  const ScreenJob& job_;
  std::size_t first_;
  std::size_t views_;
  std::vector<float> values_;
  std::vector<const float*> single_;
  std::vector<const float*> tile_;
  std::vector<float> scratch_;
};

// The best `count` of the hits offered.
class BestHits {
 public:
  explicit BestHits(std::size_t count) : count_(count) {}

  void offer(const ScreenHit& hit) {
    if (hit.gain <= floor_) return;
    hits_.push_back(hit);
    if (hits_.size() >= 4 * count_) floor_ = sorted().back().gain;
  }

  const std::vector<ScreenHit>& sorted() {
    std::sort(hits_.begin(), hits_.end());
    hits_.resize(count_);
    return hits_;
  }

 private:
  std::size_t count_;
  float floor_ = 0;
  std::vector<ScreenHit> hits_;
};

}  // namespace

bool ScreenHit::operator<(const ScreenHit& other) const {
  return std::tie(other.gain, first, second, form) < std::tie(gain, other.first, other.second, other.form);
}

std::size_t ScreenJob::pairs() const {
  return std::size_t{anchors} * (columns - anchors) + std::size_t{anchors} * (anchors - 1) / 2;
}

std::vector<float> ScreenJob::column_scores() const {
  const std::array alone{PairStep{Op::column, true}};
  std::vector<float> scores(gradient_count() * columns);
  for (std::size_t block = 0; block < blocks(); ++block) {
    Tile tile(*this, block);
    for (std::size_t gradient = 0; gradient < gradient_count(); ++gradient) {
      std::copy_n(tile.score(alone, 0, gradient).begin(), tile.end() - tile.first(),
                  &scores[gradient * columns + tile.first()]);
    }
  }
  return scores;
}

std::vector<ScreenHit> ScreenJob::run_block(std::size_t block, const std::vector<float>& column_scores,
                                            Context& context) const {
  Tile tile(*this, block);
  std::vector<BestHits> best(gradient_count(), BestHits(kept));
  const auto firsts = static_cast<std::uint32_t>(std::min<std::size_t>(anchors, tile.end() - 1));
  for (std::uint32_t form = 0, start = 0; form < form_ends.size(); start = form_ends[form++]) {
    const auto formula = std::span(steps).subspan(start, form_ends[form] - start);
    for (std::uint32_t first = 0; first < firsts; ++first) {
      context.check();
      for (std::size_t gradient = 0; gradient < best.size(); ++gradient) {
        const float* alone = &column_scores[gradient * columns];
        const auto scores = tile.score(formula, first, gradient);
        for (auto second = std::max<std::uint32_t>(first + 1, tile.first()); second < tile.end(); ++second) {
          best[gradient].offer(
              {scores[second - tile.first()] - std::max(alone[first], alone[second]), first, second, form});
        }
      }
    }
  }
  std::vector<ScreenHit> hits;
  for (BestHits& of_gradient : best) {
    const std::vector<ScreenHit>& sorted = of_gradient.sorted();
    hits.insert(hits.end(), sorted.begin(), sorted.end());
  }
  return hits;
}

std::string ScreenJob::to_bytes(double seconds) const {
  std::string bytes;
  put(bytes, std::vector{wall_clock() + seconds});
  put(bytes, std::vector{rows, columns, anchors, kept});
  put(bytes, steps);
  put(bytes, form_ends);
  put(bytes, values);
  put(bytes, gradients);
  return bytes;
}

ScreenJob ScreenJob::from_bytes(std::string_view bytes) {
  take<double>(bytes);
  const auto sizes = take<std::uint32_t>(bytes);
  return {sizes.at(0),           sizes.at(1),
          sizes.at(2),           sizes.at(3),
          take<PairStep>(bytes), take<std::uint32_t>(bytes),
          take<float>(bytes),    take<std::int32_t>(bytes)};
}

std::vector<ScreenHit> hits_from_bytes(std::string_view bytes) { return take<ScreenHit>(bytes); }

std::vector<std::string> run_screen_blocks(std::string_view job, std::span<const std::size_t> blocks,
                                           Context& context) {
  const ScreenJob parsed = ScreenJob::from_bytes(job);
  const double stop = take<double>(job).at(0);
  const std::vector<float> column_scores = parsed.column_scores();
  std::vector<std::string> results(blocks.size());
  context.for_each(blocks.size(), [&](std::size_t i) {
    require(blocks[i] < parsed.blocks(), "the pair screen has no block {}", blocks[i]);
    const bool is_late = blocks[i] > 0 && wall_clock() >= stop;
    put(results[i], is_late ? std::vector<ScreenHit>{} : parsed.run_block(blocks[i], column_scores, context));
  });
  return results;
}

}  // namespace winze
