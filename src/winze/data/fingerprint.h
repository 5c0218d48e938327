#pragma once

#include "winze/data/dataset.h"

namespace winze {

// Enough to recognise a model's training rows when they come back, and too little to rebuild any of them.
struct Fingerprint {
  std::size_t rows = 0;
  std::vector<std::uint64_t> hashes;  // of up to 32 evenly spaced rows, in their order; each fits in 53 bits

  bool operator==(const Fingerprint&) const = default;
};

// Of the features alone, at single precision, so that corrected labels or a trip through a file change nothing.
Fingerprint fingerprint(const Dataset& data);

// An estimate of the share of the fingerprinted rows that are in `table`, in any order. It has their schema.
double share_found(const Fingerprint& known, const Table& table);

}  // namespace winze
