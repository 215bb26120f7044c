#include "io/image.h"

#include "io/files.h"
#include "io/image_file.h"
#include "tests/support/refusal.h"

namespace nngen {

using ::testing::ElementsAre;

TEST(Image, EveryRatioOfSizesKeepsALevelPictureLevel) {
  for (int size = 1; size <= 700; ++size) {
    const Image level{size, 1, 1, std::vector<uint8_t>(size, 201)};
    ASSERT_EQ(stretch(level, 320, 2).pixels, std::vector<uint8_t>(640, 201)) << size;
  }
}

TEST(Image, ShrinkingAveragesRatherThanSamples) {
  Image stripes{64, 1, 1, std::vector<uint8_t>(64)};
  for (int x = 0; x < 64; x += 4) stripes.pixels[x] = 200;
  EXPECT_EQ(stretch(stripes, 8, 1).pixels[4], 50);
  EXPECT_EQ(stretch(stripes, 64, 1).pixels, stripes.pixels);
}

TEST(Image, LetterboxCentresAndPads) {
  EXPECT_THAT(letterbox({1, 2, 1, {10, 20}}, 3, 2).pixels, ElementsAre(114, 10, 114, 114, 20, 114));
}

TEST(Image, FoldersSkipStrayFilesAndGreyBecomesColour) {
  const TemporaryFolder folder;
  for (const char* name : {"b.PGM", "a.pgm", "._a.pgm", "notes.txt"})
    write_file(folder.path() / name, "P5 1 1 255\nA");
  EXPECT_THAT(list_images(folder.path()).images,
              ElementsAre(folder.path() / "a.pgm", folder.path() / "b.PGM"));
  EXPECT_THAT(read_image(folder.path() / "a.pgm", 3).pixels, ElementsAre(65, 65, 65));
  write_file(folder.path() / "c.png", "text");
  EXPECT_REFUSAL(read_image(folder.path() / "c.png", 3), "c.png");
}

TEST(Image, SyntheticImagesFollowTheirSeed) {
  EXPECT_EQ(synthetic_image(9, 5, 3, 1).pixels, synthetic_image(9, 5, 3, 1).pixels);
  EXPECT_NE(synthetic_image(9, 5, 3, 1).pixels, synthetic_image(9, 5, 3, 2).pixels);
}

}  // namespace nngen
