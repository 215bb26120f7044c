#include "import/darknet/heads.h"

#include <algorithm>
#include <numeric>

#include "base/error.h"

namespace nngen::darknet_import {
namespace {

// An empty mask takes them all.
std::vector<std::array<float, 2>> masked_anchors(ConfigSection& section, Shape mask) {
  const int64_t count = section.integer("num", 1, 1);
  const std::vector<float> sizes = section.reals("anchors");
  if (mask.empty()) {
    mask.resize(count);
    std::iota(mask.begin(), mask.end(), 0);
  }
  std::vector<std::array<float, 2>> anchors;
  for (const int64_t anchor : mask) {
    if (anchor < 0 || anchor >= std::min(count, std::ssize(sizes) / 2))
      refuse("it needs anchor {}, which 'num' and 'anchors' do not give", anchor);
    anchors.push_back({sizes[2 * anchor], sizes[2 * anchor + 1]});
  }
  return anchors;
}

SectionOutput with_head(SectionOutput x, ConfigSection& section, const DetectionHead& head) {
  const int64_t classes = section.integer("classes", 20);
  if (const int64_t needed = std::ssize(head.anchors) * (5 + classes); x.channels != needed) {
    refuse("{} anchors and {} classes need filters={} in the layer before, not {}", head.anchors.size(),
           classes, needed, x.channels);
  }
  section.unread.clear();  // The rest concerns the loss and the suppression of boxes.
  x.head = head;
  return x;
}

}  // namespace

SectionOutput translate_yolo(DarknetNetwork& net, ConfigSection& section) {
  using enum DetectionHead::Kind;
  return with_head(net.previous(), section,
                   {masked_anchors(section, section.integers("mask")), section.real("scale_x_y", 1),
                    section.integer("new_coords", 0) != 0 ? new_coords : yolo});
}

SectionOutput translate_region(DarknetNetwork& net, ConfigSection& section) {
  if (section.text("tree")) throw UnsupportedUse{"a tree of classes"};
  if (section.integer("coords", 4) != 4) throw UnsupportedUse{"other than 4 coords"};
  // Darknet's forks disagree on what the scores are then.
  if (section.integer("softmax", 0) == 0) throw UnsupportedUse{"softmax=0"};
  const SectionOutput& x = net.previous();
  DetectionHead head{.anchors = masked_anchors(section, {}), .kind = DetectionHead::Kind::region};
  for (auto& [width, height] : head.anchors) {  // From cells to pixels.
    width *= static_cast<float>(net.input.width) / x.width;
    height *= static_cast<float>(net.input.height) / x.height;
  }
  return with_head(x, section, head);
}

}  // namespace nngen::darknet_import
