#include "runtime/share/cpu_crew.hpp"

#include <algorithm>
#include <utility>

#include "runtime/first_error.hpp"
#include "runtime/helpers.hpp"

namespace yoke::detail {

void CpuCrew::reserve() {
  first_hand = &dealer.seat(Dealer::thread_appetite());
  reserved = dealer.reserve(*first_hand);
}

void CpuCrew::run() {
  if (first_hand == nullptr) reserve();
  FirstError error;
  std::mutex tallying;
  const auto work = [&](Dealer::Hand* hand, Interval chunk) noexcept {
    Tally own;
    error.guard([&] {
      if (hand == nullptr) hand = &dealer.seat(Dealer::thread_appetite());
      const Dealer::Fits any = [](Interval /*chunk*/) { return true; };
      if (chunk.empty()) chunk = dealer.take(*hand, any);
      for (; !chunk.empty(); chunk = dealer.take(*hand, any)) {
        monitor.check();
        const Stopwatch stopwatch;
        const double seconds = monitor.time(name, "items", chunk.size(), [&] { body(chunk); });
        own = {own.items + chunk.size(), own.thread_seconds + seconds};
        cpu.help();
        dealer.finish(*hand, chunk, stopwatch.seconds(), seconds);
        after_chunk(chunk);
      }
    });
    if (error) dealer.close();
    if (hand != nullptr) dealer.leave(*hand);
    const std::scoped_lock lock(tallying);
    tally = {tally.items + own.items, tally.thread_seconds + own.thread_seconds};
  };
  {
    Helpers helpers(cpu, [&] { work(nullptr, {}); });
    helpers.call(std::min<Index>(cpu.threads() - 1, dealer.grains_left()));
    if (invite && dealer.grains_left() > 0) invite(helpers.invitation());
    work(std::exchange(first_hand, nullptr), std::exchange(reserved, {}));
  }
  error.rethrow();
}

}  // namespace yoke::detail
