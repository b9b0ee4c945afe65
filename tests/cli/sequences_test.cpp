// `distance` and `align` as their users meet them.
#include "cli/program.hpp"

namespace yoke::test {
namespace {

using testing::EndsWith;
using testing::HasSubstr;

const std::string align_header = "a\tb\tscore\ta_start\ta_end\tb_start\tb_end\tcigar\n";

TEST_F(Program, DistanceTakesEachMetric) {
  EXPECT_EQ(run("distance --literal abcd acbd").out, "a\tb\tdistance\nabcd\tacbd\t2\n");
  EXPECT_EQ(run("distance --literal abcd acbd --metric osa").out, "a\tb\tdistance\nabcd\tacbd\t1\n");
  EXPECT_EQ(run("distance --literal abcd acbd --metric lcs").out, "a\tb\tlength\nabcd\tacbd\t3\n");
  EXPECT_EQ(run("distance --literal Łódź ód").out, "a\tb\tdistance\nŁódź\tód\t2\n");
}

TEST_F(Program, DistanceLeavesOutFarPairs) {
  EXPECT_EQ(run("distance a.fa --max-distance 1").out, "a\tb\tdistance\none\ttwo\t1\n");
  EXPECT_EQ(run("distance a.fa --max-distance 0").out, "a\tb\tdistance\n");
  EXPECT_EQ(run("distance a.fa --max-distance 1 --metric lcs").out, "a\tb\tlength\none\ttwo\t3\n");
}

TEST_F(Program, DistanceSearchesAndGivesTheEdits) {
  EXPECT_EQ(run("distance --literal kitten sitting --cigar").out,
            "a\tb\tdistance\tcigar\nkitten\tsitting\t3\t1X3=1X1=1D\n");
  EXPECT_EQ(run("distance --literal needle a-neadle-b --search --cigar").out,
            "a\tb\tdistance\tb_start\tb_end\tcigar\nneedle\ta-neadle-b\t1\t2\t8\t2=1X3=\n");
  expect_refusal("distance a.fa --search --metric lcs", 2, "--search needs");
  expect_refusal("distance --literal a", 2, "--literal needs both A and B");
}

TEST_F(Program, ABadLargeSecondFileIsNamedAfterABadFirst) {
  write("large.fa", ">a\n" + std::string(2 << 20, 'A') + "\nA>\n");
  expect_refusal("distance a.fa large.fa", 1, "large.fa:3: ");
  expect_refusal("distance absent.fa large.fa", 1, "absent.fa: ");
}

TEST_F(Program, AlignTakesEachMode) {
  EXPECT_EQ(run("align --literal CAT CAAAT").out, align_header + "CAT\tCAAAT\t-2\t0\t3\t0\t5\t1=2D2=\n");
  EXPECT_THAT(run("align --literal TTACG CCACGCC --mode local").out, EndsWith("\t6\t2\t5\t2\t5\t3=\n"));
  EXPECT_THAT(run("align --literal ACTGA TTACCGATT --mode semiglobal").out,
              EndsWith("\t4\t0\t5\t2\t7\t2=1X2=\n"));
  EXPECT_EQ(run("align --literal AAA AAC --match 1000000000 --mismatch 0 --score-only --json").out,
            "{\"a\":\"AAA\",\"b\":\"AAC\",\"score\":2000000000}\n");
  EXPECT_THAT(run("align --literal '' GAT --gap-open 2 --gap-extend 1").out,
              EndsWith("\t-5\t0\t0\t0\t3\t3D\n"));
}

TEST_F(Program, AlignKeepsTheTop) {
  EXPECT_EQ(run("align b.txt a.fa --mode local --top 1 --score-only").out,
            "a\tb\tscore\n1\tone\t8\n2\tone\t2\n");
}

TEST_F(Program, AlignTakesAMatrixByNameOrFromAFile) {
  const std::string align = "align --literal WAW WW --score-only --matrix ";
  const std::string ones = "A W\nA 1 0\nW 0 1\n";
  EXPECT_THAT(run(align + "blosum62").out, EndsWith("\t10\n"));
  write("BLOSUM62", ones);
  write("blosum62", ones);
  EXPECT_THAT(run(align + "BLOSUM62").out, EndsWith("\t10\n"));
  EXPECT_THAT(run(align + "blosum62").out, EndsWith("\t-10\n"));
  EXPECT_THAT(run(align + "PAM250 --gap-open 0").out, EndsWith("\t33\n"));
  expect_refusal(align + "BLOSUM99", 1, "the names are BLOSUM62, PAM250, NUC.4.4");
}

TEST_F(Program, AlignNamesALetterThatTheMatrixLacks) {
  write("m", "A C G\nA 1 0 0\nC 0 1 0\nG 0 0 1\n");
  write("q.fa", ">q\nAC\n");
  write("r.fa", ">fine\nAC\n>odd\nAC\nJ\n");
  const std::string message =
      "r.fa:3: record 'odd' has 'J' at position 3 (counting from 1), which the matrix lacks";
  expect_refusal("align q.fa r.fa --matrix m --format sam", 1, message);
  expect_refusal("align r.fa --matrix m", 1, message);
  expect_refusal("align --literal 'A C' A --matrix m", 1, "string A has U+0020 at position 2");
}

TEST_F(Program, AlignShowsTheLetters) {
  EXPECT_EQ(run("align --literal WIAWD WVWP --matrix BLOSUM62 --gap-open 1 --format pairwise").out,
            "A (length 5) against B (length 4)\n"
            "Score 22, identical 2/5 (40.0%), positive 3/5 (60.0%), gaps 1/5 (20.0%)\n\n"
            "A 1 WIAWD 5\n"
            "    |+ |\n"
            "B 1 WV-WP 4\n");
  const std::string line(60, 'A');
  EXPECT_THAT(run("align --literal " + line + " " + line + "CC --format pairwise").out,
              EndsWith("B  1 " + line + " 60\n\nA 60 -- 60\n\nB 61 CC 62\n"));
  EXPECT_THAT(run("align --literal A C --mode local --format pairwise").out,
              EndsWith("Score 0, nothing aligned\n"));
}

TEST_F(Program, AlignWritesSam) {
  write("q.fq", "@q\nTACNGT\n+\n123456\n@none\nR\n+\n!\n");
  write("r.fa", ">r\nAC\n>s\nGGACNGC\n>t\nACNG\n");
  EXPECT_EQ(run("align q.fq r.fa --mode local --format sam").out,
            "@HD\tVN:1.6\tSO:unsorted\tGO:query\n"
            "@SQ\tSN:r\tLN:2\n@SQ\tSN:s\tLN:7\n@SQ\tSN:t\tLN:4\n"
            "@PG\tID:yoke\tPN:yoke\n"
            "q\t256\tr\t1\t255\t1S2=3S\t*\t0\t0\tTACNGT\t123456\tAS:i:4\tNM:i:0\n"
            "q\t0\ts\t3\t255\t1S4=1S\t*\t0\t0\tTACNGT\t123456\tAS:i:8\tNM:i:1\n"
            "q\t256\tt\t1\t255\t1S4=1S\t*\t0\t0\tTACNGT\t123456\tAS:i:8\tNM:i:1\n"
            "none\t4\t*\t0\t0\t*\t*\t0\t0\tR\t!\tAS:i:0\n");
}

TEST_F(Program, SamLeavesOutOrRefusesWhatItCannotHold) {
  const Outcome protein = run("align --literal PEP PEP --match 1000000000 --format sam");
  EXPECT_THAT(protein.out, EndsWith("A\t0\tB\t1\t255\t3=\t*\t0\t0\t*\t*\tZS:Z:3000000000\tNM:i:0\n"));
  EXPECT_THAT(protein.err, HasSubstr("SEQ is *"));
  for (const char* second : {">r\nA\n", ">s\n", ">s,t\nA\n", ">*\nA\n", ">é\nA\n"}) {
    write("r.fa", std::string(">r\nA\n") + second);
    expect_refusal("align a.fa r.fa --format sam", 1, "r.fa:3: ");
  }
  for (const char* query : {">q@\nA\n", "@q\nAAA\n+\nI I\n"}) {
    write("q", query);
    expect_refusal("align q a.fa --format sam", 1, "q:1: ");
  }
}

TEST_F(Program, AlignReadsTheCountedFormat) {
  write("in", "5\nACGTAGG\nacctt\n");
  for (const std::string method : {"strips", "row-scan", "diagonal"})
    EXPECT_EQ(run("align --counted - <in --method " + method).out, "2\n");
  EXPECT_EQ(run("align --counted in --json").out, "{\"cost\":2}\n");
}

TEST_F(Program, AlignRefusesOptionsThatClash) {
  const std::pair<const char*, const char*> cases[] = {
      {"", "A is required"},
      {"a.fa --counted in", "--counted takes the place of A and B"},
      {"--counted in --gap-open 2", "--gap-open cannot go with --counted"},
      {"a.fa --method strips", "--method needs --counted"},
      {"a.fa --matrix PAM250 --match 1", "--matrix takes the place"},
      {"- --matrix -", "only one"},
      {"a.fa --mismatch -1", "--mismatch"},
      {"a.fa --top 1", "--top needs"},
      {"a.fa a.fa --zip --top 1", "--top needs"},
      {"a.fa --format sam --json", "cannot go with --json"},
      {"a.fa --format pairwise --score-only", "cannot go with --score-only"},
  };
  for (const auto& [arguments, message] : cases)
    expect_refusal(std::string("align ") + arguments, 2, message);
}

}  // namespace
}  // namespace yoke::test
