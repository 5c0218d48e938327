#pragma once

#include "winze/base/context.h"

namespace winze {

// While one lives, this thread's calls of `Context::progress` are not heard: a job made of many fits would otherwise
// see its bar jump with each of them.
class MutedProgress {
 public:
  MutedProgress();
  ~MutedProgress();
  MutedProgress(const MutedProgress&) = delete;
  MutedProgress& operator=(const MutedProgress&) = delete;

  // For the job that did the muting; heard unless it is itself inside such a job.
  static void report(Context& context, std::string_view stage, double share_done);
};

}  // namespace winze
