#include "lower/command_lists.h"

#include <cstring>

#include "base/error.h"
#include "base/integers.h"
#include "runtime/c/nngen_registers.h"

namespace nngen {
namespace {

// It follows the hardware's identity in the header.
struct Directory {
  std::array<uint32_t, queue_count> offsets, sizes, counts;
};
static_assert(NNGEN_HEADER_BYTES + sizeof(Directory) == header_bytes);

}  // namespace

int64_t append_aligned(Bytes& image, const Bytes& bytes) {
  const auto offset = static_cast<int64_t>(image.size());
  image.insert(image.end(), bytes.begin(), bytes.end());
  image.resize(round_up(static_cast<int64_t>(image.size()), region_alignment));
  return offset;
}

void append_command_lists(Bytes& image, const CommandLists& lists) {
  Directory directory{};
  for (int queue = 0; queue < queue_count; ++queue) {
    Bytes bytes;
    for (const Command& command : lists[queue])
      bytes.insert(bytes.end(), command.bytes().begin(), command.bytes().end());
    directory.offsets[queue] = append_aligned(image, bytes);
    directory.sizes[queue] = image.size() - directory.offsets[queue];
    directory.counts[queue] = lists[queue].size();
  }
  std::memcpy(&image[NNGEN_HEADER_BYTES], &directory, sizeof directory);
}

CommandLists read_command_lists(const Bytes& image) {
  if (image.size() < header_bytes) refuse("parameters.bin has no header; build the design again");
  Directory directory{};
  std::memcpy(&directory, &image[NNGEN_HEADER_BYTES], sizeof directory);
  CommandLists lists;
  for (int queue = 0; queue < queue_count; ++queue) {
    const CommandLayout& layout = queue == compute_queue ? compute_layout() : transfer_layout();
    const int64_t begin = directory.offsets[queue],
                  end = begin + int64_t{directory.counts[queue]} * layout.bytes;
    if (end > std::ssize(image))
      refuse("the commands of parameters.bin lie outside it; build the design again");
    for (int64_t at = begin; at < end; at += layout.bytes) lists[queue].emplace_back(layout, &image[at]);
  }
  return lists;
}

}  // namespace nngen
