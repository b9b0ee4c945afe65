// The Trace Event format: a device is a "process", and each of its threads or queues a "thread".
#include "yoke/runtime/trace.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "runtime/timeline.hpp"

namespace yoke {
namespace detail {
namespace {

constexpr int format_version = 1;
constexpr Index most_events = 1'000'000;  // 130 MB of text, which viewers still open

std::string quoted(const std::string& text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace

void Timeline::add(const std::string& group, const std::string& track, const Event& event,
                   const std::string& remark) {
  const std::scoped_lock lock(mutex_);
  // A call is added at its end, and matters most, so calls get some room of their own.
  if (count_ >= most_events + (remark.empty() ? 0 : most_events / 10)) {
    ++left_out_;
    return;
  }
  ++count_;
  const auto microseconds = [this](Clock::time_point time) {
    return 1e6 * seconds_between(origin_.start(), time);
  };
  groups_[group][track].push_back({intern(event.name), intern(remark), microseconds(event.start),
                                   microseconds(std::max(event.start, event.end)), event.unit, event.amount});
}

void Timeline::add_here(const Event& event) {
  std::unique_lock lock(mutex_);
  std::string& known = threads_[std::this_thread::get_id()];
  if (known.empty()) known = fmt::format("thread {:02}", threads_.size() - 1);
  const std::string track = known;
  lock.unlock();
  add("cpu", track, event);
}

double Timeline::busy_seconds(const std::string& track) const {
  const std::scoped_lock lock(mutex_);
  std::vector<std::pair<double, double>> spans;
  for (const auto& [group, tracks] : groups_) {
    for (const auto& [name, events] : tracks) {
      if (!name.starts_with(track)) continue;
      for (const Kept& event : events) spans.emplace_back(event.start, event.end);
    }
  }
  std::ranges::sort(spans);
  double sum = 0, reached = 0;
  for (const auto& [start, end] : spans) {
    sum += std::max(0.0, end - std::max(start, reached));
    reached = std::max(reached, end);
  }
  return 1e-6 * sum;
}

std::size_t Timeline::intern(const std::string& text) {
  return texts_.try_emplace(text, texts_.size()).first->second;
}

std::string Timeline::json() const {
  const std::scoped_lock lock(mutex_);
  std::vector<std::string> texts(texts_.size());
  for (const auto& [text, number] : texts_) texts[number] = quoted(text);

  std::string out =
      fmt::format(R"({{"otherData":{{"format":"yoke trace","version":{},"events_left_out":{}}},)"
                  R"("displayTimeUnit":"ms","traceEvents":[)",
                  format_version, left_out_);
  const auto write = std::back_inserter(out);
  int id = 0;  // of the latest group or lane
  const auto declare = [&](const char* what, int group, const std::string& name) {
    ++id;
    fmt::format_to(write,
                   "\n"
                   R"({{"ph":"M","name":"{}_name","pid":{},"tid":{},"args":{{"name":{}}}}},)",
                   what, group, id, quoted(name));
    return id;
  };
  for (const auto& [group_name, tracks] : groups_) {
    const int group = declare("process", id + 1, group_name);
    for (auto [track, events] : tracks) {
      // Viewers drop events that overlap without nesting, so those go into further lanes.
      std::ranges::sort(events, {}, &Kept::start);
      std::vector<std::pair<int, double>> lanes;  // each one's id, and the end of its last event
      for (const Kept& event : events) {
        auto lane = std::ranges::find_if(lanes, [&](const auto& each) { return each.second <= event.start; });
        if (lane == lanes.end()) lane = lanes.emplace(lanes.end(), declare("thread", group, track), 0);
        lane->second = event.end;
        fmt::format_to(write,
                       "\n"
                       R"({{"ph":"X","name":{},"pid":{},"tid":{},"ts":{:.3f},"dur":{:.3f},"args":{{"{}":{})",
                       texts[event.name], group, lane->first, event.start, event.end - event.start,
                       event.unit, event.amount);
        if (texts[event.remark].size() > 2) out += R"(,"choice":)" + texts[event.remark];
        out += "}},";
      }
    }
  }
  if (out.back() == ',') out.pop_back();
  return out + "\n]}\n";
}

}  // namespace detail

Trace::Trace() : timeline_(std::make_shared<detail::Timeline>()) {}

std::string Trace::json() const { return timeline_->json(); }

}  // namespace yoke
