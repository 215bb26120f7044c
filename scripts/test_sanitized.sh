#!/usr/bin/env bash
# Runs the unit tests under AddressSanitizer and UndefinedBehaviorSanitizer.
# shellcheck source=scripts/sanitized.sh
source "$(dirname "$0")/sanitized.sh"

build_sanitized unit_tests
seq 0 3 | GTEST_TOTAL_SHARDS=4 xargs -P "$(nproc)" -I{} env GTEST_SHARD_INDEX={} \
  build-sanitized/tests/unit_tests --gtest_brief=1
