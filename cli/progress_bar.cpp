#include "progress_bar.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdio>
#include <mutex>

namespace yoke::cli {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::seconds delay{1};
constexpr std::chrono::milliseconds refresh{100};
constexpr std::size_t width = 30;
constexpr std::size_t line_width = width + 7;

std::mutex mutex;
Clock::time_point next_drawing;
std::atomic<bool> is_shown = false;

}  // namespace

bool start_progress() {
  const std::scoped_lock lock(mutex);
  next_drawing = Clock::now() + delay;
  return isatty(STDERR_FILENO) == 1;
}

void show_progress(double fraction) {
  const std::scoped_lock lock(mutex);
  if (Clock::now() < next_drawing) return;
  next_drawing = Clock::now() + refresh;
  fraction = std::clamp(fraction, 0.0, 1.0);
  const std::string done(static_cast<std::size_t>(fraction * width), '#');
  std::fputs(fmt::format("\r[{:<{}}] {:>3}%", done, width, static_cast<int>(100 * fraction)).c_str(), stderr);
  is_shown = true;
}

// With spaces, which every terminal understands. Two more cover the ^C that it may have echoed.
void hide_progress() {
  if (!is_shown) return;
  const std::scoped_lock lock(mutex);
  std::fputs(('\r' + std::string(line_width + 2, ' ') + '\r').c_str(), stderr);
  is_shown = false;
}

}  // namespace yoke::cli
