#include "scoring_flags.h"

#include <algorithm>

#include "flags.h"
#include "winze/base/text.h"

namespace winze::cli {

std::vector<OptionInfo> without_scoring(std::vector<OptionInfo> options) {
  std::erase_if(options, [](const OptionInfo& option) { return option.name == "scoring"; });
  return options;
}

void check_flags(Call& call, const std::string& method) {
  using Names = std::vector<std::string>;
  const auto is_among = [&](const Names& methods) { return std::count(methods.begin(), methods.end(), method) > 0; };
  const Names greedy{"forward", "backward"};
  const Names validated{"knn", "stump", "permutation", "forward", "backward"};
  const std::vector<std::pair<Names, Names>> methods_by_flags{
      {{"metric", "cv"}, validated},
      {{"n_neighbors"}, {"knn"}},
      {{"bins"}, {"auto", "mutual_info", "chi2", "divergence", "mrmr"}},
      {{"discrete_features"}, {"auto", "mutual_info", "mrmr"}},
      {{"density"}, {"divergence"}},
      {{"solution", "between"}, {"distance_weights"}},
      {{"n_alphas", "eps", "standardize"}, {"lasso"}},
      {{"learner", "tol", "shortlist"}, greedy},
      {{"max_iter"}, {"boruta"}},
  };
  for (const auto& [flags, methods] : methods_by_flags) {
    if (is_among(methods)) continue;
    for (const std::string& flag : flags) {
      require(!call.has(flag), "{} does not apply to --method {}; it is for {}", flag_spelling(flag), method,
              join(methods, ", "));
    }
  }
  if (is_among(validated) || method == "tree") return;
  const bool ignores_groups = call.has("groups") && !is_among({"auto", "pairs", "boruta"});
  if (!ignores_groups && !call.has("time")) return;
  call.note(fmt::format("--method {} treats the rows as independent, despite --{}; permutation and tree do not.",
                        method, ignores_groups ? "groups" : "time"));
}

}  // namespace winze::cli
