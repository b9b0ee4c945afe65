// Runs the yoke program in a folder of its own, which holds a few small inputs.
#pragma once

#include <gmock/gmock.h>
#include <sys/wait.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>
#include <sstream>

namespace yoke::test {

namespace fs = std::filesystem;

struct Outcome {
  int status;
  std::string out, err;
};

class Program : public testing::Test {
 protected:
  void SetUp() override {
    std::string name = testing::TempDir() + "yoke-XXXXXX";
    ASSERT_NE(mkdtemp(name.data()), nullptr);
    folder_ = name;
    write("a.fa", ">one first\nACGT\n>two\nagt\n>three\nTTTTT\n");
    write("b.txt", "ACGT\nA\n");
    write("grey.pgm", "P2 2 2 255 128 128 128 128\n");
  }
  void TearDown() override { fs::remove_all(folder_); }

  void write(const std::string& name, const std::string& text) const {
    std::ofstream(folder_ / name) << text;
  }
  std::string read(const std::string& name) const {
    std::ostringstream text;
    text << std::ifstream(folder_ / name).rdbuf();
    return text.str();
  }
  bool exists(const std::string& name) const { return fs::exists(folder_ / name); }

  fs::path path(const std::string& name) const { return folder_ / name; }

  // The program lies beside this one.
  static fs::path program() { return fs::read_symlink("/proc/self/exe").parent_path() / "yoke"; }

  Outcome run(const std::string& arguments, const std::string& before = "") const {
    return shell(before + " '" + program().string() + "' >out 2>err " + arguments);
  }

  /// For a command that writes to the files `out` and `err`.
  Outcome shell(const std::string& command) const {
    const std::string line =
        "cd '" + folder_.string() + "' && export XDG_CACHE_HOME=$PWD/cache && " + command;
    const int status = std::system(line.c_str());  // NOLINT(bugprone-command-processor)
    return {WEXITSTATUS(status), read("out"), read("err")};
  }

  void expect_refusal(const std::string& arguments, int status, const std::string& text,
                      const std::string& before = "") const {
    const Outcome outcome = run(arguments, before);
    EXPECT_EQ(outcome.status, status) << arguments;
    EXPECT_EQ(outcome.out, "") << arguments;
    EXPECT_THAT(outcome.err, testing::HasSubstr(text));
  }

 private:
  fs::path folder_;
};

inline std::vector<nlohmann::json> json_lines(const std::string& text) {
  std::vector<nlohmann::json> objects;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) objects.push_back(nlohmann::json::parse(line));
  return objects;
}

}  // namespace yoke::test
