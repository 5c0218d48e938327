#include "winze/learn/rough_design.h"

#include <algorithm>

#include "winze/kernels/dense.h"

namespace winze {
namespace {

// The largest sizes that the integer dot product takes.
constexpr int most_for_byte = 127;
constexpr int most_for_short = 2047;

}  // namespace

template <class Integer>
RoughDesign::Rounding RoughDesign::round_to(std::span<const double> values, double most, Integer* out) {
  double largest = 0;
  for (const double value : values) largest = std::max(largest, std::abs(value));
  if (largest < 1e-150) return {0, 0, largest * std::sqrt(static_cast<double>(values.size()))};
  const double step = largest / most;
  const double per_step = most / largest;
  constexpr int lift = 2 * most_for_short;  // makes each value positive, so that the cast rounds down
  for (std::size_t i = 0; i < values.size(); ++i) {
    out[i] = static_cast<Integer>(static_cast<int>(values[i] * per_step + (lift + 0.5)) - lift);
  }
  const double error = 0.501 * step * std::sqrt(static_cast<double>(values.size()));
  return {step, std::sqrt(dot(values, values)) + error, error};
}

RoughDesign::RoughDesign(const Design& design, Context& context)
    : design_(design),
      stride_((design.rows() + 31) / 32 * 32),
      bytes_(stride_ * design.dense_size()),
      roundings_(design.dense_size()) {
  context.for_blocks(design.dense_size(), 64, [&](std::size_t begin, std::size_t end) {
    for (std::size_t id = begin; id < end; ++id)
      roundings_[id] = round_to(design.dense(id), most_for_byte, &bytes_[id * stride_]);
  });
}

void RoughDesign::dots(std::span<const double> values, double exact_from, std::span<double> out,
                       Context& context) const {
  std::vector<std::int16_t> rounded(stride_);
  const Rounding other = round_to(values, most_for_short, rounded.data());
  context.for_blocks(design_.size(), 1 + 1'000'000 / stride_, [&](std::size_t begin, std::size_t end) {
    for (std::size_t id = begin; id < end; ++id) {
      if (id < roundings_.size()) {
        const Rounding& own = roundings_[id];
        out[id] = own.step * other.step * static_cast<double>(dot({&bytes_[id * stride_], stride_}, rounded));
        if (std::abs(out[id]) + own.error * other.norm + own.norm * other.error < exact_from) continue;
      }
      out[id] = design_.dot(id, values);
    }
  });
}

}  // namespace winze
