#pragma once

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include "winze/base/function_ref.h"

namespace winze {

// Runs `check` with the kernels held to each vector target that this processor has.
inline void for_each_target(FunctionRef<void()> check) {
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    check();
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace winze
