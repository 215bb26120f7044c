#pragma once

#include <gmock/gmock.h>

#include "base/error.h"

// Expects that a statement refuses its input with a message that holds `text`.
#define EXPECT_REFUSAL(statement, text) \
  EXPECT_THAT([&] { statement; }, ::testing::ThrowsMessage<::nngen::InputError>(::testing::HasSubstr(text)))
