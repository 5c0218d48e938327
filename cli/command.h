#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "winze/base/context.h"
#include "winze/base/options.h"
#include "winze/base/safe_file.h"

// A command is one file, which describes it and registers it:
//
//   void run(Call& call) {
//     const auto options = call.options<RankOptions>();
//     const Ranking ranking = rank(read_dataset(call), options, call.context());
//     call.print(call.json() ? ranking_json(ranking) : ranking_text(ranking));
//   }
//
//   const Registration registration([] {
//     return Command{.name = "rank",
//                    .summary = "Score each column against the target.",
//                    .examples = {"winze rank loans.csv --target default"},
//                    .arguments = {data_argument()},
//                    .options = describe_options<RankOptions>(),
//                    .common = Common::roles | Common::sample,
//                    .run = run};
//   });
//
// To refuse, throw InputError or FileError. training_data.h and tables.h read and write the tables.
namespace winze::cli {

// Groups of shared flags. Every command has --threads, --seed, --json and --quiet, and each one with a DATA argument
// has the flags that say how to read it.
struct Common {
  enum : unsigned {
    roles = 1,      // --target, --task, --drop, --weights, --groups, --time
    scoring = 2,    // --target (optional), --weights: for data that a saved model is scored on
    keep = 4,       // --keep
    sample = 8,     // --sample-rows: `read_dataset` then samples data that is too large
    report = 16,    // --report, checked like -o
    positive = 32,  // --positive
    metric = 64,    // --metric
    reread = 128,   // no flag: DATA is read twice, so a pipe is first copied to a temporary file
    folds = 256,    // --groups, --time
  };
};

// A positional argument. It names an input, so no output may overwrite it.
struct Argument {
  std::string name;  // such as "MODEL"
  std::string help;
  bool required = true;  // else only `Call::argument` asks for it
};

Argument data_argument();  // "DATA"

// -o. Before the command runs, the path is checked: it can be written, and is none of the inputs.
struct Output {
  std::string name;  // such as "RECIPE", or "OUT" for a table; empty where the command has no -o
  std::string help;
  bool required = false;
};

// For `Command::flags`. Without a default, an absent flag has no value.
OptionInfo text_flag(std::string name, std::string help, Allowed allowed = {}, OptionValue fallback = {});
OptionInfo integer_flag(std::string name, std::string help, Allowed allowed = {}, OptionValue fallback = {});
OptionInfo list_flag(std::string name, std::string help);
OptionInfo switch_flag(std::string name, std::string help);

class Call;

// `n_estimators` is typed as --n-estimators, `random_state` as --seed, and a bool as --name or --no-name.
struct Command {
  std::string name;
  std::string summary;
  std::vector<std::string> examples;
  std::vector<Argument> arguments;
  Output output;
  std::vector<OptionInfo> flags;         // the command's own; see `Call::value`
  std::vector<std::string> input_flags;  // those of `flags` that name a file, which no output may overwrite
  std::vector<OptionInfo> options;       // of one option struct or several, so names may repeat; see `Call::settings`
  unsigned common = 0;
  void (*run)(Call&) = nullptr;
  std::vector<std::string> option_users;  // for the help: who reads each of `options`, if not the whole command

  void add_options(const std::string& user, const std::vector<OptionInfo>& more);
};

struct Registration {
  explicit Registration(Command (*describe)());
};

std::vector<Command> registered_commands();

// What was typed, by the name of the argument or flag; -o is "output". A flag may be typed several times.
using Typed = std::map<std::string, std::vector<std::string>>;

// One run of a command.
class Call {
 public:
  Call(Command command, Typed typed);
  ~Call();

  const Command& command() const { return command_; }
  const std::string& argument(const std::string& name) const;
  std::optional<std::string> output() const;

  // Of any flag, shared ones too, by its name with underscores: as typed, else its default.
  bool has(const std::string& name) const { return typed_.contains(name); }
  OptionValue value(const std::string& name) const;
  std::optional<std::string> text(const std::string& name) const;
  std::optional<std::int64_t> integer(const std::string& name) const;
  std::vector<std::string> list(const std::string& name) const;
  std::vector<std::vector<std::string>> lists(const std::string& name) const;  // one for each time it was typed
  bool is_on(const std::string& name) const;
  std::uint64_t seed() const;
  bool json() const { return is_on("json"); }

  // Those of the command's `options` that were typed.
  Settings settings() const;
  // Those of `wanted` that were typed, read as `wanted` declares them.
  Settings settings(const std::vector<OptionInfo>& wanted) const;
  // Refuses a typed one of the command's `options` that is not in `used`: "--alpha does not apply to {what}".
  // --seed always passes.
  void require_only(const std::vector<OptionInfo>& used, std::string_view what) const;

  template <class Options>
  Options options() const {
    return make_options<Options>(settings(describe_options<Options>()));
  }

  // With --threads, and a progress bar on a terminal. Ctrl-C ends the process at once and leaves no partial file.
  Context& context() { return *context_; }

  // Where -o ("output") or --report was typed, writes what `content` makes to a draft. The drafts become files
  // together, at `print` or at the end of the run, so a run that fails leaves none.
  void save(const std::string& flag, FunctionRef<std::string()> content);
  void commit_drafts();

  // The result, to standard output; a final newline is added if it lacks one. It is a note where a file goes there.
  void print(std::string_view text);
  // A line to standard error, unless --quiet.
  void note(std::string_view text);

 private:
  OptionValue parsed(const OptionInfo& option) const;
  void check_outputs() const;

  Command command_;
  Typed typed_;
  std::vector<OptionInfo> declared_;
  std::unique_ptr<Context> context_;
  std::vector<std::unique_ptr<SafeFile>> drafts_;
};

}  // namespace winze::cli
