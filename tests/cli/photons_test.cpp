#include <fmt/core.h>

#include "cli/program.hpp"
#include "yoke/io/numbers.hpp"

namespace yoke::test {
namespace {

using testing::HasSubstr, testing::UnorderedElementsAre;

// With a run for each name, of ten lines.
std::string mci(const std::vector<std::string>& names, const std::string& layer = "1 10 90 0.75 0.02") {
  std::string text = "1.0\n" + std::to_string(names.size()) + "\n";
  for (const std::string& name : names)
    text += fmt::format("{} A\n500\n0.01 0.02\n2 3 4\n1\n1\n{}\n1\n\n\n", name, layer);
  return text;
}

std::vector<std::string> names_in(const fs::path& folder) {
  std::vector<std::string> names;
  for (const auto& entry : fs::directory_iterator(folder)) names.push_back(entry.path().filename());
  return names;
}

TEST_F(Program, PrintsALineForEachRunOfPhotonsAndWritesNothing) {
  write("in.mci", mci({"one.mco", "two.mco"}));
  const auto lines = json_lines(run("photons in.mci --photons 40000 --seed 5 --json").out);
  ASSERT_EQ(lines.size(), 2U);
  EXPECT_EQ(lines[1]["name"], "two.mco");
  EXPECT_EQ(lines[1]["photons"], 40000);
  EXPECT_NEAR(lines[0]["transmitted"].get<double>(), 0.66096, 0.007);
  EXPECT_NEAR(lines[0]["transmitted_error"].get<double>(), 0.00165, 0.0001);
  EXPECT_NE(lines[0]["diffuse"], lines[1]["diffuse"]);
  const auto again = json_lines(run("photons - --photons 40000 --seed 6 --threads 1 --json <in.mci").out);
  EXPECT_EQ(again.at(0)["diffuse"], lines[1]["diffuse"]);
  EXPECT_THAT(run("photons in.mci").out, HasSubstr("\n1\ttwo.mco\t500\t1\t0\t0."));
  EXPECT_FALSE(exists("one.mco"));
  expect_refusal("photons in.mci --photons 0", 2, "--photons");
  expect_refusal("photons in.mci --format npy", 2, "--format needs -o");
  expect_refusal("photons a.fa", 1, "a.fa:1: an MCML input starts with its version");
}

TEST_F(Program, TellsOfPhotonRunsBeyondTheStatedNumber) {
  write("in.mci", mci({"one.mco", "two.mco"}).replace(4, 1, "1"));
  const Outcome outcome = run("photons in.mci --json");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(json_lines(outcome.out).size(), 1U);
  EXPECT_THAT(outcome.err, HasSubstr("in.mci:13: the file states 1 as its number of runs"));
}

TEST_F(Program, WritesPhotonsTalliesAsAsked) {
  write("in.mci", mci({"slab.mco"}));
  const auto line =
      json_lines(run("photons in.mci --photons 70 -o new/folder --format both --json").out).at(0);
  EXPECT_THAT(read("new/folder/slab.mco"), HasSubstr("\n70\t"));
  EXPECT_EQ(names_in(path("new/folder")).size(), 10U);
  const auto table = [&](const std::string& name) {
    return std::get<Matrix<double>>(io::read_numbers(path("new/folder/slab." + name + ".npy")));
  };
  EXPECT_EQ(table("A_l")(0, 0), line["absorbed"]);
  EXPECT_EQ(table("A_rz").columns(), 2);
  EXPECT_EQ(table("Tt_ra").rows(), 3);
  EXPECT_GT(table("Tt_a")(0, 0), 10 * table("Rd_a")(0, 0));
  EXPECT_EQ(run("photons in.mci -o arrays --format npy").status, 0);
  EXPECT_FALSE(exists("arrays/slab.mco"));
}

TEST_F(Program, KeepsPhotonsFilesInTheirFolderAndApart) {
  write("in.mci",
        mci({"../up.mco", path("absolute.mco"), "C:\\old\\dos.MCO", "up.mco", "UP-3.mco", "run.sh"}));
  const Outcome outcome = run("photons in.mci -o to");
  EXPECT_THAT(outcome.err, HasSubstr("in.mci:33: this run's output is named up-3.mco"));
  EXPECT_THAT(names_in(path("to")), UnorderedElementsAre("up.mco", "absolute.mco", "dos.MCO", "up-3.mco",
                                                         "UP-3-4.mco", "run.sh.mco"));
  EXPECT_FALSE(exists("up.mco") || exists("absolute.mco"));
}

// The first run would take days.
TEST_F(Program, ChecksEveryPhotonsFileBeforeTheWork) {
  const std::string command = "photons in.mci --photons 1000000000000 -o to";
  for (const char* name : {"..", "folder/", ".profile"}) {
    write("in.mci", mci({"a.mco", name}));
    expect_refusal(command, 1, "in.mci:13: the output name must end in a file's name");
  }
  write("in.mci", mci({"a.mco", "b.mco"}));
  expect_refusal("photons in.mci -o b.txt/to", 1, "cannot be made a folder");
  fs::create_directories(path("to/b.A_z.npy"));
  expect_refusal(command + " --format npy", 1, "b.A_z.npy: is there, and is no plain file");
  fs::create_symlink("../elsewhere", path("to/b.mco"));
  expect_refusal(command, 1, "b.mco: is a symbolic link");
  EXPECT_FALSE(exists("elsewhere") || exists("to/a.mco"));
  fs::copy_file(path("in.mci"), path("a.mco"));
  expect_refusal("photons a.mco -o .", 1, "a.mco: is the input");
}

TEST_F(Program, TellsOfPhotonsThatWereGivenUp) {
  write("in.mci", mci({"a.mco"}, "1 0 90 1 1e8"));
  const Outcome outcome = run("photons in.mci --max-steps 50 --json");
  EXPECT_EQ(json_lines(outcome.out).at(0)["unfinished"], 1);
  EXPECT_THAT(outcome.err, HasSubstr("in.mci:3: 1 of the weight was still on its way after 50 steps"));
}

}  // namespace
}  // namespace yoke::test
