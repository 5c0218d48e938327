#include "winze/metrics/class_label.h"

#include "winze/base/text.h"

namespace winze {

std::string spelled_as_class(const std::string& label, ColumnType type) {
  if (type == ColumnType::category || type == ColumnType::date) return label;
  std::optional<double> value = parse_number(label);
  if (label == "True" || label == "TRUE") value = 1;
  if (label == "False" || label == "FALSE") value = 0;
  if (!value || (type == ColumnType::boolean && *value != 0 && *value != 1)) return label;
  return value_text({"", type}, *value);
}

}  // namespace winze
