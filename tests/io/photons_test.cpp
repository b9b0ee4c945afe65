// MCML's files.
#include "scratch.hpp"
#include "yoke/io/mcml.hpp"

namespace yoke::io::test {
namespace {

using testing::HasSubstr, testing::StartsWith;

using Mcml = Scratch;

const std::string sample = "1.0\n1\nout.mco A\n100\n0.1 0.2\n3 2 1\n1\n1.1\n1.4 2 30 0.5 0.25\n1.2\n";

std::string with(const std::string& from, const std::string& to) {
  return std::string(sample).replace(sample.find(from), from.size(), to);
}

TEST_F(Mcml, ReadsSeveralRunsAsPeopleTypeThem) {
  const auto [runs, unread_from] =
      read_mci(file("\xEF\xBB\xBF# title\r\n1 # version\r\n2\r\n\r\nold\\a.mco\tb#binary\r\n1E10\r\n20E-4 "
                    ".5\r\n3 2 1\r\n2\r\n1\r\n"
                    " 1.5 0 0 0 0.1#glass\r\n1.4\t2\t30\t-0.5\t1.0E+8  \r\n1.2\r\n" +
                    sample.substr(6) + "not_asked_for.mco A\n5"));
  ASSERT_EQ(runs.size(), 2U);
  EXPECT_EQ(unread_from, 22);
  EXPECT_EQ(read_mci(file(sample + "\n# the end\n")).unread_from, std::nullopt);
  EXPECT_THAT(runs[0],
              testing::FieldsAre("old\\a.mco", 10'000'000'000, testing::FieldsAre(0.002, 0.5, 3, 2, 1),
                                 testing::FieldsAre(testing::SizeIs(2), 1, 1.2), 5));
  EXPECT_THAT(runs[0].tissue.layers[1], testing::FieldsAre(1.4, 2, 30, -0.5, 1e8));
  EXPECT_EQ(runs[1].output_name, "out.mco");
  EXPECT_EQ(runs[1].tissue.index_above, 1.1);
}

TEST_F(Mcml, RefusesBadInputByItsLine) {
  for (const auto& [bytes, message] : std::vector<Refused>{
           {"# nothing\n", "in:1: the file ends here, before the file's version"},
           {"A1\n", "in:1: this is an output"},
           {with("1.0", "2.0"), "in:1: an MCML input starts with its version"},
           {with("\n1\nout", "\n2\nout"), "in:10: the file ends here, before run 2 of 2"},
           {with("out.mco", "my run.mco"), "in:3: the output name, which has no spaces"},
           {with("100", "0"), "in:4: the number of photons is 0"},
           {with("100", "1.5"), "in:4: the number of photons '1.5' is not a whole"},
           {with("0.1 0.2", "0,1 0,2"), "in:5: dz '0,1' has a comma"},
           {with("0.1 0.2", "0.1"), "in:5: dr is missing"},
           {with("0.1 0.2", "0.1 -2"), "in:5: the radius step is -2"},
           {with("3 2 1", "3 2 1 bins"), "in:6: 'bins' follows the line's fields: a remark starts with #"},
           {with("3 2 1", "3 2 1 4"), "in:6: there is a field too many"},
           {with("3 2 1", "99999 99999 1"), "in:6: the number of bins"},
           {with("1\n1.1", "2\n1.1"), "in:10: layer 2 of 2 needs n, mua"},
           {with("1.2\n", "1 1 1 0 1\n1.2\n"), "in:10: the refractive index below stands alone"},
           {with("0.5", "1.5"), "in:9: the anisotropy is 1.5"},
           {with("30", "x"), "in:9: mus 'x' is not a number"},
           {sample + "1.3\n", "in:11: there are numbers after the last run"}})
    EXPECT_THAT(refusal(read_mci, bytes), StartsWith(message));
}

TEST_F(Mcml, WritesEachPartUnderItsKeyword) {
  const McmlRun run = read_mci(file(sample)).runs[0];
  PhotonTallies tallies{7,
                        0.04,
                        {{0.25, 0.01}, {1, 2}, {3}, {2, 1, 4}},
                        {{0.5, 0.02}, {0.5}, {5, 6, 7}, {2, 3, 8}},
                        {{0.21, 0.03}, {9, 10}, {11}, {2, 1, 12}}};
  tallies.absorbed.by_radius_and_depth(1, 0) = 1e-100;
  write_mco(path("out"), run, tallies, "two\nlines");
  std::istringstream lines(content("out"));
  std::string words;
  for (std::string line; std::getline(lines, line);) {
    std::istringstream fields(line.substr(0, line.find('#')));
    for (std::string word; fields >> word;) words += word + " ";
  }
  EXPECT_EQ(words,
            "A1 InParm out.mco A 7 0.1 0.2 3 2 1 1 1.1 1.4 2 30 0.5 0.25 1.2 RAT 0.04 0.25 0.5 0.21 A_l 0.5 "
            "A_z 5.0000E+00 6.0000E+00 7.0000E+00 Rd_r 1.0000E+00 2.0000E+00 Rd_a 3.0000E+00 "
            "Tt_r 9.0000E+00 1.0000E+01 Tt_a 1.1000E+01 "
            "A_rz 8.0000E+00 8.0000E+00 8.0000E+00 1.0000E-100 8.0000E+00 8.0000E+00 "
            "Rd_ra 4.0000E+00 4.0000E+00 Tt_ra 1.2000E+01 1.2000E+01 ");
  EXPECT_THAT(content("out"), HasSubstr("diffuse, with a standard error of 0.01\n"));
  tallies.diffuse.by_angle.clear();
  EXPECT_THROW(write_mco(path("other"), run, tallies), Error);
}

}  // namespace
}  // namespace yoke::io::test
