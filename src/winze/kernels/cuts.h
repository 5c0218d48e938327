#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

// The search for a node's best cut by impurity. Every amount must be a multiple of one small power of two, so that
// sums are exact: then neither the order of rows nor the method used changes a result, and ties are true ties.
namespace winze {

enum class Measure { squared_error, gini, entropy };

struct alignas(16) Amount {
  double weight = 0;
  double value = 0;  // for squared error, weight * target; for classes, the rows that this one counts as
};

// The rows of one class, which lie together.
struct ClassRun {
  std::size_t end;
  double weight;
};

struct NodeRows {
  Measure measure;
  std::span<const Amount> amounts;
  std::span<const ClassRun> runs;  // empty for squared error
  Amount total;
  double least_weight;  // of each side; above 0
  // Where weight does not tell how many rows a side has: their least and whole number, else 0. For squared error,
  // `counts` then has each row's in `value`.
  double least_rows;
  double rows;
  const Amount* counts;
  bool has_exact_squares = false;  // of sums of weights, as when all are small whole numbers
};

struct Cut {
  // Rises with the gain; -infinity if no cut is allowed. For squared error it is the gain times the node's weight;
  // for Gini, that weight less the weighted impurity that remains; for entropy, minus what remains, in nats.
  double merit;
  double left_weight;
  std::int32_t last_left;  // the largest key on the left; the smallest such of all equal cuts
};

// Rows go left by a key from 1 to 65,535, or 0 where missing.
inline constexpr std::int32_t key_past_all = 1 << 16;

// For a few rows: tries every row's key as the cut, for several orderings at once. Ordering t has the key of row i at
// keys[i * few_orderings + t]. Missing is taken as the lowest key; use `key_past_all` to send it right.
inline constexpr std::size_t few_rows = 32;
inline constexpr std::size_t few_orderings = 32;
void cut_few_rows(const NodeRows& node, const std::int64_t* keys, std::span<Cut> cuts);

struct CutScratch {
  std::vector<std::int32_t> slots;
  std::array<std::uint64_t, key_past_all / 64> seen{};
  std::array<std::int32_t, key_past_all / 64> seen_before{};
  std::vector<Amount> cells;  // all 0 between calls
  std::vector<Amount> left;
  std::vector<double> sides;
  std::vector<std::uint32_t> starts;
  std::vector<std::array<std::uint32_t, 2>> sorted;
};

// For any number of rows. Known keys are grouped into `most_slots` stretches of equal length, unless that is 0.
// `keys` must have room for at least `few_rows`. With `missing_left`, rows that lack nothing get no cut.
Cut cut_many_rows(const NodeRows& node, std::int32_t* keys, bool missing_left, std::int32_t most_slots,
                  CutScratch& scratch);

// The smallest key above `floor`, or `key_past_all`.
std::int32_t next_key(std::span<const std::int32_t> keys, std::int32_t floor);

}  // namespace winze
