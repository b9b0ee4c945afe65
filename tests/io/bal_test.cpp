#include "yoke/io/bal.hpp"

#include <cstring>

#include "scratch.hpp"
#include "yoke/io/ply.hpp"

namespace yoke::io::test {
namespace {

using testing::ElementsAre;

class Bal : public Scratch {};

const std::string head = "1 2 2\n0 1 -3.5e+01 2\n0 0 4 5\n", camera = "1\n2\n3\n4\n5\n6\n7\n8\n9\n";

TEST_F(Bal, ReadsNumbersInLinesOfAnyLength) {
  for (
      const std::string& text :
      {head + camera + "10\n11\n12\n13\n14\n15\n", head + "1 2 3 4 5 6 7 8 9\n10 11 12\n13 14 15"s,
       "\xEF\xBB\xBF# made up\r\n1\t2 2 \r\n\r\n0 1 -35 +2\r\n 0 0 4. 5\r\n1 2 3 4 5 6 7 8 9 10 # a point\r\n11 12 13 14 15 \r\n"s}) {
    const BundleProblem problem = read_bal(file(text));
    EXPECT_THAT(problem.camera_indices, ElementsAre(0, 0));
    EXPECT_THAT(problem.point_indices, ElementsAre(1, 0));
    EXPECT_THAT(problem.pixels, ElementsAre(-35, 2, 4, 5));
    EXPECT_THAT(problem.cameras, ElementsAre(1, 2, 3, 4, 5, 6, 7, 8, 9));
    EXPECT_THAT(problem.points, ElementsAre(10, 11, 12, 13, 14, 15));
  }
  EXPECT_TRUE(read_bal(file("0 0 0")).cameras.empty());
}

TEST_F(Bal, RefusesWithTheLineAndTheCause) {
  const std::string rest = camera + "10.0\n11.0\n12.0\n13.0\n14.0\n15.0\n";
  const std::string with_nan = head + "nan\n" + rest;
  for (const auto& [bytes, message] : std::vector<Refused>{
           {"# nothing\n", "in: has only comments"},
           {"1 2\n", "in:1: the number of observations is missing"},
           {"1 -2 3\n", "in:1: the number of points -2 is negative"},
           {"1 2 2000000000\n" + rest, "in:1: promises 1 cameras, 2 points and 2000000000 observations, but"},
           {"1 2 2\n0 2 1 1\n0 0 4 5\n" + rest, "in:2: the point 2 is not among the 2, which count from 0"},
           {"1 2 2\n0 1 1 1\n-1 0 4 5\n" + rest, "in:3: the camera -1 is not among"},
           {"1 2 2\n0 1 1 1 1\n0 0 4 5\n" + rest, "in:2: there is a field too many"},
           {"1 2 2\n0 1 1 inf\n0 0 4 5\n" + rest, "in:2: y is inf, and must be finite"},
           {"1 2 3\n0 1 1 1\n0 0 4 5\n0.5\n" + rest,
            "in:4: the camera '0.5' is not a whole number (observation 3 of 3)"},
           {with_nan, "in:4: a camera's number 'nan'"},
           {head + camera + "10.00\n11.00\n12.00\n13.00\n",
            "in:1: promises 2 points, but the file ends after 1"},
           {head + rest + "16\n", "in:19: there is more after the 1 cameras and 2 points"},
           {"BZh91AY&SY\0\1\2"s, "in: is a bzip2 archive"}}) {
    EXPECT_THAT(refusal(read_bal, bytes), testing::StartsWith(message));
  }
}

TEST_F(Bal, WhatIsWrittenReadsBackToTheBit) {
  const BundleProblem problem{
      {0.1, 1.0 / 3, -2.2250738585072014e-308, 1e300, 0, 6, 7, 8, 9}, {1, 2, 3}, {0}, {0}, {-0.3, 1e-7}};
  write_bal(path("out"), problem);
  EXPECT_THAT(content("out"), testing::StartsWith("1 1 1\n0 0 -0.3 1e-07\n0.1\n"));
  EXPECT_EQ(read_bal(path("out")).cameras, problem.cameras);
  EXPECT_THROW(write_bal(path("bad"), BundleProblem{{1}, {}, {}, {}, {}}), Error);
  EXPECT_THAT(listing(), ElementsAre("out"));
}

TEST_F(Bal, APointCloudHasEachGroupInItsColour) {
  const std::vector<double> one{1, 2, 3}, two{4, 5, 6, 7, 8, 9};
  write_ply(path("out"), {{{one, {1, 2, 3}}, {two, {'r', 'g', 'b'}}}});
  const std::string bytes = content("out"), body = bytes.substr(bytes.find("end_header\n") + 11);
  EXPECT_THAT(bytes, testing::StartsWith("ply\nformat binary_little_endian 1.0\nelement vertex 3\n"));
  ASSERT_EQ(body.size(), 3U * 27);
  double last[3];
  std::memcpy(last, &body[54], sizeof last);
  EXPECT_THAT(last, ElementsAre(7, 8, 9));
  EXPECT_EQ(body.substr(78), "rgb");
}

}  // namespace
}  // namespace yoke::io::test
