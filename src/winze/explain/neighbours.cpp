#include "winze/explain/neighbours.h"

#include <algorithm>

#include "winze/base/random.h"
#include "winze/base/sort.h"
#include "winze/base/text.h"
#include "winze/data/calendar.h"

namespace winze {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

// A number of few digits from `low` up to, but short of, `high`: it cuts between them just as `low` does.
double short_cut(double low, double high) {
  if (low == std::floor(low) && high - low >= 1) return low;
  for (int digits = 3; digits < 17; ++digits) {
    const double cut = parse_number(fmt::format("{:.{}g}", low / 2 + high / 2, digits)).value_or(missing);
    if (cut >= low && cut < high) return cut;
  }
  return low;
}

bool same_value(double a, double b) { return (a == b) | (std::isnan(a) & std::isnan(b)); }

}  // namespace

NeighbourMaker::NeighbourMaker(Table background, std::vector<Part> parts, const LimeOptions& options, Context& context)
    : background_(std::move(background)),
      parts_(std::move(parts)),
      options_(options),
      spreads_(parts_.size()),
      donors_(parts_.size()),
      noises_(parts_.size()) {
  const auto count = static_cast<std::size_t>(options.n_samples);
  std::vector<double> normals(options.neighbours == LimeNeighbours::noisy ? (count - 1) / 2 : 0);
  Random normal_stream(options.seed, "lime noise");
  for (double& value : normals) value = normal_stream.normal();

  context.for_blocks(parts_.size(), 8, [&](std::size_t begin, std::size_t end) {
    for (std::size_t part = begin; part < end; ++part) {
      Random random(options.seed, "lime", part);
      donors_[part].resize(count, background_.rows());
      for (Row& donor : std::span(donors_[part]).subspan(1)) {
        donor = std::min(random.below(2 * background_.rows()), background_.rows());
      }
      if (!is_number(part)) continue;
      spreads_[part] = spread_of(background_[parts_[part].columns[0]]);
      if (normals.empty()) continue;
      // Neighbours come in opposite pairs, so that the model's curvature cancels out of the slopes.
      std::vector<double> shuffled = normals;
      random.shuffle(shuffled);
      noises_[part].resize(count);
      for (std::size_t i = 0; i < shuffled.size(); ++i) {
        noises_[part][2 * i + 1] = shuffled[i];
        noises_[part][2 * i + 2] = -shuffled[i];
      }
    }
  });
}

bool NeighbourMaker::is_number(std::size_t part) const {
  const std::vector<std::size_t>& columns = parts_[part].columns;
  const ColumnType type = background_[columns[0]].type();
  return columns.size() == 1 && (type == ColumnType::number || type == ColumnType::date);
}

bool NeighbourMaker::gets_noise(std::size_t part, const Table& rows, std::size_t row) const {
  return !noises_[part].empty() && spreads_[part].deviation > 0 && !std::isnan(rows[parts_[part].columns[0]][row]);
}

NeighbourMaker::Spread NeighbourMaker::spread_of(const Column& column) const {
  const std::vector<double> sorted = sorted_values(column.values());
  Spread spread;
  if (sorted.empty() || sorted.front() == sorted.back()) return spread;
  const auto count = static_cast<double>(sorted.size());
  double mean = 0;
  for (const double value : sorted) mean += value / count;
  for (const double value : sorted) spread.deviation += (value - mean) * (value - mean) / count;
  spread.deviation = std::sqrt(spread.deviation);
  const std::size_t bins = options_.description == LimeDescription::bins ? options_.n_bins : 1;
  for (std::size_t bin = 1; bin < bins; ++bin) {
    auto above = std::upper_bound(sorted.begin(), sorted.end(), sorted[(sorted.size() - 1) * bin / bins]);
    if (above == sorted.end()) above = std::lower_bound(sorted.begin(), sorted.end(), sorted.back());
    const double cut = column.type() == ColumnType::date ? above[-1] : short_cut(above[-1], above[0]);
    if (spread.cuts.empty() || cut > spread.cuts.back()) spread.cuts.push_back(cut);
  }
  return spread;
}

NeighbourMaker::Range NeighbourMaker::range_of(std::size_t part, double value) const {
  const std::vector<double>& cuts = spreads_[part].cuts;
  if (cuts.empty() || std::isnan(value)) return {value, value};
  const auto high = std::lower_bound(cuts.begin(), cuts.end(), value);
  return {high == cuts.begin() ? -infinity : high[-1], high == cuts.end() ? infinity : *high};
}

Neighbours NeighbourMaker::around(const Table& rows, std::size_t row, Context& context) const {
  const auto count = static_cast<std::size_t>(options_.n_samples);
  Matrix described(parts_.size(), count, 1);
  std::vector<Column> columns = background_.columns();
  context.for_blocks(parts_.size(), 8, [&](std::size_t begin, std::size_t end) {
    for (std::size_t part = begin; part < end; ++part) {
      const std::span<double> holds = described.row(part);
      for (const std::size_t column : parts_[part].columns) {
        const double own = rows[column][row];
        const Range range = range_of(part, own);
        const auto fits = [&](double value) {
          return same_value(value, own) | ((value > range.low) & (value <= range.high));
        };
        std::vector<double> values(count);
        if (gets_noise(part, rows, row)) {
          const bool is_slope = options_.description == LimeDescription::columns;
          for (std::size_t i = 0; i < count; ++i) {
            const double deviations = options_.noise * noises_[part][i];
            values[i] = own + deviations * spreads_[part].deviation;
            holds[i] = is_slope ? deviations : fits(values[i]);
          }
        } else {
          std::vector<double> offered(background_.rows() + 1, own);
          background_[column].read(0, std::span(offered).first(background_.rows()));
          std::vector<double> fitting(offered.size());
          std::transform(offered.begin(), offered.end(), fitting.begin(), fits);
          for (std::size_t i = 0; i < count; ++i) {
            values[i] = offered[donors_[part][i]];
            holds[i] *= fitting[donors_[part][i]];
          }
        }
        columns[column] = columns[column].with_values(std::move(values));
      }
    }
  });
  std::vector<double> distances(count);
  for (std::size_t part = 0; part < parts_.size(); ++part) {
    const std::span<const double> holds = described.row(part);
    for (std::size_t i = 0; i < count; ++i) distances[i] += (holds[i] - holds[0]) * (holds[i] - holds[0]);
  }
  return {Table(std::move(columns), count), std::move(described), std::move(distances)};
}

LimeTerm NeighbourMaker::term(const Table& rows, std::size_t row, std::size_t part, double effect) const {
  LimeTerm term{part, "", "", effect, effect};
  if (parts_[part].columns.size() > 1) return term;
  const Column& column = rows[parts_[part].columns[0]];
  const auto text = [&](double value) { return value_text(column.spec(), value); };
  const Range range = range_of(part, column[row]);
  if (options_.description == LimeDescription::columns && gets_noise(part, rows, row)) {
    term.is_slope = true;
    term.weight /= spreads_[part].deviation;
    if (column.type() == ColumnType::date) {
      term.weight *= seconds_per_day;
      term.after = " (in days)";
    }
  } else if (std::isnan(column[row])) {
    term.after = " is missing";
  } else if (range.low == range.high) {
    term.after = " = " + text(column[row]);
  } else if (range.high == infinity) {
    term.after = " > " + text(range.low);
  } else {
    if (range.low != -infinity) term.before = text(range.low) + " < ";
    term.after = " <= " + text(range.high);
  }
  return term;
}

}  // namespace winze
