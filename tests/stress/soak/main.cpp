// yoke_soak: hybrid jobs by the thousand, under load, and cancelled at random moments. It fails on a hang, a
// leak or a changed answer.
#include <fmt/core.h>

#include <charconv>
#include <cstdio>
#include <span>

#include "census.hpp"
#include "jobs.hpp"
#include "round.hpp"
#include "watchdog.hpp"
#include "yoke/core/math.hpp"

namespace yoke::soak {
namespace {

constexpr const char* usage = R"(usage: yoke_soak [--gpu] [--runs N] [--load N] [--seed N]
  --gpu     Use the real card, and not test devices
  --runs N  Make at least so many runs; 1000 by default
  --load N  Keep so many other threads spinning; 1 by default
  --seed N  Of the order of the runs, the places of their data, and the moments of their stops)";

struct Options {
  bool gpu = false;
  Index runs = 1000, load = 1, seed = 1;
};

Options parse(std::span<char*> words) {
  Options options;
  for (auto word = words.begin(); word != words.end(); ++word) {
    const std::string_view name = *word;
    if (name == "--gpu") {
      options.gpu = true;
      continue;
    }
    Index* value = name == "--runs"   ? &options.runs
                   : name == "--load" ? &options.load
                   : name == "--seed" ? &options.seed
                                      : nullptr;
    if (value == nullptr || ++word == words.end()) throw Error(usage);
    const std::string_view digits = *word;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), *value);
    if (error != std::errc() || end != digits.end() || *value < 0) throw Error(usage);
  }
  return options;
}

std::vector<Rig> rigs(bool gpu) {
  const Index ample = Index{gpu ? 2048 : 512} << 20, little = Index{3} << 20;
  const TestDevice slow{.delay = std::chrono::microseconds(100)};
  const auto options = [&](Device device, Index memory, int sms, std::vector<TestDevice> stand_ins) {
    if (gpu) stand_ins.clear();
    return ContextOptions{.device = device,
                          .gpu_sms = gpu ? sms : 0,
                          .gpu_memory = memory,
                          .test_devices = std::move(stand_ins),
                          .profile = ""};
  };
  return {
      {"hybrid", options(Device::hybrid, ample, 0, {{}}), 3},
      {"hybrid in little memory", options(Device::hybrid, little, 0, {{}}), 1, true},
      {gpu ? "hybrid on 8 SMs" : "hybrid on two devices", options(Device::hybrid, ample, 8, {slow, {}}), 2},
      {"auto", options(Device::automatic, ample, 0, {{}}), 3}};
}

// Statics are made on first use, oneTBB starts its workers when it likes, and a driver keeps what it loads.
Census allowance(bool gpu) {
  return {.heap_bytes = 16 << 10,
          .resident_bytes = Index{64} << 20,
          .threads = Context({.profile = ""}).threads() - 1 + (gpu ? 4 : 0),
          .descriptors = gpu ? 8 : 0};
}

// A thread that has been joined, or a task that was offered, may take a moment to go.
bool settles(const Census& before, const Census& allowed) {
  for (int attempt = 0; attempt < 100; ++attempt) {
    const Census now = take_census();
    if (now.heap_bytes - before.heap_bytes <= allowed.heap_bytes &&
        now.resident_bytes - before.resident_bytes <= allowed.resident_bytes &&
        now.threads - before.threads <= allowed.threads &&
        now.descriptors - before.descriptors <= allowed.descriptors)
      return true;
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
  return false;
}

bool soak(const Options& options) {
  if (const auto problem = options.gpu ? Context({.profile = ""}).gpu_problem() : std::nullopt)
    throw DeviceError("--gpu needs a GPU, but " + *problem);
  const std::vector<double> answers = right_answers();
  const Census allowed = allowance(options.gpu);
  std::vector<std::jthread> load(static_cast<std::size_t>(options.load));
  for (std::jthread& thread : load) {
    thread = std::jthread([](const std::stop_token& stop) {
      while (!stop.stop_requested()) {
      }
    });
  }

  // Each rig has a round, and more runs make the rounds longer before they make more of them.
  const std::vector<Rig> all = rigs(options.gpu);
  const Index runs_each =
      std::clamp<Index>(detail::divide_up(options.runs, std::ssize(jobs) * std::ssize(all)), 2, 9);
  std::mt19937_64 random(static_cast<std::uint64_t>(options.seed));
  Tally total;
  std::optional<Census> first;
  for (std::size_t round = 0; round < all.size() || total.finished + total.cancelled < options.runs;
       ++round) {
    const Rig& rig = all[round % all.size()];
    Tally tally = run_round(rig, answers, runs_each, random());
    if (!first) first = take_census();
    if (!settles(*first, allowed))
      tally.faults.push_back("a leak: the first round left " + to_string(*first));
    if (tally.on_both == 0 && rig.options.device == Device::hybrid)
      tally.faults.emplace_back("no run was hybrid");
    fmt::print("{}: {} finished, {} of them on both; {} cancelled; {} refused; then {}\n", rig.name,
               tally.finished, tally.on_both, tally.cancelled, tally.refused, to_string(take_census()));
    for (const std::string& fault : tally.faults) fmt::print("FAILED: {}\n", fault);
    std::fflush(stdout);
    total += tally;
    if (round + 1 >= all.size() && !total.faults.empty()) break;
  }
  fmt::print("seed {}: {} runs finished and {} were cancelled, with {} faults\n", options.seed,
             total.finished, total.cancelled, total.faults.size());
  return total.faults.empty();
}

}  // namespace
}  // namespace yoke::soak

int main(int count, char** words) {
  try {
    return yoke::soak::soak(yoke::soak::parse({words + 1, words + count})) ? 0 : 1;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
  }
}
