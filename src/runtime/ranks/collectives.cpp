#include "runtime/ranks/collectives.hpp"

#include <fmt/core.h>

#include <cstring>

namespace yoke {

int Ranks::rank() const { return network_ ? network_->rank() : 0; }

int Ranks::count() const { return network_ ? network_->count() : 1; }

namespace detail {

void wait_for(Transfer& transfer, const Monitor& monitor, double awake_seconds) {
  wait_until(
      [&] {
        monitor.check();
        return transfer.is_done();
      },
      awake_seconds);
}

void broadcast(const Ranks& ranks, const Monitor& monitor, int from, void* data, Index bytes) {
  if (ranks.rank() != from)
    return wait_for(*ranks.network().receive(from, Tag::collective, data, bytes), monitor);
  std::vector<std::unique_ptr<Transfer>> transfers;
  for (int other = 0; other < ranks.count(); ++other) {
    if (other != from) transfers.push_back(ranks.network().send(other, Tag::collective, data, bytes));
  }
  for (const auto& transfer : transfers) wait_for(*transfer, monitor);
}

void all_gather(const Ranks& ranks, const Monitor& monitor, const void* own, void* all, Index bytes) {
  std::vector<std::unique_ptr<Transfer>> transfers;
  for (int other = 0; other < ranks.count(); ++other) {
    char* place = static_cast<char*>(all) + other * bytes;
    if (other == ranks.rank()) {
      std::memcpy(place, own, static_cast<std::size_t>(bytes));
      continue;
    }
    transfers.push_back(ranks.network().receive(other, Tag::collective, place, bytes));
    transfers.push_back(ranks.network().send(other, Tag::collective, own, bytes));
  }
  for (const auto& transfer : transfers) wait_for(*transfer, monitor);
}

void require_same(const Ranks& ranks, const Monitor& monitor, const char* what,
                  std::initializer_list<Index> sizes) {
  const std::string_view bytes(reinterpret_cast<const char*>(sizes.begin()), sizes.size() * sizeof(Index));
  const std::vector<std::size_t> all = all_gather(ranks, monitor, std::hash<std::string_view>()(bytes));
  for (std::size_t rank = 1; rank < all.size(); ++rank) {
    if (all[rank] != all[0])
      throw Error(fmt::format("rank {} was not given the same {} as rank 0", rank, what));
  }
}

}  // namespace detail
}  // namespace yoke
