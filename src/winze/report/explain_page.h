#pragma once

#include "winze/pipeline/explanation.h"
#include "winze/report/html.h"

namespace winze {

// A row's values appear only where that row is what was explained.
std::string explain_page(const Explanation& explanation);

// The charts of each view, and the notes.
Html explanation_sections(const Explanation& explanation);

// Such as "relies most on a, b and c": the parts that stand out.
Html reliance(const Importance& importance);

}  // namespace winze
