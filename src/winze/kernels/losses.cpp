#include "winze/kernels/losses.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "winze/kernels/losses.cpp"
#include <hwy/foreach_target.h>

#include "winze/kernels/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace winze::HWY_NAMESPACE {

// The largest score of each row, and the sum of the exponentials of the scores less that.
template <class D, class Keep>
HWY_INLINE hn::Vec<D> sum_exponentials(D d, const ScoreBlock& block, std::size_t i, hn::Vec<D>& top, const Keep& keep) {
  const double* first = block.first + i;
  top = hn::LoadU(d, first);
  for (std::size_t k = 1; k < block.scores; ++k) top = hn::Max(top, hn::LoadU(d, first + k * block.stride));
  auto sum = hn::Zero(d);
  for (std::size_t k = 0; k < block.scores; ++k) {
    const auto score = hn::LoadU(d, first + k * block.stride);
    const auto term = exponential(d, hn::Sub(score, top));
    keep(k, score, term);
    sum = hn::Add(sum, term);
  }
  return sum;
}

void fill_probabilities(const ScoreBlock block, double* out) {
  for_lanes(block.rows, [&](auto d, std::size_t i) HWY_ATTR {
    const auto one = hn::Set(d, 1.0);
    if (block.scores == 1) {
      hn::StoreU(hn::Div(one, hn::Add(one, exponential(d, hn::Neg(hn::LoadU(d, block.first + i))))), d, out + i);
      return;
    }
    auto top = one;
    const auto store = [&](std::size_t k, auto, auto term)
                           HWY_ATTR { hn::StoreU(term, d, out + k * block.stride + i); };
    const auto share = hn::Div(one, sum_exponentials(d, block, i, top, store));
    for (std::size_t k = 0; k < block.scores; ++k)
      store(k, one, hn::Mul(hn::LoadU(d, out + k * block.stride + i), share));
  });
}

void fill_log_losses(const ScoreBlock block, const double* y, double* out) {
  for_lanes(block.rows, [&](auto d, std::size_t i) HWY_ATTR {
    const auto label = hn::LoadU(d, y + i);
    auto top = hn::Zero(d);
    auto own = hn::Zero(d);
    auto sum = hn::Set(d, 1.0);
    if (block.scores == 1) {
      const auto score = hn::LoadU(d, block.first + i);
      top = hn::Max(score, top);
      own = hn::Mul(score, label);
      sum = hn::Add(sum, exponential(d, hn::Neg(hn::Abs(score))));
    } else {
      sum = sum_exponentials(d, block, i, top, [&](std::size_t k, auto score, auto) HWY_ATTR {
        own = hn::IfThenElse(hn::Eq(label, hn::Set(d, static_cast<double>(k))), score, own);
      });
    }
    hn::StoreU(hn::Add(hn::Sub(top, own), logarithm(d, sum)), d, out + i);
  });
}

void fill_derivatives(Slope slope, const double* predictions, const double* y, double label, const double* weights,
                      std::size_t rows, double* gradients, double* hessians) {
  for_lanes(rows, [&](auto d, std::size_t i) HWY_ATTR {
    const auto one = hn::Set(d, 1.0);
    const auto prediction = hn::LoadU(d, predictions + i);
    const auto truth = hn::LoadU(d, y + i);
    auto gradient = hn::Sub(prediction, truth);
    auto hessian = one;
    if (slope == Slope::probability) {
      gradient = hn::Sub(prediction, hn::IfThenElseZero(hn::Eq(truth, hn::Set(d, label)), one));
      hessian = hn::Mul(prediction, hn::Sub(one, prediction));
    } else if (slope == Slope::sign) {
      gradient = hn::IfThenZeroElse(hn::Eq(prediction, truth), hn::CopySign(one, gradient));
    }
    const auto weight = weights == nullptr ? one : hn::LoadU(d, weights + i);
    hn::StoreU(hn::Mul(gradient, weight), d, gradients + i);
    hn::StoreU(hn::Mul(hessian, weight), d, hessians + i);
  });
}

}  // namespace winze::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace winze {

HWY_EXPORT(fill_probabilities);
HWY_EXPORT(fill_log_losses);
HWY_EXPORT(fill_derivatives);

void to_probabilities(const ScoreBlock& block, double* out) { HWY_DYNAMIC_DISPATCH(fill_probabilities)(block, out); }

void log_losses(const ScoreBlock& block, const double* y, double* out) {
  HWY_DYNAMIC_DISPATCH(fill_log_losses)(block, y, out);
}

void derivatives(Slope slope, const double* predictions, const double* y, double label, const double* weights,
                 std::size_t rows, double* gradients, double* hessians) {
  HWY_DYNAMIC_DISPATCH(fill_derivatives)(slope, predictions, y, label, weights, rows, gradients, hessians);
}

}  // namespace winze
#endif
