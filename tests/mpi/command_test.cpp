// yoke-mpi under mpirun, beside plain yoke.
#include <fmt/core.h>

#include <regex>

#include "cli/program.hpp"
#include "support/inputs.hpp"

namespace yoke::test {
namespace {

using testing::HasSubstr;

struct Line {
  const char* name;
  const char* arguments;
  const char* file = nullptr;  ///< That it writes.
};

// clang-format off
constexpr Line lines[] = {
    {"distance", "distance reads.fa"},
    {"distance_cigar", "distance - targets.fa --cigar --json <reads.fa"},
    {"distance_long", "distance long.fa --metric osa"},
    {"align_top_sam", "align reads.fa /dev/stdin --mode local --top 2 --format sam <targets.fa"},
    {"align_long", "align long.fa --score-only --mode local"},
    {"dtw_nearest_path", "dtw series.csv series.csv --nearest --path --window 4"},
    {"dtw_matrix", "dtw series.csv -o all.npy", "all.npy"},
    {"lbm", "lbm cavity --size 9x8x12 --reynolds 10 --steps 25 --snapshot-every 10 -o a.vtk", "a-20.vtk"},
    {"sor", "sor - --source 2 --json -o a.npy <series.csv", "a.npy"},
    {"sort", "sort numbers.txt -o sorted.npy", "sorted.npy"},
};
// clang-format on

class MpiProgram : public Program {
 protected:
  void SetUp() override {
    Program::SetUp();
    const auto fasta = [](const std::vector<Index>& lengths, unsigned seed) {
      std::string text;
      for (const Index length : lengths) {
        ++seed;
        text += fmt::format(">r{}\n{}\n", seed, random_string<std::string>(length, seed, "ACGT"));
      }
      return text;
    };
    write("reads.fa", fasta(random_values<Index>(40, 1, 1, 400), 0));
    write("targets.fa", fasta({300, 20, 700, 150}, 100));
    write("long.fa", fasta({30'000, 29'000}, 200));
    std::string series;
    int place = 0;
    for (const int value : random_values<int>(20 * 30, 1, -50, 50))
      series += std::to_string(value) + (++place % 30 == 0 ? '\n' : ',');
    write("series.csv", series);
    write("numbers.txt", "3\n1\n2\n");
  }

  static std::string mpirun() {
    return fmt::format("'{}/test-mpirun' --quiet", program().parent_path().string());
  }
  static std::string yoke_mpi() { return fmt::format("'{}-mpi'", program().string()); }

  Outcome run_on(int ranks, const std::string& arguments) const {
    return shell(fmt::format("{} -n {} {} >out 2>err {}", mpirun(), ranks, yoke_mpi(), arguments));
  }

  static void expect_one_message(const Outcome& outcome, int status, const std::string& text) {
    EXPECT_EQ(outcome.status, status);
    EXPECT_EQ(outcome.out, "");
    EXPECT_THAT(outcome.err, HasSubstr(text));
    EXPECT_EQ(std::ranges::count(outcome.err, '\n'), status == 2 ? 2 : 1) << outcome.err;
  }

  /// Starts three ranks on a long job, and runs `action` once rank 0 has staged its output file. $job is
  /// mpirun's process, and the file pidN has the one that it started for rank N.
  Outcome disturb(const std::string& action) const {
    std::string row = "1";
    for (int k = 0; k < 300'000; ++k) row += ",2";
    std::string table;
    for (int k = 0; k < 8; ++k) table += row + '\n';
    write("large.csv", table);
    write("rank.sh", "echo $$ >pid$OMPI_COMM_WORLD_RANK; exec " + yoke_mpi() + " dtw large.csv -o all.npy");
    write("job.sh", fmt::format(R"sh(set -m
child() {{ grep -ls "^PPid:.$(cat pid$1)$" /proc/[0-9]*/status | cut -d / -f 3; }}
{} -n 3 sh rank.sh >out 2>err &
job=$!
until ls -l "/proc/$(child 0)/fd" | grep -qE "$PWD/(#|.yoke-)" || ! kill -0 $job; do sleep 0.05; done
{}
wait $job)sh",
                                mpirun(), action));
    Outcome outcome = shell("bash job.sh 2>/dev/null");
    EXPECT_FALSE(exists("all.npy"));
    return outcome;
  }
};

class MpiLines : public MpiProgram, public testing::WithParamInterface<Line> {};
INSTANTIATE_TEST_SUITE_P(Each, MpiLines, testing::ValuesIn(lines),
                         [](const auto& each) { return each.param.name; });

TEST_P(MpiLines, GiveWhatOneProcessDoes) {
  const auto [name, arguments, file] = GetParam();
  const Outcome expected = run(arguments);
  ASSERT_EQ(expected.status, 0) << expected.err;
  const std::string written = file != nullptr ? read(file) : "";
  ASSERT_NE(expected.out + written, "");
  for (const int ranks : {2, 3}) {
    if (file != nullptr) fs::remove(path(file));
    const Outcome outcome = run_on(ranks, arguments);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_TRUE(outcome.out == expected.out) << "on " << ranks << " ranks";
    EXPECT_TRUE(file == nullptr || read(file) == written) << "on " << ranks << " ranks";
  }
}

TEST_F(MpiProgram, RunsWithoutALauncher) {
  const std::string expected = run("distance reads.fa").out;
  EXPECT_EQ(shell(yoke_mpi() + " >out 2>err distance reads.fa").out, expected);
}

TEST_F(MpiProgram, SpeaksOnce) {
  const std::string help = run("align --help").out;
  EXPECT_EQ(run_on(3, "align --help").out, help);
  EXPECT_EQ(run_on(3, "sort numbers.txt").err,
            "yoke: ranks cannot share this sort command, so rank 0 runs it alone\n");
  const Outcome outcome = run_on(3, "distance reads.fa --report --device cpu --trace t.json");
  EXPECT_TRUE(
      std::regex_match(outcome.err, std::regex("cpu in .*\n  rank 0, .*\n  rank 1, .*\n  rank 2, .*\n")))
      << outcome.err;
  EXPECT_TRUE(nlohmann::json::accept(read("t.json")));
}

TEST_F(MpiProgram, RefusesOnce) {
  expect_one_message(run_on(3, "distance --no-such-option a.fa"), 2, "--no-such-option");
  expect_one_message(run_on(2, "distance a.fa absent.fa"), 1, "absent.fa: cannot be read");
  expect_one_message(run_on(2, "distance a.fa - </dev/null"), 1, "standard input: is empty");
  expect_one_message(run_on(3, "dtw series.csv -o absent/all.npy"), 1, "all.npy: cannot be written");
  expect_one_message(run_on(2, "sort absent.txt : -n 1 " + yoke_mpi() + " devices"), 2, "the same arguments");
}

TEST_F(MpiProgram, EndsIfOneRankLacksAFileOrHasAnother) {
  fs::create_directory(path("other"));
  const std::string line =
      fmt::format("dtw series.csv -o all.npy : -n 1 -wdir other {} dtw series.csv -o all.npy", yoke_mpi());
  expect_one_message(run_on(2, line), 1, "yoke: rank 2: series.csv: cannot be read");
  write("other/series.csv", "1,2,3\n4,5,6\n");
  expect_one_message(run_on(2, line), 1, "rank 2 was not given the same pairs");
  EXPECT_FALSE(exists("all.npy"));
  write("other/series.csv", "1,2,3\n4,5,6\n7,8,9\n");
  expect_one_message(
      run_on(2, fmt::format("sor series.csv : -n 1 -wdir other {} sor series.csv", yoke_mpi())), 1,
      "rank 2 was not given the same grid");
}

TEST_F(MpiProgram, EndsIfARankIsKilled) {
  expect_one_message(disturb("kill -KILL $(child 1)"), 1, "yoke: rank 1 was lost");
}

TEST_F(MpiProgram, EndsOnCtrlC) {
  const Outcome outcome = disturb("kill -INT $job");
  EXPECT_NE(outcome.status, 0);
  EXPECT_EQ(outcome.err, "");
}

}  // namespace
}  // namespace yoke::test
