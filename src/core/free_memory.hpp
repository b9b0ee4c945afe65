// How much more host memory this process can fill. The system grants more than it has, and kills a process
// that goes on to use it, so a job whose output may be huge asks first.
#pragma once

#include <algorithm>
#include <fstream>
#include <optional>
#include <string>

#include "yoke/core/config.hpp"

namespace yoke::detail {

/// The number after `key` in a file of words, or with no key its first.
inline std::optional<Index> number_in(const std::string& path, const std::string& key = "") {
  std::ifstream file(path);
  for (std::string word; !key.empty() && file >> word && word != key;) {
  }
  Index number = 0;
  return file >> number ? std::optional(number) : std::nullopt;
}

/// What the system has available, or less if a container's control group, of version 2 or 1, allows less. The
/// files are looked for under `root`.
inline Index free_host_bytes(const std::string& root = "") {
  Index free = 1024 * number_in(root + "/proc/meminfo", "MemAvailable:").value_or(Index{1} << 50);
  const auto bound_by = [&](const std::string& folder, const char* limit, const char* held) {
    if (const auto most = number_in(root + folder + limit))
      free = std::min(free, *most - number_in(root + folder + "memory.stat", held).value_or(0));
  };
  bound_by("/sys/fs/cgroup/", "memory.max", "anon");
  bound_by("/sys/fs/cgroup/memory/", "memory.limit_in_bytes", "total_rss");
  return std::max<Index>(free, 0);
}

/// Less is taken to fit, since asking takes as long as filling a megabyte.
inline constexpr Index least_asked_bytes = Index{64} << 20;

inline bool fits_on_host(double bytes) {
  return bytes < least_asked_bytes || bytes <= static_cast<double>(free_host_bytes());
}

}  // namespace yoke::detail
