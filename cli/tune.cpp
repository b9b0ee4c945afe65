// Measures this machine, and stores the profile that `auto` reads.
#include "yoke/runtime/tune.hpp"

#include <fmt/format.h>

#include <array>

#include "command.hpp"
#include "output.hpp"
#include "workloads/workload.hpp"
#include "yoke/core/matrix.hpp"
#include "yoke/jobs/distance.hpp"
#include "yoke/jobs/dither.hpp"
#include "yoke/jobs/path.hpp"
#include "yoke/table/tune_fronts.hpp"

namespace yoke::cli {
namespace {

constexpr double most_seconds = 0.25;  // a size that takes longer is a job's last
constexpr int most_side = 16384;

TunedJob distance_job(Index side) {
  return [a = bench::random_values(side, 1, bench::nucleotide),
          b = bench::random_values(side, 2, bench::nucleotide)](const Context& context) {
    distance(context, a, b);
  };
}

std::vector<std::uint8_t> noise(Index side) {
  return bench::random_values(side * side, 1, [](unsigned byte) { return static_cast<std::uint8_t>(byte); });
}

TunedJob dither_job(Index side) {
  return [side, grey = noise(side), output = noise(side)](const Context& context) mutable {
    dither(context, {grey.data(), side, side}, {output.data(), side, side});
  };
}

TunedJob path_job(Index side) {
  return [side, costs = noise(side)](const Context& context) {
    cheapest_path(context, MatrixView<const std::uint8_t>(costs.data(), side, side));
  };
}

struct Job {
  std::string_view name;
  TunedJob (*make)(Index side);
  Pattern pattern;
  Index largest;  // side, as a multiple of --size
  Index cell_rows = 1;
};

constexpr std::array jobs{Job{"distance", distance_job, Pattern::anti_diagonal, 256, 32},
                          Job{"dither", dither_job, Pattern::knight_move, 4},
                          Job{"path", path_job, Pattern::horizontal_two_sided, 4}};

class Tune final : public Command {
 public:
  Help help() const override {
    return {"tune", "Measure this machine, so that --device auto chooses better", "yoke tune"};
  }

  void declare(Arguments& arguments) override {
    arguments.positive("--size", side_, "The side of the middle tables; 4096 by default", most_side);
  }

  void run(const Session& session) override {
    if (session.schedule) throw UsageError("tune measures both schedules, and takes no --schedule");
    session.require_device();
    const Context& context = session.context;
    save_profile(context);  // so that a folder that cannot be written shows now
    const auto problem = context.gpu_problem();
    if (problem) say("no usable GPU, so only the CPU is timed: " + *problem + '\n');
    const bool tunes_all = !problem && context.device() == Device::automatic;
    if (tunes_all) show(session, tune_gpu_costs(context));

    const double part = 1.0 / jobs.size();
    for (const Job& job : jobs) {
      const double start = part * static_cast<double>(&job - jobs.data());
      const double middle = start + (tunes_all ? part / 2 : part);
      time_sizes(session, context.for_part(start, middle), job);
      if (!tunes_all) continue;
      show(session, job,
           tune_fronts(context.for_part(middle, start + part), job.pattern,
                       detail::divide_up(side_, job.cell_rows), side_, job.make(side_)));
    }

    const std::string path = save_profile(context);
    session.json ? print_json({{"step", "profile"}, {"path", path}}) : print("stored in " + path + '\n');
  }

 private:
  void time_sizes(const Session& session, const Context& context, const Job& job) const {
    const auto last = static_cast<double>(job.largest * side_);
    double done = 0;
    for (Index side = std::max(side_ / 4, 1); side <= job.largest * side_; side *= 2) {
      const double end = static_cast<double>(side) / last;
      const auto times = tune(context.for_part(std::exchange(done, end), end), job.make(side));
      std::string line = fmt::format("{:<9} side {:>7}:", job.name, side);
      bool is_last = false;
      for (const auto& [device, seconds] : times) {
        line += fmt::format(" {:>9.2f} ms on {}", 1e3 * seconds, to_string(device));
        is_last |= seconds > most_seconds;
        if (!session.json) continue;
        print_json({{"step", "time"},
                    {"job", job.name},
                    {"side", side},
                    {"device", to_string(device)},
                    {"seconds", seconds}});
      }
      if (!session.json) print(line + '\n');
      flush();
      if (is_last) return;
    }
  }

  static void show(const Session& session, const GpuCosts& costs) {
    if (session.json) {
      return print_json({{"step", "costs"},
                         {"start_seconds", costs.start_seconds},
                         {"page_locked_bytes_per_second", costs.page_locked_bytes_per_second},
                         {"pageable_bytes_per_second", costs.pageable_bytes_per_second}});
    }
    print(fmt::format(
        "starting CUDA costs {:.2f} s; data arrives at {:.1f} GB/s, or {:.1f} if it is page-locked\n",
        costs.start_seconds, 1e-9 * costs.pageable_bytes_per_second,
        1e-9 * costs.page_locked_bytes_per_second));
  }

  static void show(const Session& session, const Job& job, const FrontsSearch& search) {
    const auto trial = [&](std::string_view step, const FrontsTrial& each) {
      print_json({{"step", step},
                  {"job", job.name},
                  {"t_switch", each.t_switch},
                  {"t_share", each.t_share},
                  {"seconds", each.seconds}});
    };
    if (!session.json) {
      return print(fmt::format("{:<9} hybrid fronts: t_switch {} and t_share {} are best, at {:.2f} ms\n",
                               job.name, search.best.t_switch, search.best.t_share,
                               1e3 * search.best.seconds));
    }
    for (const FrontsTrial& each : search.switches) trial("t_switch", each);
    for (const FrontsTrial& each : search.shares) trial("t_share", each);
    trial("phases", search.best);
  }

  int side_ = 4096;
};

}  // namespace

std::unique_ptr<Command> tune_command() { return std::make_unique<Tune>(); }

}  // namespace yoke::cli
