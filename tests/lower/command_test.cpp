#include "lower/command.h"

#include <gtest/gtest.h>

namespace nngen {

TEST(CommandLayout, FieldsDoNotOverlapAndFillTheQueuesWords) {
  for (const CommandLayout* layout : {&transfer_layout(), &compute_layout()}) {
    std::vector<int> owners(8 * layout->bytes);
    for (const auto& [name, field] : layout->fields) {
      for (int bit = 0; bit < field.bits; ++bit) EXPECT_EQ(++owners.at(field.first_bit + bit), 1) << name;
    }
  }
  EXPECT_EQ(transfer_layout().bytes, 48);
  EXPECT_EQ(compute_layout().bytes, 176);
}

TEST(Command, NeverTruncates) {
  Command command(compute_layout());
  command.set("layer", 0x1234);
  EXPECT_EQ(command.bytes()[13], 0x34);
  EXPECT_THROW(command.set("layer", 0x10000), std::logic_error);
  EXPECT_THROW(command.set("interval", -1), std::logic_error);
  EXPECT_THROW(command.set_signed("low", 0x8000), std::logic_error);
}

}  // namespace nngen
