// The processes that run one command line. Rank 0 speaks for them all.
#pragma once

#include <functional>
#include <span>

#include "yoke/runtime/context.hpp"

namespace yoke::cli {

struct Team {
  Ranks ranks{};
  /// With the ranks, and with this one's part of the machine. Only if there are several.
  std::function<Context(const ContextOptions&)> shared_context{};
  bool has_terminal = false;  ///< Whether standard error reaches one through the launcher.

  bool is_alone() const { return ranks.count() == 1; }

  /// Runs this rank's part of the program, if all have the same command line. If it throws on any rank, this
  /// throws on all.
  void run(std::span<char* const> words, const std::function<void()>& part) const;

  /// From now on, rank 0 reads standard input and pipes for all. The team must outlive the reading.
  void share_streams() const;
};

/// It is in alone.cpp for `yoke`, and in mpi_team.cpp for `yoke-mpi`.
Team join_team();

}  // namespace yoke::cli
