#include "runtime/profile_format.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

namespace yoke::detail {
namespace {

using Json = nlohmann::json;

constexpr const char* format_name = "yoke profile";
constexpr int format_version = 1;
// Paces are relative to the cost models. Raise this when a model or a kernel changes its times by much.
constexpr int model_version = 1;
constexpr int most_depth = 8;

Json to_json(const Profile::Host& host) {
  return {{"cpu", host.cpu.name},
          {"isa", host.cpu.architecture},
          {"threads", host.cpu.processors},
          {"gpu_sms", host.gpu_sms},
          {"test_devices", host.test_devices}};
}

[[noreturn]] void damaged(const std::string& how) { throw Error("it is damaged (" + how + ")"); }

double number(const Json& value, const char* name, double least, double most) {
  if (!value.is_number() || value.get<double>() < least || value.get<double>() > most) {
    damaged(fmt::format("{} is not a number from {} to {}", name, least, most));
  }
  return value.get<double>();
}

double field(const Json& object, const char* name, double least, double most) {
  return number(object.contains(name) ? object[name] : Json(), name, least, most);
}

const Json& list(const Json& object, const char* name) {
  if (!object.contains(name) || !object[name].is_array()) damaged(fmt::format("{} is not a list", name));
  return object[name];
}

std::string text(const Json& object, const char* name) {
  if (!object.contains(name) || !object[name].is_string()) damaged(fmt::format("{} is not a string", name));
  return object[name];
}

Paces::Entry read_timings(const Json& object) {
  Paces::Entry entry{{text(object, "job"), text(object, "device")},
                     {static_cast<int>(field(object, "log2_rows", 0, 64)),
                      static_cast<int>(field(object, "log2_columns", 0, 64))},
                     {}};
  for (const Json& pace : list(object, "paces")) entry.paces.push_back(number(pace, "a pace", 1e-100, 1e100));
  if (entry.paces.empty()) damaged("a list of paces is empty");
  return entry;
}

Json parse(const std::string& contents) {
  try {
    return Json::parse(contents, [](int depth, Json::parse_event_t /*event*/, Json& /*value*/) {
      if (depth > most_depth) damaged("it is nested too deeply");
      return true;
    });
  } catch (const Json::exception&) {
    damaged("it is not JSON");
  }
}

}  // namespace

std::string describe(const Profile::Host& host) {
  return to_json(host).dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string write_profile(const Profile::Host& host, const StoredProfile& profile) {
  const GpuCosts& costs = profile.facts.costs;
  Json root{{"format", format_name},
            {"version", format_version},
            {"model", model_version},
            {"host", to_json(host)},
            {"gpus", Json::array()},
            {"start_seconds", costs.start_seconds},
            {"page_locked_bytes_per_second", costs.page_locked_bytes_per_second},
            {"pageable_bytes_per_second", costs.pageable_bytes_per_second},
            {"phases", Json::array()},
            {"timings", Json::array()}};
  for (const DeviceInfo& gpu : profile.facts.gpus.value_or(std::vector<DeviceInfo>())) {
    root["gpus"].push_back({{"name", gpu.name}, {"processors", gpu.processors}});
  }
  for (const auto& [shape, phases] : profile.facts.phases) {
    root["phases"].push_back({{"fronts", shape}, {"t_switch", phases.t_switch}, {"t_share", phases.t_share}});
  }
  for (const auto& [key, size, paces] : profile.paces) {
    root["timings"].push_back({{"job", key.job},
                               {"device", key.device},
                               {"log2_rows", size.rows},
                               {"log2_columns", size.columns},
                               {"paces", paces}});
  }
  return root.dump(1, ' ', false, Json::error_handler_t::replace) + '\n';
}

StoredProfile read_profile(const Profile::Host& host, const std::string& contents) {
  const Json root = parse(contents);
  if (!root.contains("format") || root["format"] != format_name)
    damaged("it does not say that it is a profile");
  if (const double version = field(root, "version", 0, 1e9); version != format_version) {
    throw Error(fmt::format("it is stale (its format is version {}, and this yoke reads {})", version,
                            format_version));
  }
  if (field(root, "model", 0, 1e9) != model_version)
    throw Error("it is stale (another version of yoke made it)");
  if (!root.contains("host") || root["host"] != to_json(host)) {
    throw Error(
        "it is stale (it was made for another processor, or other limits on threads or multiprocessors)");
  }

  StoredProfile profile;
  profile.facts.costs = {field(root, "start_seconds", 0, 1e3),
                         field(root, "page_locked_bytes_per_second", 1e3, 1e15),
                         field(root, "pageable_bytes_per_second", 1e3, 1e15)};
  profile.facts.gpus.emplace();
  for (const Json& gpu : list(root, "gpus")) {
    profile.facts.gpus->push_back(
        {DeviceKind::gpu, text(gpu, "name"), static_cast<int>(field(gpu, "processors", 1, 1e6)), 0, ""});
  }
  for (const Json& phases : list(root, "phases")) {
    profile.facts.phases[text(phases, "fronts")] = {static_cast<Index>(field(phases, "t_switch", 0, 1e15)),
                                                    static_cast<Index>(field(phases, "t_share", 0, 1e15))};
  }
  for (const Json& timings : list(root, "timings")) profile.paces.push_back(read_timings(timings));
  return profile;
}

}  // namespace yoke::detail
