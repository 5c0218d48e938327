#include "command_line.h"

#include <CLI/CLI.hpp>
#include <algorithm>

#include "flags.h"
#include "winze/base/safe_file.h"
#include "winze/base/text.h"

namespace winze::cli {
namespace {

using List = std::vector<std::string>;
using Parsers = std::map<std::string, CLI::Option*>;

constexpr std::size_t help_column = 32;

std::string overview(const std::vector<Command>& commands) {
  std::string text =
      "winze finds the dependencies hidden between a table's columns and turns them into readable features.\n\n"
      "Usage: winze COMMAND ...\n\nCommands:\n";
  for (const Command& command : commands) text += fmt::format("  {:<11}{}\n", command.name, command.summary);
  text += "\nExamples:\n";
  for (const Command& command : commands) {
    if (!command.examples.empty()) text += fmt::format("  {}\n", command.examples.front());
  }
  return text + "\n`winze COMMAND --help` lists a command's flags; `winze --version` prints the version.\n";
}

std::string wrapped(const std::string& text) {
  constexpr std::size_t width = 110 - help_column;
  std::string lines = text;
  for (std::size_t start = 0; lines.size() - start > width;) {
    const std::size_t space = lines.rfind(' ', start + width);
    if (space == std::string::npos || space <= start) break;
    lines[space] = '\n';
    start = space + 1;
  }
  return lines;
}

std::string help_text(const OptionInfo& flag) {
  std::string text = flag.help;
  if (!flag.allowed.choices.empty()) text += fmt::format(" Choices: {}.", join(flag.allowed.choices, ", "));
  if (const std::string fallback = to_text(flag.value); flag.value.index() != 0 && !fallback.empty()) {
    text += fmt::format(" Default: {}.", fallback);
  }
  return text;
}

// Option structs that share a name may mean different things by it, so each meaning gets a line, after its users.
std::string help_text(const std::string& name, const std::vector<OptionInfo>& group, const List& users) {
  List meanings;
  std::vector<List> users_of;
  for (std::size_t i = 0; i < group.size(); ++i) {
    if (group[i].name != name) continue;
    const std::string meaning = help_text(group[i]);
    const std::size_t place = std::find(meanings.begin(), meanings.end(), meaning) - meanings.begin();
    if (place == meanings.size()) {
      meanings.push_back(meaning);
      users_of.emplace_back();
    }
    if (i < users.size() && name != "random_state") users_of[place].push_back(users[i]);
  }
  for (std::size_t k = 0; k < meanings.size(); ++k) {
    meanings[k] = wrapped((users_of[k].empty() ? "" : "[" + join(users_of[k], ", ") + "] ") + meanings[k]);
  }
  return join(meanings, "\n");
}

CLI::Option* add_flag(CLI::App& app, const OptionInfo& flag, const std::string& help) {
  const std::string spelling = flag_spelling(flag.name);
  if (flag.kind == OptionKind::flag) {
    const bool can_be_on = flag.may_be_none || flag.value.index() != 0;
    return app.add_flag(can_be_on ? fmt::format("{},!--no-{}", spelling, spelling.substr(2)) : spelling, help);
  }
  constexpr std::array kinds{"", "N", "X", "TEXT", "A,B", "WORD", "VALUE"};
  return app.add_option(spelling, CLI::callback_t{}, help)
      ->type_name(kinds.at(static_cast<std::size_t>(flag.kind)))
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
}

Parsers declare(CLI::App& app, const Command& command) {
  Parsers parsers;
  for (const Argument& argument : command.arguments) {
    parsers[argument.name] =
        app.add_option(argument.name, CLI::callback_t{}, wrapped(argument.help))->required(argument.required);
  }
  if (const Output& output = command.output; !output.name.empty()) {
    parsers["output"] = app.add_option("-o,--output", CLI::callback_t{}, wrapped(output.help))
                            ->type_name(output.name)
                            ->required(output.required);
  }
  for (const FlagGroup& group : flag_groups(command)) {
    for (const OptionInfo& flag : group.flags) {
      if (parsers.contains(flag.name)) continue;
      parsers[flag.name] = add_flag(app, flag, help_text(flag.name, group.flags, group.users))->group(group.title);
    }
  }
  app.footer("Examples:\n  " + join(command.examples, "\n  "));
  app.get_formatter()->column_width(help_column);
  app.allow_extras();
  return parsers;
}

// Lets a switch take its value as other flags do: `--bootstrap false`.
void attach_switch_values(List& words) {
  for (std::size_t i = 1; i < words.size(); ++i) {
    const bool follows_flag = words[i - 1].starts_with("--") && words[i - 1].find('=') == std::string::npos;
    if (follows_flag && (words[i] == "true" || words[i] == "false")) {
      words[i - 1] += "=" + words[i];
      words.erase(words.begin() + static_cast<std::ptrdiff_t>(i));
    }
  }
}

void refuse_extras(const CLI::App& app, const Parsers& parsers) {
  List known;
  for (const auto& [name, parser] : parsers) {
    if (parser->nonpositional()) known.push_back(flag_spelling(name));
  }
  for (const std::string& word : app.remaining()) {
    if (word == "--") continue;
    require(word.starts_with('-'), "unexpected argument \"{}\"; see `{} --help`", word, app.get_name());
    const std::string flag = word.substr(0, word.find('='));
    fail("`{}` has no flag {}{}", app.get_name(), flag, suggestion(flag, known));
  }
}

std::string without(std::string text, std::string_view part) {
  for (std::size_t at = text.find(part); at != std::string::npos; at = text.find(part, at)) {
    text.replace(at, part.size(), text[at + part.size()] == '\n' ? 0 : part.size(), ' ');
  }
  return text;
}

std::optional<Request> parse_flags(const Command& command, List words) {
  CLI::App app(command.summary, "winze " + command.name);
  const Parsers parsers = declare(app, command);
  attach_switch_values(words);
  std::reverse(words.begin(), words.end());
  try {
    app.parse(words);
  } catch (const CLI::CallForHelp&) {
    write_file("-", without(app.help(), "{false}"));
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    refuse_extras(app, parsers);
    fail("{}; see `{} --help`", error.what(), app.get_name());
  }
  refuse_extras(app, parsers);
  Request request{command, {}};
  for (const auto& [name, parser] : parsers) {
    for (const std::string& text : parser->results()) {
      const bool is_switch = parser->get_expected_max() == 0;
      const bool on = text == "1" || text == "true";
      const bool off = text == "-1" || text == "0" || text == "false";
      request.typed[name].push_back(is_switch && (on || off) ? to_text(on) : text);
    }
  }
  return request;
}

}  // namespace

std::optional<Request> parse_command_line(List words) {
  const std::vector<Command> commands = registered_commands();
  require(!words.empty(), "name a command\n\n{}", overview(commands));
  if (words.size() == 2 && words[0] == "help") words = {words[1], "--help"};
  const std::string first = words.front();
  if (first == "--version" || first == "--help" || first == "-h" || first == "help") {
    write_file("-", first == "--version" ? "winze " WINZE_VERSION "\n" : overview(commands));
    return std::nullopt;
  }
  List names;
  for (const Command& command : commands) {
    if (command.name == first) return parse_flags(command, {words.begin() + 1, words.end()});
    names.push_back(command.name);
  }
  const std::string nearest = suggestion(first, names);
  fail("there is no command \"{}\"{}", first, nearest.empty() ? "; see `winze --help`" : nearest);
}

}  // namespace winze::cli
