#include "winze/format/sql_query.h"

#include <algorithm>

#include "winze/base/text.h"
#include "winze/format/pattern.h"

namespace winze::sql {
namespace {

constexpr std::size_t most_stages = 300;
constexpr std::size_t stages_planned_together = 10;
constexpr std::size_t joins_per_stage = 16;
constexpr std::size_t columns_per_wave = 400;
constexpr std::size_t terms_per_run = 100;
constexpr std::size_t columns_per_run = 200;
constexpr std::size_t bytes_worth_compiling = 20'000;

}  // namespace

// Gives each named step a stage, and writes the stages. Stage 0 is the table, and the last is the final SELECT.
class Query::Writer {
 public:
  Writer(const Query& query, const std::vector<Output>& outputs)
      : query_(query), steps_(query.steps_), outputs_(outputs), places_(steps_.size()) {
    count_uses();
    assign_stages();
    mark_last_uses();
  }

  std::string text() {
    for (Value value = 0; value < steps_.size(); ++value) {
      if (steps_[value].kind != Kind::join || !places_[value].is_named) continue;
      out_ += fmt::format("{}{}table{} AS (SELECT * FROM (VALUES\n  {}\n) AS v{})", out_.empty() ? "WITH " : ",\n",
                          query_.prefix_, places_[value].number, steps_[value].rows, value_columns(steps_[value]));
    }
    has_joins_ = !out_.empty();
    for (std::size_t stage = 1; stage < last_stage_; ++stage) write_stage(stage);
    out_ += out_.empty() ? "SELECT" : "\nSELECT";
    require_room(outputs_.size());
    for (const Output& output : outputs_) {
      out_ += &output == &outputs_.front() ? "\n  " : ",\n  ";
      write_use(output.value, last_stage_);
      out_ += " AS " + identifier(output.name);
    }
    out_ += fmt::format("\nFROM {} AS t{}\n", source_of(last_stage_), has_joins_ ? "\nORDER BY t.place" : "");
    const bool is_long = query_.dialect_ == Dialect::postgresql && code_bytes_ > bytes_worth_compiling;
    return (is_long ? "-- Run SET jit = off first: PostgreSQL may take minutes to compile a query of this size.\n"
                    : "") +
           out_;
  }

 private:
  struct Place {
    std::size_t uses = 0;
    bool is_named = false;
    std::size_t stage = 0;  // where it is made or, if it is written in place, the last stage that it reads
    std::size_t last_use = 0;
    std::size_t number = 0;
  };

  void count_uses() {
    for (const Output& output : outputs_) ++places_[output.value].uses;
    for (Value value = steps_.size(); value-- > 0;) {
      Place& place = places_[value];
      if (place.uses == 0) continue;
      const Step& step = steps_[value];
      code_bytes_ += step.code.size();
      place.is_named = step.kind != Kind::literal && (step.is_named || place.uses > 1);
      for (const Value operand : step.operands) ++places_[operand].uses;
    }
  }

  // Each step goes as early as it can within its wave. A new wave starts after all the stages so far, which bounds the
  // columns of a stage.
  void assign_stages() {
    std::map<std::size_t, std::size_t> joins_in;
    std::map<std::string, std::string> column_called;
    std::size_t wave_start = 1;
    std::size_t in_wave = 0;
    for (Value value = 0; value < steps_.size(); ++value) {
      Place& place = places_[value];
      const Step& step = steps_[value];
      for (const Value operand : step.operands) place.stage = std::max(place.stage, places_[operand].stage);
      if (!place.is_named) continue;
      named_.push_back(value);
      place.number = named_.size();
      if (step.kind == Kind::column) {
        const auto [other, is_new] = column_called.emplace(compared_name(step.code, query_.dialect_), step.code);
        require(is_new, R"({} cannot tell the columns "{}" and "{}" apart)", query_.engine().name, other->second,
                step.code);
        continue;
      }
      if (++in_wave > columns_per_wave) {
        wave_start = last_stage_;
        in_wave = 1;
      }
      place.stage = std::max(place.stage + 1, wave_start);
      while (step.kind == Kind::join && ++joins_in[place.stage] > joins_per_stage) ++place.stage;
      last_stage_ = std::max(last_stage_, place.stage + 1);
      require(last_stage_ <= most_stages, "the query would need more than {} stages; export to C instead", most_stages);
    }
  }

  void mark_last_uses() {
    for (const Output& output : outputs_) places_[output.value].last_use = last_stage_;
    for (Value value = steps_.size(); value-- > 0;) {
      const Place& place = places_[value];
      for (const Value operand : steps_[value].operands) {
        places_[operand].last_use = std::max(places_[operand].last_use, place.is_named ? place.stage : place.last_use);
      }
    }
  }

  void require_room(std::size_t columns) const {
    require(columns <= query_.engine().most_columns,
            "the query would need {} at once, and {} allows {}; keep fewer columns, or export to C",
            counted(columns, "column"), query_.engine().name, with_commas(query_.engine().most_columns));
  }

  // The other engines call a VALUES list's columns so already, and SQLite cannot rename them here.
  std::string value_columns(const Step& join) const {
    if (query_.dialect_ != Dialect::duckdb) return "";
    std::vector<std::string> names;
    for (std::size_t j = 1; j <= join.keys || join.code.find(fmt::format("@.column{}", j)) != std::string::npos; ++j) {
      names.push_back(fmt::format("column{}", j));
    }
    return "(" + winze::join(names, ", ") + ")";
  }

  std::string source_of(std::size_t stage) const {
    return stage == 1 ? query_.table_ : fmt::format("{}{}", query_.prefix_, stage - 1);
  }

  void write_use(Value value, std::size_t stage) {
    const Step& step = steps_[value];
    if (step.kind == Kind::literal) {
      out_ += step.code;
    } else if (step.kind == Kind::column && stage == 1) {
      out_ += "t." + identifier(step.code);  // without `t.`, SQLite would read an unknown name as a string
    } else if (places_[value].is_named) {
      out_ += fmt::format("t.v{}", places_[value].number);
    } else {
      write_step(value, stage);
    }
  }

  void write_step(Value value, std::size_t stage) {
    const auto write_code = [&](std::string_view code) {
      for (const char byte : code) {
        if (byte == '@') {
          out_ += fmt::format("j{}", places_[value].number);
        } else {
          out_ += byte;
        }
      }
    };
    scan_pattern(steps_[value].code, write_code, [&](std::size_t i) { write_use(steps_[value].operands[i], stage); });
  }

  void write_join(Value value, std::size_t stage) {
    const std::size_t number = places_[value].number;
    out_ += fmt::format("\n  LEFT JOIN {0}table{1} AS j{1} ON ", query_.prefix_, number);
    for (std::size_t k = 0; k < steps_[value].keys; ++k) {
      out_ += fmt::format("{}j{}.column{} = ", k == 0 ? "" : " AND ", number, k + 1);
      write_use(steps_[value].operands[k], stage);
    }
  }

  void write_stage(std::size_t stage) {
    // PostgreSQL copies all the stages below each one that it plans, down to the nearest that is materialized.
    const bool is_stored = query_.dialect_ == Dialect::postgresql && stage % stages_planned_together == 0;
    out_ += fmt::format("{}{}{} AS {}(SELECT", out_.empty() ? "WITH " : ",\n", query_.prefix_, stage,
                        is_stored ? "MATERIALIZED " : "");
    std::size_t columns = 0;
    // A join may reorder the rows, so their places are noted first.
    if (has_joins_) out_ += stage == 1 ? " row_number() OVER () AS place" : " t.place";
    if (has_joins_) ++columns;
    Values joins;
    for (const Value value : named_) {
      const Place& place = places_[value];
      if (place.stage > stage || place.last_use <= stage) continue;
      const bool is_carried = place.stage < stage && stage > 1;
      out_ += columns++ == 0 ? "" : ",";
      out_ += is_carried ? " " : "\n  ";
      place.stage == stage ? write_step(value, stage) : write_use(value, stage);
      if (!is_carried) out_ += fmt::format(" AS v{}", place.number);
      if (place.stage == stage && steps_[value].kind == Kind::join) joins.push_back(value);
    }
    require_room(columns);
    out_ += fmt::format("{}\n  FROM {} AS t", columns == 0 ? " 1" : "", source_of(stage));
    for (const Value value : joins) write_join(value, stage);
    out_ += fmt::format("{})", query_.engine().fence);
  }

  const Query& query_;
  const std::vector<Step>& steps_;
  const std::vector<Output>& outputs_;
  std::vector<Place> places_;
  Values named_;
  std::size_t last_stage_ = 1;
  std::size_t code_bytes_ = 0;
  bool has_joins_ = false;
  std::string out_;
};

Query::Query(const SqlOptions& options) : dialect_(options.dialect), table_(identifier(options.table)) {
  if (options.schema) table_ = identifier(*options.schema) + "." + table_;
  if (compared_name(options.table, dialect_).starts_with(prefix_)) prefix_ = "stage_";
}

Value Query::literal(std::string code) {
  steps_.push_back({Kind::literal, std::move(code)});
  return steps_.size() - 1;
}

Value Query::column(const std::string& name) {
  const auto [entry, is_new] = columns_.emplace(name, steps_.size());
  if (is_new) steps_.push_back({Kind::column, name, {}, true});
  return entry->second;
}

Value Query::step(std::string pattern, Values operands) {
  std::vector<std::size_t> uses(operands.size());
  scan_pattern(
      pattern, [](std::string_view) {}, [&](std::size_t i) { ++uses.at(i); });
  std::size_t nesting = 0;
  for (std::size_t i = 0; i < operands.size(); ++i) {
    if (uses[i] != 1 || steps_[operands[i]].nesting >= engine().deepest_nesting) named(operands[i]);
    nesting = std::max(nesting, steps_[operands[i]].nesting);
  }
  steps_.push_back({Kind::step, std::move(pattern), std::move(operands), false, nesting + 1});
  return steps_.size() - 1;
}

Value Query::join(std::string pattern, Values operands, std::size_t keys, std::string rows) {
  for (const Value operand : operands) named(operand);
  steps_.push_back({Kind::join, std::move(pattern), std::move(operands), false, 0, keys, std::move(rows)});
  return named(steps_.size() - 1);
}

Value Query::named(Value value) {
  Step& step = steps_[value];
  if (step.kind == Kind::literal || step.is_named) return value;
  step.is_named = true;
  step.nesting = 0;
  ++named_count_;
  return value;
}

std::string Query::text(const std::vector<Output>& outputs) const {
  require(!outputs.empty(), "the query would have no column: there is no feature, and no column is kept");
  return Writer(*this, outputs).text();
}

void Sum::add(Value term) {
  terms_.push_back(term);
  if (terms_.size() > terms_per_run || query_->named_count() > named_before_ + columns_per_run) query_->named(total());
}

Value Sum::total() {
  if (terms_.size() > 1) terms_ = {query_->step("(" + operand_list(terms_.size(), "\n    + ") + ")", terms_)};
  named_before_ = query_->named_count();
  return terms_.front();
}

std::string operand_list(std::size_t count, std::string_view separator) {
  std::string list;
  for (std::size_t i = 0; i < count; ++i) list += fmt::format("{}${}", i == 0 ? "" : separator, i);
  return list;
}

}  // namespace winze::sql
