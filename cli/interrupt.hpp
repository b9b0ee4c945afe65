// Ctrl-C. It cancels the job, so that results so far are flushed and a trace is written. The program then
// ends by the signal, as a shell expects. If that takes half a second, as when it is reading, it ends
// regardless.
#pragma once

#include <stop_token>
#include <thread>

namespace yoke::cli {

/// There may be one at a time.
class Interrupt {
 public:
  Interrupt();
  /// Ends the program if it was interrupted.
  ~Interrupt();

  std::stop_token token() const { return source_.get_token(); }

 private:
  std::stop_source source_;
  std::thread watcher_;
};

}  // namespace yoke::cli
