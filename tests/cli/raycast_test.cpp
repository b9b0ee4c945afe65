#include "cli/program.hpp"
#include "yoke/io/image.hpp"

namespace yoke::test {
namespace {

using testing::HasSubstr;

// Its volume is 36.
const std::string corner =
    "# vtk DataFile Version 3.0\nt\nASCII\nDATASET UNSTRUCTURED_GRID\nPOINTS 4 float\n0 0 0 6 0 0 0 6 0 0 0 "
    "6\n"
    "CELLS 1 5\n4 0 1 2 3\nCELL_TYPES 1\n10\n";
const std::string fields =
    "CELL_DATA 1\nVECTORS flow float\n0 3 4\nPOINT_DATA 4\nSCALARS heat float\nLOOKUP_TABLE default\n0 1 2 "
    "5\n";

TEST_F(Program, IntegratesTheFieldThatIsNamed) {
  write("a.vtk", corner + fields);
  const auto integral = [&](const std::string& options) {
    return json_lines(run("raycast a.vtk x.png --size 200 --mode integral --json " + options).out)
        .at(0)["integral"]
        .get<double>();
  };
  EXPECT_NEAR(integral(""), 72, 0.1);
  EXPECT_NEAR(integral("--field flow --azimuth 10 --elevation -40"), 180, 0.3);
  EXPECT_NEAR(integral("--constant -1"), -36, 0.1);
  EXPECT_EQ(io::read_grey_image(path("x.png"))(0, 0), 255);
  expect_refusal("raycast a.vtk x.png --field cold", 1, "a.vtk: has no field 'cold'; it has 'flow', 'heat'");
}

TEST_F(Program, RendersAMeshWithItsOwnColours) {
  write("a.vtk", corner);
  write("red.csv", "value,red,green,blue,extinction\n0,1,0,0,50\n");
  const Outcome outcome =
      run("raycast - a.png --size 40x30 --transfer red.csv --background 0000ff --azimuth 45 --report <a.vtk");
  EXPECT_THAT(outcome.out, HasSubstr("volume: 36"));
  EXPECT_THAT(outcome.err, HasSubstr("standard input has no field"));
  EXPECT_THAT(outcome.err, HasSubstr("walk: cpu"));
  const Matrix<Rgb> image = io::read_colour_image(path("a.png"));
  ASSERT_EQ(image.rows(), 30);
  ASSERT_EQ(image.columns(), 40);
  EXPECT_EQ(image(0, 0), (Rgb{0, 0, 255}));
  EXPECT_EQ(image(15, 20), (Rgb{255, 0, 0}));
  run("raycast a.vtk a.npy --size 8 --background none");
  EXPECT_EQ(std::get<Image<float>>(io::read_image(path("a.npy"))).channels, 4);
}

TEST_F(Program, TurnsAMeshInFrames) {
  write("a.vtk", corner + fields);
  EXPECT_EQ(run("raycast a.vtk t.png --size 16 --frames 2 --azimuth 10").out,
            "file\tazimuth\nt-0000.png\t10\nt-0001.png\t190\n");
  run("raycast a.vtk back.png --size 16 --azimuth 190");
  EXPECT_EQ(read("t-0001.png"), read("back.png"));
  EXPECT_NE(read("t-0000.png"), read("back.png"));
}

TEST_F(Program, RefusesToRenderWhatMakesNoSense) {
  write("a.vtk", corner);
  write("bytes.csv", "0,255,0,0,1\n");
  expect_refusal("raycast a.vtk x.png --size 0x5", 2, "WIDTHxHEIGHT");
  expect_refusal("raycast a.vtk x.png --zoom 0", 2, "the zoom is 0");
  expect_refusal("raycast a.vtk x.png --background pink", 2, "'pink'");
  expect_refusal("raycast a.vtk x.png --mode integral --perspective 30", 2, "parallel rays");
  expect_refusal("raycast a.vtk x.png --field a --constant 1", 2, "cannot go with");
  expect_refusal("raycast a.vtk x.png --transfer bytes.csv", 1, "bytes.csv: raycast: a colour");
  expect_refusal("raycast a.fa x.png", 1, "a.fa: is not a legacy VTK file");
  EXPECT_FALSE(exists("x.png"));
}

}  // namespace
}  // namespace yoke::test
