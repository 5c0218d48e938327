#include "flags.h"

#include <algorithm>

#include "winze/base/limits.h"
#include "winze/io/read_options.h"

namespace winze::cli {
namespace {

std::vector<OptionInfo> column_flags(unsigned common) {
  std::vector<OptionInfo> flags;
  const auto add = [&](unsigned groups, OptionInfo flag) {
    if ((common & groups) != 0) flags.push_back(std::move(flag));
  };
  add(Common::roles, text_flag("target", "The column to predict. Required, unless a recipe names it."));
  add(Common::scoring, text_flag("target", "The column of true values, if not named as in training."));
  add(Common::roles,
      text_flag("task", "Inferred from the target unless given.", one_of({"auto", "classification", "regression"})));
  add(Common::roles, list_flag("drop", "Columns to leave out."));
  add(Common::roles | Common::scoring, text_flag("weights", "The column of row weights."));
  add(Common::roles | Common::folds,
      text_flag("groups", "The column, such as a customer, whose rows no fold or sample may part."));
  add(Common::roles | Common::folds,
      text_flag("time", "The column that orders rows in time; no fold trains on the future."));
  add(Common::positive, text_flag("positive", "The label of the positive class."));
  add(Common::keep, list_flag("keep", "Input columns to copy to the output, such as an identifier."));
  add(Common::sample, integer_flag("sample_rows",
                                   "Use a uniform sample of at most this many rows; 0 uses all. By default, "
                                   "1,000,000 rows or 40 million cells.",
                                   at_least(0)));
  return flags;
}

std::vector<OptionInfo> general_flags(unsigned common) {
  std::vector<OptionInfo> flags = describe_options<Seeded>();
  if ((common & Common::metric) != 0) flags.push_back(text_flag("metric", "The metric to judge by."));
  if ((common & Common::report) != 0) flags.push_back(text_flag("report", "Also write an HTML report to this file."));
  flags.push_back(integer_flag("threads", "Threads to use; by default every core.", between(0, limits::threads)));
  flags.push_back(switch_flag("json", "Print the result as JSON."));
  flags.push_back(switch_flag("quiet", "Print no notes or progress."));
  return flags;
}

}  // namespace

Argument data_argument() {
  return {"DATA",
          "A CSV, TSV, Parquet or Feather file (text may be gzipped), a folder of Parquet files, or - for stdin."};
}

OptionInfo text_flag(std::string name, std::string help, Allowed allowed, OptionValue fallback) {
  return {std::move(name), OptionKind::text, false, std::move(fallback), std::move(allowed), std::move(help)};
}

OptionInfo integer_flag(std::string name, std::string help, Allowed allowed, OptionValue fallback) {
  return {std::move(name), OptionKind::integer, false, std::move(fallback), std::move(allowed), std::move(help)};
}

OptionInfo list_flag(std::string name, std::string help) {
  return {std::move(name), OptionKind::list, false, {}, {}, std::move(help)};
}

OptionInfo switch_flag(std::string name, std::string help) {
  return {std::move(name), OptionKind::flag, false, {}, {}, std::move(help)};
}

std::vector<FlagGroup> flag_groups(const Command& command) {
  std::vector<FlagGroup> groups{{"Options", command.flags},
                                {"Columns", column_flags(command.common)},
                                {"Settings", command.options, command.option_users}};
  if (std::any_of(command.arguments.begin(), command.arguments.end(),
                  [](const Argument& argument) { return argument.name == data_argument().name; })) {
    groups.push_back({"Reading DATA", describe_options<io::ReadOptions>()});
  }
  groups.push_back({"General", general_flags(command.common)});
  return groups;
}

std::string flag_spelling(const std::string& name) {
  std::string spelling = "--" + (name == "random_state" ? "seed" : name);
  std::replace(spelling.begin(), spelling.end(), '_', '-');
  return spelling;
}

}  // namespace winze::cli
