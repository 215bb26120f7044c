#!/usr/bin/env bash
# Runs the unit tests under AddressSanitizer and UndefinedBehaviorSanitizer, but for those that start other programs.
# shellcheck source=scripts/sanitized.sh
source "$(dirname "$0")/sanitized.sh"

folders=(quantize import axi design examples gen graph hardware io lower ops ramplan reference runtime scheduler)
build_sanitized "${folders[@]/%/_tests}"
printf '%s\n' "${folders[@]}" | xargs -P "$(nproc)" -I{} env build-sanitized/tests/{}_tests --gtest_brief=1
