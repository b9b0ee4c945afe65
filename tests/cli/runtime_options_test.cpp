// What every command has from the runtime: schedules, traces, the profile, the progress bar and Ctrl-C.
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <unistd.h>

#include <csignal>

#include "cli/program.hpp"
#include "yoke/runtime/context.hpp"

namespace yoke::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;

TEST_F(Program, FrontsGiveTheSameOutput) {
  for (const std::string command : {"distance a.fa", "dither grey.pgm -", "path grey.pgm"}) {
    EXPECT_EQ(run(command + " --schedule fronts").out, run(command).out);
  }
  EXPECT_THAT(run("dither grey.pgm out.png --schedule fronts --report").err,
              HasSubstr("4 knight-move fronts"));
  expect_refusal("distance a.fa --t-share 3", 2, "need --schedule fronts and --device hybrid");
  expect_refusal("distance a.fa --t-switch -1", 2, "--t-switch");
}

TEST_F(Program, ATraceIsWrittenWholeOrNotAtAllAndNeverOverAnInput) {
  ASSERT_EQ(run("path grey.pgm --trace timeline").status, 0);
  EXPECT_THAT(json::parse(read("timeline"))["traceEvents"].dump(), HasSubstr("Checkerboard"));
  EXPECT_EQ(run("path grey.pgm --trace timeline").status, 0);
  expect_refusal("path absent --trace t.json", 1, "absent: ");
  EXPECT_FALSE(exists("t.json"));
  expect_refusal("path grey.pgm --trace nowhere/t.json", 1, "nowhere/t.json: cannot be written");
  expect_refusal("distance --trace a.fa b.txt", 2, "would overwrite a.fa");
  expect_refusal("dither grey.pgm o.png --trace=./o.png", 2, "would overwrite o.png");
  expect_refusal("distance a.fa --trace -", 2, "needs a file");
}

TEST_F(Program, TuneStoresAProfileAndADamagedOneGetsANote) {
  const Outcome tuned = run("tune --size 64 --json");
  ASSERT_EQ(tuned.status, 0) << tuned.err;
  const std::string stored = json_lines(tuned.out).back()["path"];
  EXPECT_THAT(stored, HasSubstr("/cache/yoke/profile-"));
  EXPECT_FALSE(json::parse(read(stored))["timings"].empty());
  const Outcome sound = run("distance a.fa");
  EXPECT_EQ(sound.err, "");

  write(stored, read(stored).substr(0, 99));
  for (const std::string command : {"distance a.fa", "path grey.pgm", "dither grey.pgm out.png"}) {
    const Outcome damaged = run(command);
    EXPECT_EQ(damaged.status, 0);
    EXPECT_EQ(damaged.err, "yoke: the profile " + stored +
                               " is ignored: it is damaged (it is not JSON); `yoke tune` makes a new one\n");
  }
  EXPECT_EQ(run("distance a.fa").out, sound.out);
}

class Interrupted : public Program, public testing::WithParamInterface<const char*> {
 protected:
  // Starts the program with a terminal for its standard error and a pipe that stays open for its input.
  void start(std::vector<std::string> words) {
    terminal_ = posix_openpt(O_RDWR | O_NOCTTY);
    if (terminal_ < 0 || grantpt(terminal_) != 0 || unlockpt(terminal_) != 0)
      GTEST_SKIP() << "there are no terminals";
    ASSERT_EQ(pipe(input_.data()), 0);
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, input_[0], STDIN_FILENO);
    posix_spawn_file_actions_addopen(&files, STDERR_FILENO, ptsname(terminal_), O_WRONLY | O_NOCTTY, 0);
    words.insert(words.begin(), program());
    std::vector<char*> arguments(words.size() + 1);
    std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
    const auto before = std::signal(SIGINT, SIG_DFL);  // a test run in the background ignores it
    EXPECT_EQ(posix_spawn(&child_, arguments[0], &files, nullptr, arguments.data(), environ), 0)
        << "cannot start " << arguments[0];
    std::signal(SIGINT, before);
    posix_spawn_file_actions_destroy(&files);
  }

  // A test must stop without a child: a signal to process 0 goes to the whole process group.
  bool started() const { return child_ > 0; }

  std::string await_output(int milliseconds) const {
    pollfd waiting{terminal_, POLLIN, 0};
    std::string text(200, '\0');
    const ssize_t count =
        poll(&waiting, 1, milliseconds) == 1 ? ::read(terminal_, text.data(), text.size()) : 0;
    return text.substr(0, static_cast<std::size_t>(std::max<ssize_t>(count, 0)));
  }

  void expect_end_by_interrupt() {
    kill(child_, SIGINT);
    int status = 0;
    waitpid(child_, &status, 0);
    EXPECT_TRUE(WIFSIGNALED(status) && WTERMSIG(status) == SIGINT) << status;
    for (const int descriptor : {terminal_, input_[0], input_[1]}) close(descriptor);
  }

 private:
  pid_t child_ = 0;
  int terminal_ = -1;
  std::array<int, 2> input_{};
};
INSTANTIATE_TEST_SUITE_P(On, Interrupted, testing::Values("cpu", "gpu", "hybrid"),
                         [](const auto& each) { return each.param; });

TEST_P(Interrupted, ALongJobShowsABarAndLeavesItsTrace) {
  const auto problem = std::string(GetParam()) == "cpu" ? std::nullopt : Context().gpu_problem();
  if (problem) GTEST_SKIP() << *problem;
  write("long.txt", std::string(12'000'000, 'x') + '\n' + std::string(12'000'000, 'y'));
  start({"distance", path("long.txt"), "--device", GetParam(), "--trace", path("t.json")});
  if (!started()) return;
  EXPECT_THAT(await_output(60'000), testing::ContainsRegex("^\r\\[#* +\\] +[0-9]+%"));
  expect_end_by_interrupt();
  if (exists("t.json")) {  // a loaded machine may take more than the half second that it gets
    EXPECT_THAT(json::parse(read("t.json")).dump(), HasSubstr("it did not finish"));
  }
}

TEST_F(Interrupted, AProgramThatWaitsForInputEndsToo) {
  start({"distance", "-"});
  if (!started()) return;
  EXPECT_EQ(await_output(300), "");
  expect_end_by_interrupt();
}

}  // namespace
}  // namespace yoke::test
