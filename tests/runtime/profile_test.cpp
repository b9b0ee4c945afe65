// Storing what has been measured, and every way in which the file can be wrong.
#include <nlohmann/json.hpp>

#include "io/scratch.hpp"
#include "runtime/runtime.hpp"
#include "support/jobs.hpp"

namespace yoke::test {
namespace {

using nlohmann::json;
using testing::ElementsAre;
using testing::HasSubstr;

class Profiles : public io::test::Scratch {
 protected:
  Context make() const {
    return Context({.threads = 1, .test_devices = {{.memory_bytes = 1 << 24}}, .profile = path("in")});
  }

  Report run(const Context& context) const { return jobs_.run(0, context).second; }

  json tuned() const {
    const Context context = make();
    tune_gpu_costs(context);
    EXPECT_EQ(tune(context, [this](const Context& each) { run(each); }).size(), 3U);
    context.runtime().profile().set_phases("horizontal", {0, 12});
    EXPECT_EQ(save_profile(context), path("in"));
    return json::parse(std::ifstream(path("in")));
  }

  void expect_ignored(const std::string& contents, const std::string& why) const {
    file(contents);
    const Context context = make();
    context.devices();
    EXPECT_TRUE(context.runtime().paces().entries().empty());
    EXPECT_EQ(context.runtime().profile().costs().pageable_bytes_per_second,
              GpuCosts().pageable_bytes_per_second);
    EXPECT_THAT(run(context).notes,
                ElementsAre(testing::AllOf(HasSubstr(path("in") + " is ignored"), HasSubstr(why))));
  }

 private:
  Jobs jobs_{{2000, 3000}};
};

TEST_F(Profiles, ALaterContextKnowsWhatAnEarlierOneMeasured) {
  EXPECT_THAT(run(make()).reason, testing::Not(HasSubstr("(timed)")));
  const json stored = tuned();
  const Context context = make();
  const Report report = run(context);
  EXPECT_THAT(report.reason, HasSubstr("on the CPU (timed)"));
  EXPECT_TRUE(report.notes.empty());
  EXPECT_EQ(context.runtime().profile().phases("horizontal")->t_share, 12);
  EXPECT_EQ(context.runtime().profile().costs().pageable_bytes_per_second,
            stored["pageable_bytes_per_second"]);
  save_profile(make());
  EXPECT_EQ(json::parse(std::ifstream(path("in"))), stored);
}

TEST_F(Profiles, AStaleOneIsIgnoredWithANote) {
  const json stored = tuned();
  const auto changed = [&](const char* place, const json& value) {
    json copy = stored;
    copy[json::json_pointer(place)] = value;
    return copy.dump();
  };
  expect_ignored(changed("/version", 2), "its format is version 2, and this yoke reads 1");
  expect_ignored(changed("/model", 0), "another version of yoke");
  expect_ignored(changed("/host/cpu", "6502"), "another processor");
  expect_ignored(changed("/gpus/0/name", "Voodoo"), "other GPUs");
}

TEST_F(Profiles, ADamagedOneIsIgnoredWithANote) {
  const json stored = tuned();
  const std::string text = stored.dump();
  for (const std::string& broken :
       {std::string(), text.substr(0, text.size() / 2), std::string("\0\xff", 2), std::string("[]"),
        std::string("7"), std::string("1e999"), std::string(100'000, '[')}) {
    expect_ignored(broken, "damaged");
  }
  const json leaves = stored.flatten();
  for (const auto& [place, value] : leaves.items()) {
    if (place.starts_with("/timings/") && !place.starts_with("/timings/0/")) continue;
    for (const json& wrong : {json(), json(-1), json::array()}) {
      SCOPED_TRACE(place + " = " + wrong.dump());
      json copy = stored;
      copy[json::json_pointer(place)] = wrong;
      expect_ignored(copy.dump(), place.starts_with("/host/") ? "stale" : "damaged");
    }
  }
}

TEST_F(Profiles, SavingReplacesABadOneAndEndsTheNote) {
  file("junk");
  const Context context = make();
  save_profile(context);
  EXPECT_TRUE(run(context).notes.empty());
  EXPECT_TRUE(run(make()).notes.empty());
}

TEST_F(Profiles, OneThatCannotBeWrittenIsAnError) {
  const auto save = [](const std::string& where) {
    save_profile(Context({.test_devices = {{}}, .profile = where}));
  };
  EXPECT_THROW(save(file("") + "/below"), FileError);
  EXPECT_THROW(save(path("")), FileError);
  EXPECT_THAT([&] { save(""); }, testing::ThrowsMessage<Error>(HasSubstr("no place for a profile")));
}

}  // namespace
}  // namespace yoke::test
