#include "io/names.h"

#include <gmock/gmock.h>

namespace nngen {

TEST(Names, IdentifiersAreSafeAndStayAsTheyAreOnceSafe) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"yolov3tiny", "yolov3tiny"}, {"tiny-cnn", "tiny_cnn"},
      {"3d net", "nn_3d_net"},      {"module", "nn_module"},
      {"Entity", "nn_Entity"},      {"$(a) __b;", "a_b"},
      {"模型", "network"},          {std::string(47, 'a') + "-b", std::string(47, 'a')}};
  for (const auto& [name, safe] : cases) {
    EXPECT_EQ(safe_identifier(name), safe);
    EXPECT_EQ(safe_identifier(safe), safe);
  }
}

TEST(Names, FileStemsStayDistinct) {
  EXPECT_THAT(distinct_file_stems({"a/b", "a_b", "a:b", "a_b_2", "../é", ""}),
              ::testing::ElementsAre("a_b_3", "a_b", "a_b_4", "a_b_2", "..__", "_"));
}

TEST(Names, ControlCharactersAreNotPrinted) { EXPECT_EQ(printable("a\033[2Jé\n"), "a?[2Jé\n"); }

}  // namespace nngen
