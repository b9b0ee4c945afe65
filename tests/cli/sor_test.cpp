#include "cli/program.hpp"
#include "yoke/io/numbers.hpp"

namespace yoke::test {
namespace {

using testing::HasSubstr;

class SorCommand : public Program {
 protected:
  nlohmann::json fields(const std::string& arguments) const {
    const Outcome outcome = run("sor --json " + arguments);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return json_lines(outcome.out).at(0);
  }
  double centre(const std::string& arguments) const { return fields(arguments)["centre"].get<double>(); }
};

TEST_F(SorCommand, PutsEachSideInItsPlace) {
  EXPECT_EQ(run("sor --size 3 --top 1 --bottom 2 --left 4 --right -9 --omega 1 -o -").out,
            "1.0\t1.0\t1.0\n4.0\t-0.5\t-9.0\n2.0\t2.0\t2.0\n");
  run("sor --size 4x6 --top 1 --scale 2 -o a.png -o a.npy --precision f32");
  const Matrix<std::uint8_t> greys = io::read_grey_image(path("a.png"));
  ASSERT_EQ(std::pair(greys.rows(), greys.columns()), (std::pair<Index, Index>(8, 12)));
  EXPECT_GT(greys(0, 5), greys(7, 5));
  EXPECT_EQ(std::get<Matrix<float>>(io::read_typed_numbers(path("a.npy"))).columns(), 6);
}

TEST_F(SorCommand, FindsAQuarterOfOneSideInTheCentreByEachMethod) {
  std::vector<Index> sweeps;
  for (const std::string method : {"red-black", "jacobi", "lexicographic"}) {
    const auto found = fields("--size 16 --left 100 --threshold 1e-9 --check-every 7 --method " + method);
    EXPECT_EQ(found["converged"], true);
    EXPECT_NEAR(found["centre"].get<double>(), 25, 1e-6) << method;
    EXPECT_LE(found["change"], 1e-9);
    EXPECT_EQ(found["omega"] == 1, method == "jacobi");
    EXPECT_EQ(sweeps.emplace_back(found["sweeps"]) % 7, 0);
  }
  EXPECT_GT(sweeps[1], 5 * sweeps[0]);
}

TEST_F(SorCommand, TakesAGridAndASource) {
  // The rim is x^2 + y^2, half a unit apart, which the stencil solves exactly.
  write("grid.csv", "A bowl\n0;0,25;1\n0,25;7;1,25\n1;1,25;2\n");
  write("source.txt", "0 0 0\n0 4 0\n0 0 0\n");
  EXPECT_NEAR(centre("grid.csv --source 4 --spacing 0.5"), 0.5, 1e-4);
  EXPECT_NEAR(centre("- --source source.txt --spacing 0.5 --precision f32 <grid.csv"), 0.5, 1e-4);
  EXPECT_NEAR(centre("grid.csv --source -4"), 1.75, 1e-4);
  expect_refusal("sor --size 4x3 --source source.txt", 1,
                 "source.txt: has 3 x 3 numbers, but the grid has 4 x 3");
  expect_refusal("sor grid.csv --source source.txt -o source.txt", 2, "-o would overwrite source.txt");
  expect_refusal("sor grid.csv --source source.txt --trace source.txt", 2,
                 "which the command reads or writes");
}

TEST_F(SorCommand, SaysThatItDidNotConvergeAndCanGoOn) {
  const Outcome outcome = run("sor --size 20 --top 1 --guess 3 --max-sweeps 4 --json -o a.csv");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("did not converge: sweep 4"));
  EXPECT_EQ(json_lines(outcome.out).at(0)["converged"], false);
  EXPECT_GT(json_lines(outcome.out).at(0)["centre"], 2);
  run("sor a.csv --max-sweeps 3 -o a.csv");
  run("sor --size 20 --top 1 --guess 3 --max-sweeps 7 -o b.csv");
  EXPECT_EQ(read("a.csv"), read("b.csv"));
}

TEST_F(SorCommand, RefusesWhatMakesNoSense) {
  write("thin.csv", "1,2,3\n4,5,6\n");
  write("wild.csv", "1,2,3\n4,5,1e300\n7,inf,9\n");
  expect_refusal("sor", 2, "either GRID or --size");
  expect_refusal("sor thin.csv --top 1", 2, "go with --size");
  expect_refusal("sor --size 2x9", 2, "each from 3");
  expect_refusal("sor --size 1000000", 1, "more memory than is free");
  expect_refusal("sor missing.csv --omega 2", 2, "omega");
  expect_refusal("sor --size 9 --top 1e39 --precision f32", 2, "--top is 1e+39");
  expect_refusal("sor --size 9 --source nan", 2, "--source is nan");
  expect_refusal("sor --size 9 -o - --json", 2, "standard output");
  expect_refusal("sor --size 9 -o a.vtk", 2, "must end in one of .npy .csv .tsv .txt .png");
  expect_refusal("sor thin.csv -o missing/a.npy", 1, "missing/a.npy: cannot be written");
  expect_refusal("sor thin.csv", 1, "thin.csv: has 2 x 3 numbers");
  expect_refusal("sor wild.csv", 1, "wild.csv: element [2, 1] is inf");
  expect_refusal("sor wild.csv --precision f32", 1,
                 "element [1, 2] is 1e+300, and not a finite number in f32");
}

}  // namespace
}  // namespace yoke::test
