#include "command.h"

#include <algorithm>
#include <filesystem>

#include "flags.h"
#include "terminal.h"
#include "winze/base/text.h"
#include "winze/io/table_writer.h"

namespace winze::cli {
namespace {

using List = std::vector<std::string>;

std::vector<Command (*)()>& registry() {
  static std::vector<Command (*)()> describers;
  return describers;
}

template <class Value>
std::optional<Value> held(const OptionValue& value) {
  const auto* found = std::get_if<Value>(&value);
  return found != nullptr ? std::optional(*found) : std::nullopt;
}

bool declares(const std::vector<OptionInfo>& options, const std::string& name) {
  return std::any_of(options.begin(), options.end(), [&](const OptionInfo& option) { return option.name == name; });
}

}  // namespace

void Command::add_options(const std::string& user, const std::vector<OptionInfo>& more) {
  options.insert(options.end(), more.begin(), more.end());
  option_users.resize(options.size(), user);
}

Registration::Registration(Command (*describe)()) { registry().push_back(describe); }

std::vector<Command> registered_commands() {
  const List workflow{"discover", "transform", "add",      "remove",  "rank", "select",
                      "train",    "predict",   "evaluate", "explain", "show"};
  std::vector<Command> commands;
  for (const auto describe : registry()) commands.push_back(describe());
  const auto place = [&](const Command& command) { return std::find(workflow.begin(), workflow.end(), command.name); };
  std::sort(commands.begin(), commands.end(), [&](const Command& a, const Command& b) { return place(a) < place(b); });
  return commands;
}

Call::Call(Command command, Typed typed) : command_(std::move(command)), typed_(std::move(typed)) {
  for (const FlagGroup& group : flag_groups(command_)) {
    declared_.insert(declared_.end(), group.flags.begin(), group.flags.end());
  }
  for (const OptionInfo& flag : declared_) value(flag.name);
  check_outputs();
  const bool shows_progress = has_terminal() && !is_on("quiet");
  context_ = std::make_unique<Context>(static_cast<int>(integer("threads").value_or(0)),
                                       shows_progress ? draw_progress : Context::ProgressListener{});
}

Call::~Call() { erase_progress(); }

void Call::check_outputs() const {
  List inputs;
  for (const Argument& input : command_.arguments) {
    if (has(input.name)) inputs.push_back(argument(input.name));
  }
  for (const std::string& flag : command_.input_flags) {
    if (has(flag)) inputs.push_back(argument(flag));
  }
  for (const std::string& input : inputs) require_distinct("-", input);
  std::vector<std::filesystem::path> outputs;
  for (const char* flag : {"output", "report"}) {
    if (!has(flag)) continue;
    const std::string& path = argument(flag);
    for (const std::string& input : inputs) require_distinct(path, input);
    require_writable(path);
    std::error_code unresolved;
    outputs.push_back(std::filesystem::weakly_canonical(std::filesystem::absolute(path), unresolved));
  }
  require(outputs.size() < 2 || outputs[0] != outputs[1] || outputs[0] == "/dev/null",
          "-o and --report name the same file");
  if (command_.output.name == "OUT" && has("output")) io::output_format(argument("output"));
}

const std::string& Call::argument(const std::string& name) const {
  require(has(name), "{} is required; see `winze {} --help`", name, command_.name);
  return typed_.at(name).back();
}

std::optional<std::string> Call::output() const {
  return has("output") ? std::optional(argument("output")) : std::nullopt;
}

OptionValue Call::parsed(const OptionInfo& option) const {
  OptionInfo as_typed = option;
  as_typed.name = flag_spelling(option.name);
  if (option.kind != OptionKind::list) return parse_option(as_typed, argument(option.name));
  List items;
  for (const std::string& text : typed_.at(option.name)) {
    const List more = held<List>(parse_option(as_typed, text)).value_or(List{});
    items.insert(items.end(), more.begin(), more.end());
  }
  return items;
}

// Where several option structs share a name, the first that accepts the text reads it.
OptionValue Call::value(const std::string& name) const {
  std::exception_ptr refusal;
  for (const OptionInfo& option : declared_) {
    if (option.name != name) continue;
    try {
      return has(name) ? parsed(option) : option.value;
    } catch (const InputError&) {
      if (!refusal) refusal = std::current_exception();
    }
  }
  if (refusal) std::rethrow_exception(refusal);
  return {};
}

std::optional<std::string> Call::text(const std::string& name) const { return held<std::string>(value(name)); }

std::optional<std::int64_t> Call::integer(const std::string& name) const { return held<std::int64_t>(value(name)); }

List Call::list(const std::string& name) const { return held<List>(value(name)).value_or(List{}); }

std::vector<List> Call::lists(const std::string& name) const {
  std::vector<List> lists;
  for (const std::string& text : has(name) ? typed_.at(name) : List{}) {
    lists.push_back(held<List>(parse_option(list_flag(flag_spelling(name), ""), text)).value_or(List{}));
  }
  return lists;
}

bool Call::is_on(const std::string& name) const { return held<bool>(value(name)).value_or(false); }

std::uint64_t Call::seed() const { return integer("random_state").value_or(0); }

Settings Call::settings() const {
  Settings settings;
  for (const OptionInfo& option : command_.options) {
    if (has(option.name)) settings[option.name] = value(option.name);
  }
  return settings;
}

Settings Call::settings(const std::vector<OptionInfo>& wanted) const {
  Settings settings;
  for (const OptionInfo& option : wanted) {
    if (has(option.name)) settings[option.name] = parsed(option);
  }
  return settings;
}

void Call::require_only(const std::vector<OptionInfo>& used, std::string_view what) const {
  for (const OptionInfo& option : command_.options) {
    require(!has(option.name) || option.name == "random_state" || declares(used, option.name),
            "{} does not apply to {}", flag_spelling(option.name), what);
  }
}

void Call::save(const std::string& flag, FunctionRef<std::string()> content) {
  if (!has(flag)) return;
  const std::string bytes = content();
  drafts_.emplace_back(std::make_unique<SafeFile>(argument(flag)))->write(bytes);
}

void Call::commit_drafts() {
  for (const auto& draft : drafts_) draft->commit();
  drafts_.clear();
}

void Call::print(std::string_view text) {
  commit_drafts();
  for (const char* flag : {"output", "report"}) {
    if (has(flag) && (argument(flag) == "-" || argument(flag) == "/dev/stdout")) return note(trimmed(text));
  }
  erase_progress();
  write_file("-", std::string(text) + (text.empty() || text.ends_with('\n') ? "" : "\n"));
}

void Call::note(std::string_view text) {
  if (!is_on("quiet")) print_line(text);
}

}  // namespace winze::cli
