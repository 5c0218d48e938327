#include "winze/format/export.h"

#include "column_names.h"
#include "command.h"
#include "winze/base/safe_file.h"
#include "winze/format/model_file.h"
#include "winze/format/recipe_file.h"

namespace winze::cli {
namespace {

std::string code_of(Call& call, const auto& saved, const Schema& schema) {
  if (call.text("to") == "c") {
    call.require_only(describe_options<COptions>(), "C");
    return to_c(saved, call.options<COptions>(), call.context());
  }
  call.require_only(describe_options<SqlOptions>(), "SQL");
  auto options = call.options<SqlOptions>();
  if (options.keep) options.keep = column_names(*options.keep, schema);
  return to_sql(saved, options, call.context());
}

std::string code_of(Call& call, const SavedFile& file) {
  if (file.kind() == SavedKind::recipe) {
    const Recipe recipe = recipe_from_file(file);
    return code_of(call, recipe, recipe.schema);
  }
  const ModelPtr model = read_model(file).model;
  return code_of(call, *model, model->schema());
}

void run(Call& call) {
  require(call.has("to"), "say what to write: --to sql or --to c");
  const std::string& path = call.argument("FILE");
  const std::string code = code_of(call, SavedFile(read_file(path), path));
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
  Command command{.name = "export",
                  .summary = "Write a recipe or a model as one SQL query or one C file.",
                  .examples = {"winze export recipe.json --to sql --table loans --dialect postgresql",
                               "winze export model.json --to sql --table loans --keep loan_id -o score.sql",
                               "winze export model.json --to c --prefix risk -o risk.c"},
                  .arguments = {{"FILE", "A saved recipe or model."}},
                  .output = {"CODE", "Where to write the code; by default, standard output."},
                  .flags = {text_flag("to", "The language (required).", one_of({"sql", "c"}))},
                  .run = run};
  command.add_options("sql", describe_options<SqlOptions>());
  command.add_options("c", describe_options<COptions>());
  return command;
});

}  // namespace
}  // namespace winze::cli
