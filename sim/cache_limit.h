#pragma once

#include <cstdint>
#include <filesystem>

// Keeps the cache of simulators from growing without end. A cache that cannot be written is left as it is.
namespace nngen {

uintmax_t cache_limit_bytes();  // From $NNGEN_CACHE_MB.

void mark_as_used(const std::filesystem::path& file);

// Removes the cache's own files, those used longest ago first, and what killed runs have left.
void trim_cache(const std::filesystem::path& folder, uintmax_t limit_bytes);

}  // namespace nngen
