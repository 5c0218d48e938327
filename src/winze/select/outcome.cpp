#include "winze/select/outcome.h"

#include "winze/data/bins.h"
#include "winze/kernels/dense.h"

namespace winze {

Outcome::Outcome(const Dataset& dataset, const CellOptions& cell_options)
    : data(dataset), counts(dataset.weights), total(dataset.total_weight()), cells(cell_options) {
  if (!counts.empty() && !counts_copies(counts)) {
    rescale(0, 1 / total, counts);
    total = 1 / dot(counts, counts);
    rescale(0, total, counts);
  }
}

const Cells& Outcome::labels() const {
  std::call_once(labelled_, [&] {
    labels_ = data.target.is_classification() ? Cells{{data.y.begin(), data.y.end()}, data.target.classes.size()}
                                              : make_cells(data.y, false, counts, total, {cells.bins});
  });
  return labels_;
}

}  // namespace winze
