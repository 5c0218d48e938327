#include "winze/report/html.h"

#include <cmath>
#include <stdexcept>

#include "winze/base/text.h"

namespace winze {

Html::Html(std::string_view text) {
  for (const char letter : text) {
    switch (letter) {
      case '&':
        source_ += "&amp;";
        break;
      case '<':
        source_ += "&lt;";
        break;
      case '>':
        source_ += "&gt;";
        break;
      case '"':
        source_ += "&quot;";
        break;
      case '\'':
        source_ += "&#39;";
        break;
      default:
        source_ += static_cast<unsigned char>(letter) < ' ' ? ' ' : letter;
    }
  }
}

Html::Html(double coordinate)
    : source_(number_text(std::isfinite(coordinate) ? std::round(coordinate * 100) / 100 : 0)) {}

Html::Html(Markup pattern, std::span<const Html> parts) {
  std::string_view rest = pattern.text;
  for (const Html& part : parts) {
    const std::size_t gap = rest.find("{}");
    if (gap == std::string_view::npos) throw std::logic_error("markup has more parts than gaps");
    source_.append(rest.substr(0, gap)).append(part.source_);
    rest.remove_prefix(gap + 2);
  }
  if (rest.find("{}") != std::string_view::npos) throw std::logic_error("markup has more gaps than parts");
  source_ += rest;
}

}  // namespace winze
