#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "support/back_ends.hpp"
#include "support/jobs.hpp"
#include "yoke/runtime/share.hpp"

namespace yoke::test {
namespace {

using nlohmann::json;

// A trace's timed events, by "group/track".
std::map<std::string, std::vector<json>> tracks_of(const Trace& trace) {
  const json root = json::parse(trace.json());
  EXPECT_EQ(root["otherData"]["version"], 1);
  std::map<int, std::string> names;
  std::map<int, double> ends;
  std::map<std::string, std::vector<json>> tracks;
  for (const json& event : root["traceEvents"]) {
    if (event["ph"] == "M") {
      names[event["tid"]] = event["args"]["name"];
      continue;
    }
    const double start = event["ts"];
    EXPECT_GE(start, std::exchange(ends[event["tid"]], start + event["dur"].get<double>()) - 0.002)
        << "events of a lane overlap";
    const std::string& group = names.at(event["pid"]);
    tracks[group == "cpu" || group == "calls" ? group : names.at(event["tid"])].push_back(event);
  }
  return tracks;
}

Index sum(const std::vector<json>& events, const char* unit) {
  Index total = 0;
  for (const json& event : events) total += event["args"].value(unit, Index{0});
  return total;
}

class Traces : public OnEachBackEnd {};
YOKE_ON_EACH_BACK_END(Traces);

TEST_P(Traces, AgreeWithTheReport) {
  const Trace trace;
  const Report report = Jobs{{300, 500}}.run(2, context().with_trace(trace)).second;
  auto tracks = tracks_of(trace);
  ASSERT_EQ(tracks["calls"].size(), 1U);
  const json call = tracks["calls"][0];
  EXPECT_EQ(call["name"], "FloydSteinberg");
  EXPECT_EQ(call["args"]["choice"], std::string(to_string(report.device)) + ": " + report.reason);

  Index up = 0, down = 0;
  for (const DeviceReport& part : report.devices) {
    up += part.bytes_to_device;
    down += part.bytes_from_device;
  }
  EXPECT_EQ(sum(tracks["upload"], "bytes"), up);
  EXPECT_EQ(sum(tracks["download"], "bytes"), down);
  EXPECT_EQ(sum(tracks["cpu"], "cells"), report.work_on(DeviceKind::cpu));
  EXPECT_EQ(tracks["kernels"].empty(), !has_accelerator());
  for (const json& kernel : tracks["kernels"]) {
    EXPECT_EQ(kernel["name"], "FloydSteinberg");
    EXPECT_GE(kernel["ts"].get<double>(), call["ts"].get<double>());
  }
}

TEST(Trace, IsJsonWhenEmptyAndWithAnyNameAndAfterAFailure) {
  const Trace trace;
  EXPECT_TRUE(tracks_of(trace).empty());
  const auto throwing = [](Chunk /*chunk*/) { throw Error("no"); };
  EXPECT_THROW(share(Context().with_trace(trace), {"\"a\\\n\xff"}, uses(), {throwing}), Error);
  const json call = tracks_of(trace)["calls"].at(0);
  EXPECT_EQ(call["name"], "\"a\\\n\uFFFD");
  EXPECT_EQ(call["args"]["choice"], "it did not finish");
}

}  // namespace
}  // namespace yoke::test
