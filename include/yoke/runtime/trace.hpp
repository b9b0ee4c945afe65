// A timeline of what each device did.
#pragma once

#include <memory>
#include <string>

namespace yoke {

namespace detail {
class Timeline;
}

/// Give one to `Context::with_trace`. Copies share the timeline, and any thread may use one.
class Trace {
 public:
  Trace();

  /// Everything so far, in the Trace Event format, which Perfetto and chrome://tracing open.
  std::string json() const;

  /// For yoke's own jobs.
  detail::Timeline& timeline() const { return *timeline_; }

 private:
  std::shared_ptr<detail::Timeline> timeline_;
};

}  // namespace yoke
