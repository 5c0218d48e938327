#include "winze/base/take.h"
#include "winze/kernels/dense.h"
#include "winze/learn/smooth_loss.h"

namespace winze {
namespace {

using IdSpan = std::span<const std::uint32_t>;

class QuadraticLoss final : public SmoothLoss {
 public:
  QuadraticLoss(Matrix gram, std::vector<double> correlations, std::size_t intercepts)
      : gram_(std::move(gram)), correlations_(std::move(correlations)), intercepts_(intercepts) {}

  std::size_t size() const override { return correlations_.size(); }
  bool is_quadratic() const override { return true; }
  bool is_intercept(std::size_t id) const override { return id < intercepts_; }

  double move_to(std::span<const double> coefficients) override {
    slopes_ = correlations_;
    for (std::size_t id = 0; id < size(); ++id) {
      if (coefficients[id] != 0) axpy(-coefficients[id], gram_.row(id), slopes_);
    }
    return -(dot(coefficients, slopes_) + dot(coefficients, correlations_)) / 2;
  }

  std::vector<double> slopes(IdSpan ids) override {
    std::vector<double> result(ids.size());
    for (std::size_t i = 0; i < ids.size(); ++i) result[i] = slopes_[ids[i]];
    return result;
  }

  std::vector<double> all_slopes(double /*exact_from*/) override { return slopes_; }

  Matrix curvature(IdSpan left, IdSpan right) override { return submatrix(gram_, left, right); }

 private:
  Matrix gram_;
  std::vector<double> correlations_;
  std::size_t intercepts_;
  std::vector<double> slopes_;
};

}  // namespace

std::unique_ptr<SmoothLoss> quadratic_loss(Matrix gram, std::vector<double> correlations, std::size_t intercepts) {
  return std::make_unique<QuadraticLoss>(std::move(gram), std::move(correlations), intercepts);
}

}  // namespace winze
