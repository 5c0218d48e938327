#pragma once

#include "winze/select/ranking.h"
#include "winze/select/score_options.h"

namespace winze {

// "auto" and every score that `rank_columns` knows.
std::vector<std::string> ranking_methods();

struct RankOptions : ScoreOptions {
  std::string method = "auto";

  static void describe(auto& option) {
    option("method", &RankOptions::method, one_of(ranking_methods()),
           "The score; auto shows several, and finds columns that matter only in combination.");
    ScoreOptions::describe(option);
  }
};

Ranking rank_columns(const Dataset& data, const RankOptions& options, Context& context);

// Only `Ranking::scores`, which can be much quicker.
std::vector<double> score_columns(const Dataset& data, const RankOptions& options, Context& context);

}  // namespace winze
