// Lists of hex colours, GIMP palettes, and images of swatches.
#include "yoke/io/palette.hpp"

#include "scratch.hpp"

namespace yoke::io::test {
namespace {

using ::testing::HasSubstr;
using ::testing::StartsWith;
using ::testing::ThrowsMessage;
using PaletteReading = Scratch;

const std::vector<Rgb> three{{0, 0, 0}, {255, 0x88, 0x11}, {0x12, 0xAB, 0xEF}};

TEST_F(PaletteReading, HexColoursAsPeopleWriteThem) {
  for (const char* text :
       {"000000\nff8811\n12abef\n", "\xEF\xBB\xBF#000000\r\n\r\n #FF8811 \r\n#12ABEF", "#000, #f81; 0x12ABef",
        "# Panel\n; made by eye\n000000 # black\nff8811\t// orange\n\"#12abef\",\n,,\n"}) {
    EXPECT_EQ(read_palette(file(text)), three) << text;
    EXPECT_EQ(parse_palette(text), three) << text;
  }
}

TEST_F(PaletteReading, Gimp) {
  EXPECT_EQ(read_palette(file("GIMP Palette\nName: Caf\xE9\nColumns: 4\n#\n#ffffff\n  0   0   0\tBlack "
                              "1\n255\t136\t17\n18 171 239 12abef")),
            three);
}

TEST_F(PaletteReading, AnImageGivesEachColourOnce) {
  EXPECT_EQ(read_palette(file("P3 2 2 255  0 0 0  255 136 17  0 0 0  18 171 239\n")), three);
  std::string photo = "P3 257 1 255\n1 1 1\n";
  for (int red = 0; red < 256; ++red) photo += std::to_string(red) + " 0 0\n";
  EXPECT_EQ(refusal(read_palette, photo), "in: has more than the 256 colours that a palette may have");
}

TEST_F(PaletteReading, HoldsAtMost256) {
  std::string text;
  for (int k = 0; k < 256; ++k) text += "010203\n";
  EXPECT_EQ(read_palette(file(text)).size(), 256U);
  EXPECT_EQ(refusal(read_palette, text + "040506"), "in:257: a palette may have at most 256 colours");
}

TEST_F(PaletteReading, RefusalsNameTheLine) {
  for (const auto& [bytes, message] : std::initializer_list<Refused>{
           {"000000\n\n#ff00zz\n", "in:3: '#ff00zz' is not a hex colour"},
           {"000000 fffff\n", "in:1: 'fffff' is not a hex colour"},
           {"255 128 100\n", "in:1: '255' is not a hex colour"},
           {"ff102030\n", "in:1: 'ff102030' is not a hex colour"},
           {"-00001\n", "in:1: '-00001' is not a hex colour"},
           {"GIMP Palette\n0 0 256\n", "in:2: '0 0 256' does not start with three numbers from 0 to 255"},
           {"GIMP Palette\n0 0 0\n1 2\n", "in:3: '1 2' does not start"},
           {"GIMP Palette\nName: none\n", "in: has no colours"},
           {"\1\2\3\0\0\4\5"s, "in: is a binary file, not a GIMP palette"}}) {
    EXPECT_THAT(refusal(read_palette, bytes), StartsWith(message));
  }
  EXPECT_THAT([] { parse_palette("000000,red"); },
              ThrowsMessage<Error>(HasSubstr("'red' is not a hex colour")));
  EXPECT_THAT([] { parse_palette(","); }, ThrowsMessage<Error>(HasSubstr("no colours")));
}

}  // namespace
}  // namespace yoke::io::test
