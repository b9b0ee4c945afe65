// Ranks that are threads of one process. As with MPI's large messages, a send is done only once it has been
// received, so an order of waits that could hang there hangs here. And each message shows as done one look
// late, so that they trickle in.
#pragma once

#include <barrier>
#include <cstring>
#include <deque>
#include <functional>
#include <map>
#include <mutex>
#include <thread>
#include <tuple>

#include "runtime/first_error.hpp"
#include "runtime/ranks/network.hpp"
#include "yoke/runtime/context.hpp"

namespace yoke::test {

class ThreadNetwork final : public detail::Network {
  class End;
  using Route = std::tuple<int, int, detail::Tag>;  // from, to

 public:
  /// What the ranks have in common.
  struct Hub {
    explicit Hub(int count) : failed(static_cast<std::size_t>(count)), words(failed.size()), barrier(count) {}

    std::mutex mutex;
    std::map<Route, std::deque<End*>> waiting;  // all sends or all receives
    std::vector<bool> failed;
    std::vector<std::string> words;
    std::barrier<> barrier;
  };

  ThreadNetwork(std::shared_ptr<Hub> hub, int rank) : hub_(std::move(hub)), rank_(rank) {}

  int rank() const override { return rank_; }
  int count() const override { return static_cast<int>(hub_->words.size()); }

  std::unique_ptr<detail::Transfer> send(int to, detail::Tag tag, const void* data, Index bytes) override {
    return std::make_unique<End>(*this, to, true, tag, const_cast<void*>(data), bytes);
  }
  std::unique_ptr<detail::Transfer> receive(int from, detail::Tag tag, void* data, Index bytes) override {
    return std::make_unique<End>(*this, from, false, tag, data, bytes);
  }

  std::vector<std::string> conclude(const std::string& word, bool has_failed) override {
    if (has_failed) set_failed(true);
    hub_->words[static_cast<std::size_t>(rank_)] = word;
    hub_->barrier.arrive_and_wait();
    std::vector<std::string> words = hub_->words;
    set_failed(false);
    hub_->barrier.arrive_and_wait();
    return words;
  }

  /// So that nobody waits for a rank whose thread has ended.
  void leave() {
    set_failed(true);
    hub_->words[static_cast<std::size_t>(rank_)].clear();
    hub_->barrier.arrive_and_drop();
  }

 private:
  class End final : public detail::Transfer {
   public:
    End(const ThreadNetwork& network, int other, bool sends, detail::Tag tag, void* data, Index bytes)
        : hub_(*network.hub_),
          own_(network.rank_),
          other_(other),
          sends_(sends),
          route_(sends ? own_ : other, sends ? other : own_, tag),
          data_(data),
          bytes_(bytes) {
      const std::scoped_lock lock(hub_.mutex);
      if (other < 0 || other >= network.count()) throw Error("there is no rank " + std::to_string(other));
      if (sends && has_failed(other)) throw detail::RankFailed(other);
      std::deque<End*>& queue = hub_.waiting[route_];
      if (queue.empty() || queue.front()->sends_ == sends || has_failed(other)) {
        queue.push_back(this);
        return;
      }
      End& match = *queue.front();
      if (match.bytes_ != bytes) throw Error("the two ends of a message differ in size");
      if (bytes > 0)
        std::memcpy(sends ? match.data_ : data, sends ? data : match.data_, static_cast<std::size_t>(bytes));
      is_done_ = match.is_done_ = true;
      queue.pop_front();
    }

    ~End() override {
      const std::scoped_lock lock(hub_.mutex);
      if (is_done_) return;
      std::erase(hub_.waiting[route_], this);
      hub_.failed[static_cast<std::size_t>(own_)] = true;
    }

    bool is_done() override {
      const std::scoped_lock lock(hub_.mutex);
      if (!is_done_ && has_failed(other_)) throw detail::RankFailed(other_);
      return is_done_ && std::exchange(was_done_, true);
    }

   private:
    bool has_failed(int rank) const { return hub_.failed[static_cast<std::size_t>(rank)]; }

    Hub& hub_;
    int own_, other_;
    bool sends_, is_done_ = false, was_done_ = false;
    Route route_;
    void* data_;
    Index bytes_;
  };

  void set_failed(bool value) {
    const std::scoped_lock lock(hub_->mutex);
    hub_->failed[static_cast<std::size_t>(rank_)] = value;
  }

  std::shared_ptr<Hub> hub_;
  int rank_;
};

/// Runs `body` on a thread for each rank, with a Context of its own, and rethrows the first exception.
inline void on_ranks(const std::vector<ContextOptions>& options,
                     const std::function<void(const Context&)>& body) {
  const int count = static_cast<int>(options.size());
  const auto hub = std::make_shared<ThreadNetwork::Hub>(count);
  detail::FirstError error;
  std::vector<std::jthread> threads;
  threads.reserve(options.size());
  for (int rank = 0; rank < count; ++rank) {
    threads.emplace_back([&, rank] {
      const auto network = std::make_shared<ThreadNetwork>(hub, rank);
      error.guard([&] { body(Context(options[static_cast<std::size_t>(rank)]).with_ranks(Ranks(network))); });
      network->leave();
    });
  }
  threads.clear();
  error.rethrow();
}

inline void on_ranks(int count, const ContextOptions& options,
                     const std::function<void(const Context&)>& body) {
  on_ranks(std::vector(static_cast<std::size_t>(count), options), body);
}

}  // namespace yoke::test
