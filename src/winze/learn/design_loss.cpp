#include <algorithm>
#include <optional>

#include "winze/kernels/dense.h"
#include "winze/learn/rough_design.h"
#include "winze/learn/smooth_loss.h"

namespace winze {
namespace {

using IdSpan = std::span<const std::uint32_t>;

class DesignLoss final : public SmoothLoss {
 public:
  DesignLoss(const Design& design, RowLoss loss, std::span<const double> y, std::size_t scores, Context& context)
      : design_(design), context_(context), scores_(scores, design.rows()), fit_(loss, y, design.shares(), scores) {}

  std::size_t size() const override { return scores_.rows * design_.size(); }
  bool is_quadratic() const override { return fit_.is_quadratic(); }
  bool is_intercept(std::size_t id) const override { return id % design_.size() == 0; }

  double move_to(std::span<const double> coefficients) override {
    design_.multiply(coefficients, scores_, context_);
    return fit_.move_to(scores_, context_).loss;
  }

  std::vector<double> slopes(IdSpan ids) override {
    std::vector<double> result(ids.size());
    context_.for_blocks(ids.size(), 1 + 300'000 / design_.rows(), [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) {
        result[i] = design_.dot(ids[i] % design_.size(), fit_.pulls().row(ids[i] / design_.size()));
      }
    });
    return result;
  }

  std::vector<double> all_slopes(double exact_from) override {
    // Rounding costs about as much as ten exact passes, and its error bound loosens as the rows grow.
    if (exact_from > 0 && design_.rows() <= 8192 && design_.dense_size() > 256 && ++screens_ == 3) {
      rough_.emplace(design_, context_);
    }
    if (!rough_ || exact_from == 0) return design_.dots(fit_.pulls(), context_).values;
    Matrix result(scores_.rows, design_.size());
    for (std::size_t k = 0; k < result.rows; ++k)
      rough_->dots(fit_.pulls().row(k), exact_from, result.row(k), context_);
    return std::move(result.values);
  }

  void renew_curvature() override { bent_ = fit_; }

  Matrix curvature(IdSpan left, IdSpan right) override {
    if (is_quadratic() && !design_.is_weighted()) {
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
        const Matrix block = design_.cross(a.ids, b.ids, (bent_ ? *bent_ : fit_).bends(a.score, b.score), context_);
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

  const Design& design_;
  Context& context_;
  Matrix scores_;
  RowFit fit_;
  std::optional<RowFit> bent_;  // as it was when the curvature was last renewed
  int screens_ = 0;
  std::optional<RoughDesign> rough_;
};

}  // namespace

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
