#include "winze/report/page.h"

#include <fmt/core.h>

#include <cmath>

#include "winze/base/text.h"

namespace winze {
namespace {

// Every rule is under .winze, since a notebook shares its page with the report.
constexpr std::string_view style = R"(
.winze{--paper:#fff;--panel:#f4f5f7;--ink:#1b1f27;--soft:#596273;--line:#d9dde4;--alert:#fff3dc;
--c0:#2368c4;--c1:#d4610b;--c2:#12876a;--c3:#a247b5;--c4:#8a7400;--c5:#cb3557;--c6:#0b87a5;--c7:#6b7484;
color-scheme:light dark;background:var(--paper);color:var(--ink);max-width:920px;margin:0 auto;padding:32px 20px 40px;
font:16px/1.5 system-ui,-apple-system,"Segoe UI",Roboto,sans-serif;overflow-wrap:anywhere;text-align:left}
@media (prefers-color-scheme:dark){.winze{--paper:#14171c;--panel:#1e222a;--ink:#e7eaf0;--soft:#a0a9b8;--line:#353c48;
--alert:#382c15;--c0:#6aa9f7;--c1:#f7a055;--c2:#4fc9a4;--c3:#d392e2;--c4:#d4c255;--c5:#f4839b;--c6:#56c4e0;--c7:#98a1b0}}
.winze,.winze *{box-sizing:border-box}
.winze h1{font-size:26px;line-height:1.3;font-weight:650;margin:0 0 8px;color:inherit}
.winze h1.long{font-size:21px}
.winze h2{font-size:19px;margin:36px 0 10px;padding-top:18px;border-top:1px solid var(--line);color:inherit}
.winze h3{font-size:16px;margin:24px 0 2px;color:inherit}
.winze p{margin:8px 0}
.winze code{font:.9em ui-monospace,SFMono-Regular,Menlo,Consolas,monospace;unicode-bidi:isolate;white-space:pre-wrap;
background:none;color:inherit;padding:0}
.winze h1 code,.winze h3 code{color:var(--c0);font-weight:600}
.winze h1 code{display:inline-block}
.winze .subject,.winze .footnote,.winze small{color:var(--soft);font-size:14px}
.winze .warning{background:var(--alert);border-left:4px solid var(--c1);border-radius:4px;padding:10px 14px}
.winze .figures{display:grid;grid-template-columns:repeat(auto-fit,minmax(140px,1fr));gap:10px;margin:16px 0}
.winze .figures div,.winze .panels figure{background:var(--panel);border-radius:8px;padding:10px 14px}
.winze .figures b{display:block;font-size:21px;font-weight:620}
.winze .scroll{overflow-x:auto}
.winze table{border-collapse:collapse;width:100%;font-size:15px;color:inherit;table-layout:auto}
.winze th{color:var(--soft);font-weight:500;font-size:14px}
.winze th,.winze td{text-align:left;vertical-align:top;padding:6px 12px 6px 0;border-bottom:1px solid var(--line);
background:var(--paper);min-width:5em}
.winze table .number{text-align:right;min-width:3em}
.winze td.number,.winze .amount{white-space:nowrap;font-variant-numeric:tabular-nums}
.winze svg{display:block;width:100%;overflow:visible}
.winze svg text{fill:var(--soft);font-size:12px}
.winze .bars{display:grid;grid-template-columns:fit-content(42%) 1fr auto;gap:6px 14px;align-items:center;margin:14px 0}
.winze .amount{text-align:right;font-size:15px}
.winze .label,.winze .figures div{line-height:1.3}
.winze .bars rect,.winze .bars circle{fill:currentColor}
.winze .rule{stroke:var(--line)}
.winze .zero{stroke:var(--soft)}
.winze .whisker{stroke:var(--ink);stroke-width:1.5}
.winze .chosen{stroke:var(--ink);stroke-dasharray:4 4}
.winze path{stroke:currentColor;stroke-width:2;stroke-linejoin:round;fill:none;vector-effect:non-scaling-stroke}
.winze path.area{fill:currentColor;fill-opacity:.2;stroke-width:1.5}
.winze figure{margin:0;min-width:0}
.winze .plot{padding:10px 16px 26px 56px}
.winze .axis{text-align:center;color:var(--soft);font-size:14px}
.winze .panels{display:grid;grid-template-columns:repeat(auto-fit,minmax(min(190px,45%),1fr));gap:10px;margin:10px 0}
.winze .panels figure{display:flex;flex-direction:column;justify-content:space-between;padding-bottom:28px}
.winze .panels figcaption{margin-bottom:8px;line-height:1.3}
.winze .panels small{display:block}
.winze .panels .result{box-shadow:inset 0 0 0 2px var(--c0)}
.winze .panels.many .result{grid-column:1/-1}
.winze .pair{display:grid;grid-template-columns:repeat(auto-fit,minmax(min(300px,100%),1fr));gap:18px}
.winze .legend{display:flex;flex-wrap:wrap;gap:2px 18px;font-size:14px;margin:8px 0}
.winze .legend span{display:flex;align-items:baseline}
.winze .legend i{flex:none;width:11px;height:11px;border-radius:3px;margin-right:6px;background:currentColor}
.winze .tree,.winze .tree ul{list-style:none;margin:0;padding:0}
.winze .tree ul{margin-left:5px;padding-left:min(18px,2.5vw);border-left:2px solid var(--line)}
.winze .tree li{margin:5px 0}
.winze .c0{color:var(--c0)}.winze .c1{color:var(--c1)}.winze .c2{color:var(--c2)}.winze .c3{color:var(--c3)}
.winze .c4{color:var(--c4)}.winze .c5{color:var(--c5)}.winze .c6{color:var(--c6)}.winze .c7{color:var(--c7)}
@media (max-width:560px){.winze{padding:20px 14px}.winze h1{font-size:21px}.winze h1.long{font-size:17px}
.winze .figures b{font-size:16px}.winze .figures div,.winze .panels figure{padding-inline:10px}
.winze .bars{grid-template-columns:1fr auto;gap:1px 10px}.winze .bars .label{grid-column:1/-1;margin-top:7px}
.winze .panels .result{grid-column:1/-1}}
)";

constexpr std::string_view head = R"(<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
)";

constexpr std::string_view canvas =
    "body{margin:0;background:#fff}"
    "@media (prefers-color-scheme:dark){body{background:#14171c}}";

}  // namespace

std::string page(std::string_view subject, const Html& finding, const Html& body) {
  const Html title = markup("<title>winze: {}</title>", subject);
  const Html main = markup(R"(<main class="winze"><h1 class="{}">{}</h1><p class="subject">{}</p>{}</main>)",
                           finding.source().size() > 260 ? "long" : "short", finding, subject, body);
  return fmt::format("{}{}\n<style>{}{}</style></head>\n<body>{}</body></html>\n", head, title.source(), canvas, style,
                     main.source());
}

std::string embedded_page(std::string_view document) {
  const std::size_t begin = document.find("<main");
  return fmt::format("<style>{}</style>{}", style, document.substr(begin, document.rfind("</body>") - begin));
}

Html section(const Html& title, const Html& content) {
  return content.empty() ? Html() : markup("\n<section><h2>{}</h2>{}</section>", title, content);
}

Html paragraph(const Html& text) { return markup("<p>{}</p>", text); }
Html footnote(const Html& text) { return markup(R"(<p class="footnote">{}</p>)", text); }
Html warning(const Html& text) { return markup(R"(<p class="warning">{}</p>)", text); }
Html name_of(std::string_view name) { return markup("<code>{}</code>", name); }

Html names_of(std::span<const std::string> names) {
  Html list;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (i > 0) list += i + 1 < names.size() ? ", " : " and ";
    list += name_of(names[i]);
  }
  return list;
}

Html figures(std::span<const Figure> items) {
  Html cards;
  for (const Figure& item : items) cards += markup("<div><b>{}</b><small>{}</small></div>", item.value, item.label);
  return markup(R"(<div class="figures">{}</div>)", cards);
}

Html html_table(std::span<const std::string> headers, const std::vector<std::vector<Html>>& rows) {
  if (rows.empty()) return {};
  const auto kind = [&](std::size_t j) { return headers[j].starts_with('>') ? "number" : "words"; };
  Html cells;
  for (std::size_t j = 0; j < headers.size(); ++j) {
    cells += markup(R"(<th class="{}">{}</th>)", kind(j), headers[j].substr(headers[j].starts_with('>') ? 1 : 0));
  }
  Html lines = markup("<tr>{}</tr>", cells);
  for (const std::vector<Html>& row : rows) {
    cells = {};
    for (std::size_t j = 0; j < row.size(); ++j) cells += markup(R"(<td class="{}">{}</td>)", kind(j), row[j]);
    lines += markup("\n<tr>{}</tr>", cells);
  }
  return markup(R"(<div class="scroll"><table>{}</table></div>)", lines);
}

}  // namespace winze
