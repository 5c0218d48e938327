#pragma once

#include "winze/pipeline/explanation.h"

namespace winze {

std::string explanation_text(const Explanation& explanation);
std::string explanation_json(const Explanation& explanation);

// One view as a table to save: a line for each column of an importance, each row of SHAP or row values, and each term
// of LIME.
Table explanation_table(const Explanation& explanation, std::size_t view);

// What the text and the page both say.

std::string_view view_title(std::size_t view);

// The SHAP values of the one row explained, for the score that tells most: of three or more, the largest.
struct Waterfall {
  struct Step {
    std::string name;
    std::string value;  // of the column, in the row
    double change;
  };

  std::string quantity;  // such as "log odds" or "probability"; empty in regression
  std::string outcome;   // such as "default = yes", or the target's name
  double base = 0;
  double total = 0;
  double prediction = 0;
  std::vector<Step> steps = {};  // largest first; the last may stand for all the small ones, and then has no name
};

Waterfall waterfall_of(const Explanation& explanation, std::size_t view);

// "default = yes" for a class, and the target's name in regression.
std::string outcome_text(const TargetSpec& target, std::size_t output);

// A value of RowValues::given or ::predicted.
std::string target_text(const TargetSpec& target, double value);

}  // namespace winze
