#include "winze/format/export.h"

#include "command.h"
#include "winze/base/safe_file.h"
#include "winze/format/model_file.h"
#include "winze/format/recipe_file.h"

namespace winze::cli {
namespace {

std::string code_of(Call& call, const auto& saved) {
  if (call.text("to") == "c") {
    call.require_only(describe_options<COptions>(), "C");
    return to_c(saved, call.options<COptions>(), call.context());
  }
  call.require_only(describe_options<SqlOptions>(), "SQL");
  return to_sql(saved, call.options<SqlOptions>(), call.context());
}

void run(Call& call) {
  require(call.has("to"), "say what to write: --to sql or --to c");
  const std::string& path = call.argument("FILE");
  const SavedFile file(read_file(path), path);
  const std::string code =
      file.kind() == SavedKind::recipe ? code_of(call, recipe_from_file(file)) : code_of(call, *read_model(file).model);
  const std::string output = call.output().value_or("-");
  if (output != "-") write_file(output, code);
  if (call.json()) {
    JsonWriter out;
    out.object([&] { output == "-" ? out.field("code", code) : out.field("bytes", code.size()); });
    call.print(std::move(out).text());
  } else if (output == "-") {
    call.print(code);
  }
}

const Registration registration([] {
  std::vector<OptionInfo> options = describe_options<SqlOptions>();
  for (OptionInfo& option : describe_options<COptions>()) options.push_back(std::move(option));
  return Command{.name = "export",
                 .summary = "Write a recipe or a model as one SQL query or one C file.",
                 .examples = {"winze export recipe.json --to sql --table loans --dialect postgresql",
                              "winze export model.json --to sql --table loans --keep loan_id -o score.sql",
                              "winze export model.json --to c --prefix risk -o risk.c"},
                 .arguments = {{"FILE", "A saved recipe or model."}},
                 .output = {"CODE", "Where to write the code; by default, standard output."},
                 .flags = {text_flag("to", "The language (required).", one_of({"sql", "c"}))},
                 .options = std::move(options),
                 .run = run};
});

}  // namespace
}  // namespace winze::cli
