// The pair screen on each vector target and on one and two threads, beside materialising and sorting each candidate.
#include <benchmark/benchmark.h>
#include <hwy/targets.h>

#include <algorithm>

#include "winze/base/random.h"
#include "winze/discover/screen_job.h"

namespace winze {
namespace {

constexpr std::uint32_t rows = 2'048;

// The ratio of every pair of columns, against one gradient.
ScreenJob ratio_job(std::uint32_t columns) {
  ScreenJob job{rows, columns, columns, 64, {{Op::column, false}, {Op::column, true}, {Op::divide}}, {3}};
  Random random{0, "screen benchmark"};
  for (std::size_t i = 0; i < std::size_t{rows} * columns; ++i)
    job.values.push_back(static_cast<float>(std::exp(random.normal())));
  for (std::size_t row = 0; row < rows; ++row)
    job.gradients.push_back(pack_gradient(random.below(2) == 0 ? -100 : 100, 8));
  return job;
}

void report_pace(benchmark::State& state, std::size_t candidates) {
  state.counters["per_value"] = {static_cast<double>(candidates * rows),
                                 benchmark::Counter::kIsIterationInvariantRate | benchmark::Counter::kInvert};
}

void screen(benchmark::State& state, std::int64_t target, int threads) {
  const ScreenJob job = ratio_job(768);
  hwy::SetSupportedTargetsForTest(target);
  Context context(threads);
  while (state.KeepRunning()) {
    const std::vector<float> alone = job.column_scores();
    context.for_each(job.blocks(), [&](std::size_t i) {
      benchmark::DoNotOptimize(job.run_block(job.blocks() - 1 - i, alone, context));
    });
  }
  hwy::SetSupportedTargetsForTest(0);
  report_pace(state, job.pairs());
}

void materialise_and_sort(benchmark::State& state) {
  const ScreenJob job = ratio_job(32);
  std::vector<std::pair<float, std::int32_t>> sorted(rows);
  while (state.KeepRunning()) {
    for (std::size_t b = 0; b < job.columns; ++b) {
      for (std::size_t a = 0; a < b; ++a) {
        for (std::size_t row = 0; row < rows; ++row) {
          sorted[row] = {job.values[a * rows + row] / job.values[b * rows + row],
                         job.gradients[row] >> screen_hessian_bits};
        }
        std::sort(sorted.begin(), sorted.end(), [](const auto& x, const auto& y) { return x.first < y.first; });
        double sum = 0;
        double best = 0;
        for (std::size_t left = 1; left < rows; ++left) {
          sum += sorted[left - 1].second;
          best = std::max(best, sum * sum / static_cast<double>(left * (rows - left)));
        }
        benchmark::DoNotOptimize(best);
      }
    }
  }
  report_pace(state, job.pairs());
}

const bool registered = [] {
  benchmark::RegisterBenchmark("materialise_and_sort", materialise_and_sort)->UseRealTime();
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    for (const int threads : {1, 2}) {
      const std::string name = fmt::format("screen/{}/threads:{}", hwy::TargetName(target), threads);
      benchmark::RegisterBenchmark(name.c_str(), screen, target, threads)->UseRealTime();
    }
  }
  return true;
}();

}  // namespace
}  // namespace winze
