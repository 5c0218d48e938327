#include "winze/kernels/arithmetic.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "winze/kernels/arithmetic.cpp"
#include <hwy/foreach_target.h>

#include "winze/kernels/arithmetic-inl.h"

HWY_BEFORE_NAMESPACE();
namespace winze::HWY_NAMESPACE {

void apply_to_doubles(Op op, const double* left, const double* right, double* out, std::size_t count) {
  compute_all(op, left, right, out, count);
}

}  // namespace winze::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace winze {

HWY_EXPORT(apply_to_doubles);

void apply_op(Op op, const double* left, const double* right, std::span<double> out) {
  HWY_DYNAMIC_DISPATCH(apply_to_doubles)(op, left, right, out.data(), out.size());
}

}  // namespace winze
#endif
