#include "winze/learn/smooth_loss.h"

#include <algorithm>
#include <numeric>

#include "winze/kernels/dense.h"
#include "winze/kernels/losses.h"
#include "winze/learn/rough_design.h"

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

  Matrix curvature(IdSpan left, IdSpan right) override {
    Matrix result(left.size(), right.size());
    for (std::size_t i = 0; i < left.size(); ++i) {
      for (std::size_t j = 0; j < right.size(); ++j) result(i, j) = gram_(left[i], right[j]);
    }
    return result;
  }

 private:
  Matrix gram_;
  std::vector<double> correlations_;
  std::size_t intercepts_;
  std::vector<double> slopes_;
};

class DesignLoss final : public SmoothLoss {
 public:
  DesignLoss(const Design& design, RowLoss loss, std::span<const double> y, std::size_t scores, Context& context)
      : design_(design),
        loss_(loss),
        y_(y),
        context_(context),
        fitted_(scores, design.rows()),
        pulls_(scores, design.rows()) {}

  std::size_t size() const override { return fitted_.rows * design_.size(); }
  bool is_quadratic() const override { return loss_ == RowLoss::squared; }
  bool is_intercept(std::size_t id) const override { return id % design_.size() == 0; }

  double move_to(std::span<const double> coefficients) override {
    constexpr std::size_t block = 4096;
    design_.multiply(coefficients, fitted_, context_);
    std::vector<double> losses(design_.rows() / block + 1);
    context_.for_blocks(design_.rows(), block, [&](std::size_t begin, std::size_t end) {
      losses[begin / block] = settle(begin, end - begin);
    });
    return std::accumulate(losses.begin(), losses.end(), 0.0);
  }

  std::vector<double> slopes(IdSpan ids) override {
    std::vector<double> result(ids.size());
    context_.for_blocks(ids.size(), 1 + 300'000 / design_.rows(), [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) {
        result[i] = design_.dot(ids[i] % design_.size(), pulls_.row(ids[i] / design_.size()));
      }
    });
    return result;
  }

  std::vector<double> all_slopes(double exact_from) override {
    // Rounding costs about as much as ten exact passes, and its error bound loosens as the rows grow.
    if (exact_from > 0 && design_.rows() <= 8192 && design_.dense_size() > 256 && ++screens_ == 3) {
      rough_.emplace(design_, context_);
    }
    Matrix result(pulls_.rows, design_.size());
    if (rough_ && exact_from > 0) {
      for (std::size_t k = 0; k < result.rows; ++k) rough_->dots(pulls_.row(k), exact_from, result.row(k), context_);
      return std::move(result.values);
    }
    if (result.rows == 1) return slopes(all_rows(size()));
    std::vector<const double*> pulls;
    std::vector<const double*> columns;
    for (std::size_t k = 0; k < result.rows; ++k) pulls.push_back(pulls_.row(k).data());
    for (std::size_t id = 0; id < design_.dense_size(); ++id) columns.push_back(design_.dense(id).data());
    const Matrix dense = cross_product(pulls, columns, design_.rows(), context_);
    for (std::size_t k = 0; k < result.rows; ++k) {
      for (std::size_t id = 0; id < design_.size(); ++id) {
        result(k, id) = id < columns.size() ? dense(k, id) : design_.dot(id, pulls_.row(k));
      }
    }
    return std::move(result.values);
  }

  void renew_curvature() override { bend_at_ = fitted_; }

  Matrix curvature(IdSpan left, IdSpan right) override {
    if (loss_ == RowLoss::squared && !design_.is_weighted()) {
      Matrix result = design_.cross(left, right, {}, context_);
      rescale(0, 1 / design_.total_weight(), result.values);
      return result;
    }
    const bool same = left.data() == right.data() && left.size() == right.size();
    Matrix result(left.size(), right.size());
    const std::vector<ScoreRun> right_runs = by_score(right);
    for (const ScoreRun& a : by_score(left)) {
      for (const ScoreRun& b : right_runs) {
        if (same && b.score > a.score) break;
        const Matrix block = design_.cross(a.ids, b.ids, bends(a.score, b.score), context_);
        for (std::size_t i = 0; i < block.rows; ++i) {
          for (std::size_t j = 0; j < block.columns; ++j) {
            result(a.first + i, b.first + j) = block(i, j);
            if (same) result(b.first + j, a.first + i) = block(i, j);
          }
        }
      }
    }
    return result;
  }

 private:
  struct ScoreRun {
    std::size_t score = 0;
    std::size_t first = 0;
    Ids ids;
  };

  std::vector<ScoreRun> by_score(IdSpan ids) const {
    std::vector<ScoreRun> runs;
    for (std::size_t i = 0; i < ids.size(); ++i) {
      const std::size_t score = ids[i] / design_.size();
      if (runs.empty() || runs.back().score != score) runs.push_back({score, i});
      runs.back().ids.push_back(ids[i] % design_.size());
    }
    return runs;
  }

  // Each row's weighted second derivative by scores k and m; never quite flat, so that every step is finite.
  std::vector<double> bends(std::size_t k, std::size_t m) const {
    std::vector<double> result(design_.shares().begin(), design_.shares().end());
    const double own = k == m ? 1 : 0;
    for (std::size_t row = 0; row < result.size() && loss_ != RowLoss::squared; ++row) {
      const double at = bend_at_(k, row);
      result[row] *= 1e-12 * own + (loss_ == RowLoss::squared_hinge ? 2 * at : at * (own - bend_at_(m, row)));
    }
    return result;
  }

  // Returns the loss of some rows and sets their pulls. Their scores give way to what the curvature needs:
  // probabilities, or whether each is inside the margin.
  double settle(std::size_t begin, std::size_t count) {
    const std::span<const double> shares = design_.shares().subspan(begin, count);
    const std::span<const double> y = y_.subspan(begin, count);
    const std::span<double> scores = fitted_.row(0).subspan(begin, count);
    const std::span<double> pulls = pulls_.row(0).subspan(begin, count);
    if (loss_ == RowLoss::squared) {
      axpy(-1.0, y, scores);
      multiply(scores, shares, pulls);
      rescale(0, -1, pulls);
      return -dot(pulls, scores) / 2;
    }
    if (loss_ == RowLoss::squared_hinge) {
      double loss = 0;
      for (std::size_t i = 0; i < count; ++i) {
        const double sign = 2 * y[i] - 1;
        const double gap = 1 - sign * scores[i];
        scores[i] = static_cast<double>(static_cast<int>(gap > 0));
        pulls[i] = 2 * shares[i] * sign * gap * scores[i];
        loss += shares[i] * gap * gap * scores[i];
      }
      return loss;
    }
    const ScoreBlock block{scores.data(), count, fitted_.rows, fitted_.columns};
    log_losses(block, y.data(), pulls.data());
    const double loss = dot(pulls, shares);
    to_probabilities(block, scores.data());
    std::vector<double> unused(count);
    for (std::size_t k = 0; k < fitted_.rows; ++k) {
      derivatives(Slope::probability, &fitted_(k, begin), y.data(), fitted_.rows == 1 ? 1 : static_cast<double>(k),
                  shares.data(), count, &pulls_(k, begin), unused.data());
      rescale(0, -1, pulls_.row(k).subspan(begin, count));
    }
    return loss;
  }

  const Design& design_;
  RowLoss loss_;
  std::span<const double> y_;
  Context& context_;
  Matrix fitted_;  // a row for each score
  Matrix pulls_;   // minus the derivative of the loss by each score
  Matrix bend_at_;
  int screens_ = 0;
  std::optional<RoughDesign> rough_;
};

}  // namespace

std::unique_ptr<SmoothLoss> quadratic_loss(Matrix gram, std::vector<double> correlations, std::size_t intercepts) {
  return std::make_unique<QuadraticLoss>(std::move(gram), std::move(correlations), intercepts);
}

std::unique_ptr<SmoothLoss> design_loss(const Design& design, RowLoss loss, std::span<const double> y,
                                        std::size_t scores, Context& context) {
  return std::make_unique<DesignLoss>(design, loss, y, scores, context);
}

std::unique_ptr<SmoothLoss> gram_loss(const Design& design, std::span<const double> y, Context& context) {
  DesignLoss by_rows(design, RowLoss::squared, y, 1, context);
  by_rows.move_to(std::vector<double>(design.size()));
  const Ids ids = all_rows(design.size());
  return quadratic_loss(by_rows.curvature(ids, ids), by_rows.slopes(ids), 1);
}

}  // namespace winze
