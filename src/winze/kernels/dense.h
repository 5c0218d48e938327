#pragma once

#include <cstdint>
#include <span>

#include "winze/base/context.h"
#include "winze/base/matrix.h"

// Dense algebra. Sums run in one fixed order, whatever the vector width and the number of threads.
namespace winze {

// The second span is at least as long as the first, here and below.
double dot(std::span<const double> x, std::span<const double> y);
// Floats are summed as floats over a thousand or so values, and those sums as doubles.
double dot(std::span<const float> x, std::span<const float> y);

// Exact. The values of `y` are at most 2,047 in size.
std::int64_t dot(std::span<const std::int8_t> x, std::span<const std::int16_t> y);

// y += a * x.
void axpy(double a, std::span<const double> x, std::span<double> y);
void axpy(float a, std::span<const float> x, std::span<float> y);

// y += factor * (x - centre)^2, wherever x is not NaN.
void add_squared_gaps(double factor, double centre, std::span<const double> x, std::span<double> y);

// out = x * y, value by value.
void multiply(std::span<const double> x, std::span<const double> y, std::span<double> out);

// x = (x - shift) * factor.
void rescale(double shift, double factor, std::span<double> x);

// (x, y) = (c x + s y, c y - s x).
void rotate(double c, double s, std::span<double> x, std::span<double> y);

// Entry (i, j) is the dot product of left[i] and right[j], each `rows` long, with the `weights` of the rows if given.
Matrix cross_product(std::span<const double* const> left, std::span<const double* const> right, std::size_t rows,
                     Context& context, std::span<const double> weights = {});
Matrix cross_product(std::span<const float* const> left, std::span<const float* const> right, std::size_t rows,
                     Context& context, std::span<const float> weights = {});
// In double arithmetic.
Matrix cross_product(std::span<const double* const> left, std::span<const float* const> right, std::size_t rows,
                     Context& context);

// Where runs of 4,096 bytes start.
using Pages = std::span<const void* const>;

// The cross product of `columns` with themselves, in half the time. `next`, if given, has an entry for each column:
// memory that the caller will read afterwards, to be fetched meanwhile.
Matrix gram(std::span<const double* const> columns, std::size_t rows, Context& context,
            std::span<const double> weights = {}, Pages next = {});
Matrix gram(std::span<const float* const> columns, std::size_t rows, Context& context,
            std::span<const float> weights = {});

}  // namespace winze
