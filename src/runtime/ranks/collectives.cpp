#include "runtime/ranks/collectives.hpp"

#include <cstring>

#include "runtime/waiting.hpp"

namespace yoke {

int Ranks::rank() const { return network_ ? network_->rank() : 0; }

int Ranks::count() const { return network_ ? network_->count() : 1; }

namespace detail {

void wait_for(Transfer& transfer, const Monitor& monitor) {
  wait_until(
      [&] {
        monitor.check();
        return transfer.is_done();
      },
      longest_awake_wait);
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

}  // namespace detail
}  // namespace yoke
