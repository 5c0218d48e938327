#include "winze/io/batch.h"

namespace winze::io {

std::size_t Batch::bytes() const {
  std::size_t total = places.size() * sizeof(places[0]);
  for (const Cells& cells : columns) {
    total += cells.texts.bytes() + cells.texts.size() * sizeof(std::uint32_t) + cells.values.size() * sizeof(double);
  }
  return total;
}

Batch Batch::take(std::span<const Row> rows) const {
  Batch taken{{}, std::vector<Cells>(columns.size())};
  taken.places.reserve(rows.size());
  for (const Row row : rows) taken.places.push_back(places[row]);
  for (std::size_t j = 0; j < columns.size(); ++j) {
    const Cells& from = columns[j];
    Cells& to = taken.columns[j];
    to.declared = from.declared;
    if (from.texts.size() > 0) {
      std::size_t bytes = 0;
      for (const Row row : rows) bytes += from.texts[row].size();
      to.texts.reserve(rows.size(), bytes);
      for (const Row row : rows) to.texts.push_back(from.texts[row]);
    } else if (!from.values.empty()) {
      to.values.reserve(rows.size());
      for (const Row row : rows) to.values.push_back(from.values[row]);
    }
  }
  return taken;
}

std::size_t count_rows(const Block& block) {
  std::size_t rows = 0;
  for (const Batch& batch : block) rows += batch.rows();
  return rows;
}

void for_each_in_order(Context& context, std::size_t count, FunctionRef<void(std::size_t)> body) {
  std::vector<std::exception_ptr> refusals(count);
  context.for_each(count, [&](std::size_t item) {
    try {
      body(item);
    } catch (const InputError&) {
      refusals[item] = std::current_exception();
    }
  });
  for (const std::exception_ptr& refusal : refusals) {
    if (refusal) std::rethrow_exception(refusal);
  }
}

}  // namespace winze::io
