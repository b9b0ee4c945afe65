// scan, sort and histogram.
#include "cli/program.hpp"
#include "yoke/io/numbers.hpp"

namespace yoke::test {
namespace {

using testing::HasSubstr;

TEST_F(Program, ScansAndSortsARowOrAColumn) {
  write("row.csv", "3,-1,4\n");
  write("column.txt", "value\r\n2.5\r\nnan\r\n-1\r\n2.5\r\n");
  EXPECT_EQ(run("scan row.csv").out, "3\n2\n6\n");
  EXPECT_EQ(run("scan - --exclusive <row.csv").out, "0\n3\n2\n");
  EXPECT_EQ(run("scan column.txt --op min").out, "2.5\nnan\nnan\nnan\n");
  EXPECT_EQ(run("sort column.txt").out, "-1.0\n2.5\n2.5\nnan\n");
  EXPECT_EQ(run("sort column.txt --descending --indices").out, "0\n3\n2\n1\n");
  EXPECT_EQ(run("sort row.csv -o row.csv --json").out, "{\"count\":3}\n");
  EXPECT_EQ(read("row.csv"), "-1\n3\n4\n");
}

TEST_F(Program, WritesFloatsThatReadBackAsFloats) {
  write("in.txt", "1.2345678901234568e20\n-0.0\n");
  ASSERT_EQ(run("sort in.txt -o out.txt").status, 0);
  EXPECT_EQ(run("sort out.txt").out, "-0.0\n123456789012345683968.0\n");
  expect_refusal("sort in.txt -o out.txt.gz", 2, "no gzip");
}

TEST_F(Program, RefusesAMissingValueInASingleColumn) {
  write("gap.csv", "v\r\n3\r\n\"\"\r\n1\r\n");
  write("first.csv", "v\n\"\"\n3\n");
  write("titled.csv", "Title\n\"\"\nv\n3\n");
  EXPECT_EQ(run("sort titled.csv").out, "3\n");
  expect_refusal("sort gap.csv --indices", 1, "gap.csv:3: is a missing value");
  expect_refusal("dtw first.csv first.csv", 1, "first.csv:2: is a missing value");
}

TEST_F(Program, TakesATableAsAListOnlyWhenToldHow) {
  write("table.csv", "a,b\n5,2\n1,7\n");
  expect_refusal("sort table.csv", 1, "table.csv: has 2 rows of 2 numbers, and not one list; give --column");
  EXPECT_EQ(run("sort table.csv --column 1").out, "1\n5\n");
  EXPECT_EQ(run("scan table.csv --flat --op max").out, "5\n5\n5\n7\n");
  expect_refusal("sort table.csv --column 3", 1, "has no column 3");
  expect_refusal("sort table.csv --column 1 --flat", 2, "cannot go together");
  expect_refusal("sort table.csv --flat --json", 2, "give -o");
}

TEST_F(Program, SumsIn64BitsAndRefusesAnOverflow) {
  io::write_numbers<int>(path("in.npy"), std::vector{2'000'000'000, 2'000'000'000});
  EXPECT_EQ(run("scan in.npy").out, "2000000000\n4000000000\n");
  ASSERT_EQ(run("sort in.npy -o out.npy").status, 0);
  EXPECT_EQ(read("out.npy"), read("in.npy"));
  write("large.txt", "9223372036854775807\n1\n-5\n");
  expect_refusal("scan large.txt -o out.txt", 1, "large.txt: scan: a sum is beyond the range of its 64-bit");
  EXPECT_FALSE(exists("out.txt"));
}

TEST_F(Program, CountsNumbersInBins) {
  write("v.txt", "-1 0\n0.5 3\n1 nan\n");
  const Outcome outcome = run("histogram v.txt --bins 2");
  EXPECT_EQ(outcome.out, "low\thigh\tcount\n-1\t1\t3\n1\t3\t2\n");
  EXPECT_THAT(outcome.err, HasSubstr("in no bin: 1"));
  EXPECT_EQ(json_lines(run("histogram --range -1 0 v.txt --column 1 --bins 2 --json").out).at(0),
            nlohmann::json::parse(R"({"counts": [1, 0], "low": -1, "high": 0, "outside": 2})"));
  expect_refusal("histogram v.txt --range 2 1", 2, "lower edge first");
  expect_refusal("histogram v.txt --range 0 nan", 2, "not a finite number");
}

TEST_F(Program, CountsAnImagesLevelsByChannel) {
  write("colour.ppm", "P3 2 1 255 0 100 255 0 200 255\n");
  EXPECT_EQ(run("histogram colour.ppm --bins 2").out, "level\tred\tgreen\tblue\n0\t2\t1\t0\n128\t0\t1\t2\n");
  write("deep.pgm", "P2 1 1 65535 40000\n");
  const auto line = json_lines(run("histogram deep.pgm --json").out).at(0);
  EXPECT_EQ(line["channel"], "grey");
  EXPECT_EQ(line["counts"].size(), 65536U);
  EXPECT_EQ(line["counts"][40000], 1);
  expect_refusal("histogram grey.pgm --bins 257", 2, "has 256 levels");
  expect_refusal("histogram grey.pgm --range 0 1", 2, "IN is an image");
}

}  // namespace
}  // namespace yoke::test
