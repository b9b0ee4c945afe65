#include "bench_table.hpp"

#include <fmt/format.h>

#include <utility>

namespace yoke::cli {

void BenchTable::add(const BenchLine& line) {
  const bench::Timing& timing = line.timing;
  const double cells = 1e-9 * static_cast<double>(line.cells);
  if (json_) {
    JsonFields fields{{"job", line.job},
                      {"rows", line.rows},
                      {"columns", line.columns},
                      {"cells", line.cells},
                      {"schedule", line.schedule.empty() ? JsonValue(nullptr) : line.schedule},
                      {"device", line.device},
                      {"memory", line.memory},
                      {"seconds", timing.median()},
                      {"gcups", cells / timing.median()},
                      {"gcups_low", cells / timing.most()},
                      {"gcups_high", cells / timing.least()}};
    fields.insert(fields.end(), line.more.begin(), line.more.end());
    print_json(fields);
  } else {
    constexpr auto layout = "{:<16} {:>17}  {:<8} {:<6} {:>10} {:>8}  {}\n";
    if (!std::exchange(has_header_, true))
      print(fmt::format(layout, "job", "size", "schedule", "device", "ms", "GCUPS", "range"));
    const auto rate = [cells](double seconds) {
      const double gcups = cells / seconds;
      return gcups < 0.1 ? fmt::format("{:.2g}", gcups) : fmt::format("{:.2f}", gcups);
    };
    std::string rest = rate(timing.most()) + " to " + rate(timing.least());
    for (const auto& [name, value] : line.more) {
      if (name.starts_with("first_")) continue;
      const auto* word = std::get_if<std::string_view>(&value);
      rest += word != nullptr ? fmt::format(", {} {}", name, *word)
                              : fmt::format(", {} {:.2f}", name, std::get<double>(value));
    }
    print(fmt::format(layout, line.job, fmt::format("{} x {}", line.rows, line.columns), line.schedule,
                      line.device, fmt::format("{:.3f}", timing.median() * 1e3), rate(timing.median()),
                      rest));
  }
  flush();
}

}  // namespace yoke::cli
