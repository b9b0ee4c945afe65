// What a Trace holds.
#pragma once

#include <map>
#include <string>
#include <thread>
#include <vector>

#include "runtime/brief_mutex.hpp"
#include "runtime/stopwatch.hpp"
#include "yoke/core/config.hpp"

namespace yoke::detail {

/// Any thread may use one.
class Timeline {
 public:
  /// Something that took a while, with its size: "cells" or "bytes", say.
  struct Event {
    const char* name;
    Clock::time_point start, end;
    const char* unit;  ///< A literal.
    Index amount;
  };

  void add(const std::string& group, const std::string& track, const Event& event,
           const std::string& remark = "");
  /// On the calling thread's track of the CPU.
  void add_here(const Event& event);

  /// For how long something was under way on the tracks of this name.
  double busy_seconds(const std::string& track) const;

  std::string json() const;

 private:
  struct Kept {
    std::size_t name, remark;  // in `texts_`
    double start, end;         // in microseconds
    const char* unit;
    Index amount;
  };

  std::size_t intern(const std::string& text);

  const Stopwatch origin_;
  mutable BriefMutex mutex_;
  std::map<std::string, std::map<std::string, std::vector<Kept>>> groups_;
  std::map<std::string, std::size_t> texts_;
  std::map<std::thread::id, std::string> threads_;
  Index count_ = 0, left_out_ = 0;
};

}  // namespace yoke::detail
