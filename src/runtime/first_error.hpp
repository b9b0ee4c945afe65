// Carries an exception from any of a call's threads to its caller.
#pragma once

#include <atomic>
#include <exception>
#include <mutex>

namespace yoke::detail {

class FirstError {
 public:
  /// Runs `work`, and keeps what it throws, unless an earlier exception is kept.
  template <class Work>
  void guard(const Work& work) noexcept {
    try {
      work();
    } catch (...) {
      const std::scoped_lock lock(mutex_);
      if (!error_) error_ = std::current_exception();
      failed_ = true;
    }
  }

  explicit operator bool() const { return failed_; }

  /// Once the other threads have ended.
  void rethrow() const {
    if (error_) std::rethrow_exception(error_);
  }

 private:
  std::mutex mutex_;
  std::exception_ptr error_;
  std::atomic<bool> failed_ = false;
};

}  // namespace yoke::detail
