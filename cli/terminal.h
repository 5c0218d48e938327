#pragma once

#include <string_view>

// Standard error: notes, errors and the progress bar.
namespace winze::cli {

bool has_terminal();

void draw_progress(std::string_view stage, double share_done);
void erase_progress();

// Control characters, which a file's text may hold, are shown and not obeyed.
void print_line(std::string_view text);

// From now on Ctrl-C, a closed pipe or a request to end removes unfinished files and exits with 128 + the signal.
void exit_on_signals();

}  // namespace winze::cli
