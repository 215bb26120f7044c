#include "design/decoder_forms.h"

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <cmath>

#include "design/model_files.h"

namespace nngen {
namespace {

using DecoderKeys = nlohmann::ordered_json;
using MaybeFit = std::optional<DecoderFit>;
using DecoderNumbers = std::vector<float>;

constexpr int64_t coco_class_count = 80, usual_anchor_count = 3;

// The strides of the grids that have this many cells together; none if no usual ones do.
Shape strides_with_cells(const Detector& model, int64_t cells) {
  for (const Shape& strides : {Shape{8, 16, 32}, {8, 16, 32, 64}, {4, 8, 16, 32}, Shape{16, 32}}) {
    int64_t sum = 0;
    for (const int64_t stride : strides)
      sum += ((model.width + stride - 1) / stride) * ((model.height + stride - 1) / stride);
    if (sum == cells) return strides;
  }
  return {};
}

bool has_row_per_cell(const Detector& model, int64_t rows) {
  return !strides_with_cells(model, rows).empty();
}

bool has_row_per_anchor(const Detector& model, int64_t rows) {
  return rows % usual_anchor_count == 0 && has_row_per_cell(model, rows / usual_anchor_count);
}

bool may_have_classes(const Detector& model, int64_t classes) {
  return classes > 0 && (model.facts.names.empty() || std::ssize(model.facts.names) == classes);
}

// An output of 1 x rows x columns, which is alone or has the prototypes of masks beside it.
struct BoxTable {
  int64_t rows = 0, columns = 0;
  int64_t mask_weights = 0;
  DecoderKeys keys;
};

std::optional<BoxTable> box_table(const Detector& model, bool with_masks) {
  const std::vector<Port>& outputs = model.graph.outputs;
  if (outputs.size() != (with_masks ? 2 : 1)) return std::nullopt;
  const bool comes_last = model.graph.shape(outputs.back().value).size() == 3;
  const Port &table = comes_last ? outputs.back() : outputs.front(),
             &masks = comes_last ? outputs.front() : outputs.back();
  const Shape &shape = model.graph.shape(table.value), &planes = model.graph.shape(masks.value);
  if (shape.size() != 3 || std::abs(shape[0]) != 1) return std::nullopt;
  BoxTable found{shape[1], shape[2]};
  found.keys["outputs"]["table"] = table.name;
  if (!with_masks) return found;
  if (planes.size() != 4) return std::nullopt;
  const auto is_picture = [&](int64_t rows, int64_t columns) {
    return rows * model.width == columns * model.height;
  };
  const bool first = is_picture(planes[2], planes[3]), last = is_picture(planes[1], planes[2]);
  if (!first && !last) return std::nullopt;
  const bool channels_last =
      first && last ? model.graph.shape(model.graph.inputs[0].value).back() <= 3 : last;
  found.mask_weights = planes[channels_last ? 3 : 1];
  found.keys["outputs"]["masks"] = masks.name;
  found.keys["masks"] = {{"weights", found.mask_weights}, {"layout", channels_last ? "nhwc" : "nchw"}};
  return found;
}

bool is_keypoint_shape(const Shape& shape) {
  return shape.size() == 2 && shape[0] > 0 && shape[0] < 10000 && (shape[1] == 2 || shape[1] == 3);
}

// Unless told, a pose model finds one class, and says how sure it is of each keypoint.
Shape keypoint_shape(const Detector& model, const DecoderNumbers& numbers, int64_t spare_values) {
  if (!numbers.empty()) return {numbers.begin(), numbers.end()};
  if (!model.facts.keypoints.empty()) return model.facts.keypoints;
  return spare_values % 3 == 0 ? Shape{spare_values / 3, 3} : Shape{};
}

MaybeFit fit_row_table(const Detector& model, bool is_raw) {
  auto table = box_table(model, false);
  if (!table || !may_have_classes(model, table->columns - 5)) return std::nullopt;
  const Shape strides = strides_with_cells(model, table->rows);
  const bool is_typical = !strides.empty() || has_row_per_anchor(model, table->rows);
  if (is_raw ? strides.empty() : !is_typical && table->rows < table->columns) return std::nullopt;
  table->keys["classes"] = table->columns - 5;
  if (!strides.empty()) table->keys["strides"] = strides;
  return DecoderFit{table->keys, is_typical};
}

MaybeFit fit_column_table(const Detector& model, std::optional<BoxTable> table, int64_t extra_values) {
  if (!table) return std::nullopt;
  bool is_typical = has_row_per_cell(model, table->columns);
  // Transposed, it has the shape of YOLOX's table, and only a known number of classes tells them apart.
  const int64_t known = model.facts.names.empty() ? coco_class_count : std::ssize(model.facts.names);
  const bool transposed =
      !is_typical && has_row_per_cell(model, table->rows) && table->columns == 4 + known + extra_values;
  is_typical |= transposed;
  const int64_t classes = (transposed ? table->columns : table->rows) - 4 - extra_values;
  const bool has_box_in_row = table->rows > table->columns || has_row_per_cell(model, table->rows);
  if (!may_have_classes(model, classes) || (!is_typical && has_box_in_row)) return std::nullopt;
  table->keys.update({{"classes", classes}, {"transposed", transposed}});
  return DecoderFit{table->keys, is_typical};
}

MaybeFit fit_yolov8(const Detector& model, const DecoderNumbers&) {
  return fit_column_table(model, box_table(model, false), 0);
}

MaybeFit fit_yolov8_masks(const Detector& model, const DecoderNumbers&) {
  const auto table = box_table(model, true);
  return fit_column_table(model, table, table ? table->mask_weights : 0);
}

MaybeFit fit_yolov8_pose(const Detector& model, const DecoderNumbers& numbers) {
  const auto table = box_table(model, false);
  if (!table) return std::nullopt;
  const int64_t classes = std::max<int64_t>(1, std::ssize(model.facts.names));
  const Shape keypoints = keypoint_shape(model, numbers, table->rows - 4 - classes);
  const bool is_open = keypoints.empty();
  if (!is_open && !is_keypoint_shape(keypoints)) return std::nullopt;
  MaybeFit fit = fit_column_table(model, table, is_open ? 4 : keypoints[0] * keypoints[1]);
  if (!fit) return fit;
  if (is_open) fit->needs = "KEYPOINTS,VALUES";
  fit->details["keypoints"] = keypoints;
  // COCO's 80 classes are far likelier than 26 keypoints and 2 classes.
  fit->is_typical &= table->rows != 4 + coco_class_count || !model.facts.keypoints.empty();
  return fit;
}

// Rows of left, top, right, bottom, score and class, before any keypoints or weights of masks.
MaybeFit fit_final_rows(const Detector& model, const DecoderNumbers& numbers) {
  auto table = box_table(model, model.graph.outputs.size() == 2);
  if (!table) return std::nullopt;
  const bool is_typical = table->rows <= 1000 || !model.facts.task.empty();
  if (!is_typical && has_row_per_anchor(model, table->rows)) return std::nullopt;
  int64_t spare = table->columns - 6 - table->mask_weights;
  if (!numbers.empty() || !model.facts.keypoints.empty()) {
    const Shape keypoints = keypoint_shape(model, numbers, spare);
    if (!is_keypoint_shape(keypoints)) return std::nullopt;
    table->keys["keypoints"] = keypoints;
    spare -= keypoints[0] * keypoints[1];
  }
  if (spare != 0) return std::nullopt;
  return DecoderFit{table->keys, is_typical};
}

// Boxes, scores and classes in outputs of their own, perhaps with a count.
MaybeFit fit_final_lists(const Detector& model, bool rows_first) {
  const auto is_named = [](const Port& port, const char* part) { return boost::icontains(port.name, part); };
  DecoderKeys roles = DecoderKeys::object();
  std::vector<int64_t> lengths;
  for (const Port& port : model.graph.outputs) {
    Shape shape = model.graph.shape(port.value);
    const bool is_count = is_named(port, "num") || is_named(port, "count");
    const bool is_boxes = !is_count && shape.size() >= 2 && shape.back() == 4 && !roles.contains("boxes");
    const bool is_labels =
        is_named(port, "label") || is_named(port, "class") || (is_integer_type(port.type) && !port.grid);
    const char* role = is_count ? "count" : is_boxes ? "boxes" : is_labels ? "labels" : "scores";
    if (roles.contains(role)) return std::nullopt;
    roles[role] = port.name;
    if (is_boxes) shape.pop_back();
    if (!is_count) lengths.push_back(std::ranges::count(shape, -1) > 0 ? -1 : element_count(shape));
  }
  if (lengths.size() != 3 || std::ranges::count(lengths, lengths[0]) != 3) return std::nullopt;
  // These names are torchvision's, whose boxes start with their left edge.
  const bool is_torchvision = roles["boxes"] == "boxes" && roles["labels"] == "labels";
  return DecoderFit{{{"outputs", roles}}, !(rows_first && is_torchvision)};
}

MaybeFit fit_after_nms(const Detector& model, const DecoderNumbers& numbers) {
  return model.graph.outputs.size() > 2 ? fit_final_lists(model, false) : fit_final_rows(model, numbers);
}

struct HeadGrid {
  const Port* port;
  int64_t channels, stride;
  bool channels_last;
};

std::optional<HeadGrid> head_grid(const Detector& model, const Port& port) {
  const Shape& shape = model.graph.shape(port.value);
  if (shape.size() != 4 || shape[0] != 1 || std::ranges::min(shape) < 1) return std::nullopt;
  for (const bool channels_last : {false, true}) {
    const int64_t rows = shape[channels_last ? 1 : 2], columns = shape[channels_last ? 2 : 3];
    const int64_t stride = std::lround(static_cast<double>(model.width) / columns);
    const auto is_near = [&](int64_t cells, int64_t pixels) {
      return std::abs(cells * stride - pixels) < stride;
    };
    if (port.head || (is_near(rows, model.height) && is_near(columns, model.width)))
      return HeadGrid{&port, shape[channels_last ? 3 : 1], stride, channels_last};
  }
  return std::nullopt;
}

// The heads share the anchors evenly, and the finest grid takes the first.
MaybeFit fit_heads(const Detector& model, const DecoderNumbers& anchors, const std::string& decoding) {
  const bool are_marked =
      std::ranges::any_of(model.graph.outputs, [](const Port& port) { return port.head.has_value(); });
  if (are_marked && (decoding != "yolo" || !anchors.empty())) return std::nullopt;
  std::vector<HeadGrid> grids;
  for (const Port& port : model.graph.outputs) {
    if (are_marked && !port.head) continue;
    const auto grid = head_grid(model, port);
    if (!grid) return std::nullopt;
    grids.push_back(*grid);
  }
  if (grids.empty() || anchors.size() % (2 * grids.size()) != 0) return std::nullopt;
  std::ranges::stable_sort(grids, {}, &HeadGrid::stride);

  DecoderFit fit;
  auto next = anchors.begin();
  for (const HeadGrid& grid : grids) {
    DetectionHead head = grid.port->head.value_or(DetectionHead{});
    for (size_t i = 0; i < anchors.size() / grids.size(); i += 2, next += 2)
      head.anchors.push_back({next[0], next[1]});
    if (head.anchors.empty()) fit.needs = "W,H,W,H,...";
    const int64_t usual = grid.channels % usual_anchor_count == 0 ? usual_anchor_count : 1;
    const int64_t count = head.anchors.empty() ? usual : std::ssize(head.anchors);
    const int64_t classes = grid.channels / count - 5;
    if (grid.channels % count != 0 || classes < 1) return std::nullopt;
    if (!fit.details.is_null() && fit.details["classes"] != classes) return std::nullopt;
    fit.is_typical &= are_marked || (grids.size() > 1 && count == usual_anchor_count && grid.stride >= 4);
    fit.details["classes"] = classes;
    fit.details["outputs"][grid.port->name] = grid.port->name;
    fit.details["heads"].push_back({{"output", grid.port->name},
                                    {"layout", grid.channels_last ? "nhwc" : "nchw"},
                                    {"anchors", head.anchors},
                                    {"scale_xy", head.scale_xy},
                                    {"decoding", are_marked ? head_kind_name(head.kind) : decoding}});
  }
  return fit;
}

MaybeFit fit_ssd(const Detector& model, const DecoderNumbers&) {
  if (model.facts.ssd_postprocess.empty()) return std::nullopt;
  const DecoderKeys keys = DecoderKeys::parse(model.facts.ssd_postprocess);
  const auto table_of = [&](const char* role) {
    const std::string name = keys.at("outputs").at(role);
    const auto port = std::ranges::find(model.graph.outputs, name, &Port::name);
    return port == model.graph.outputs.end() ? Shape{} : model.graph.shape(port->value);
  };
  const Shape boxes = table_of("boxes"), scores = table_of("scores");
  if (boxes.size() != 3 || scores.size() != 3) return std::nullopt;
  const int64_t anchor_values = std::ranges::count(keys.at("anchors").get<std::string>(), ' ') + 1;
  const int64_t backgrounds = scores[2] - keys.at("classes").get<int64_t>();
  const bool agree = boxes[0] == 1 && boxes[1] == scores[1] && boxes[2] >= 4 && anchor_values == 4 * boxes[1];
  if (!agree || (backgrounds != 0 && backgrounds != 1)) return std::nullopt;
  return DecoderFit{keys};
}

}  // namespace

const std::vector<DecoderForm>& decoder_forms() {
  using Numbers = const DecoderNumbers&;
  static const std::string heads = "heads of 1 x (anchors x (5 + classes)) x rows x columns";
  static const std::string rows = "1 x boxes x 6, and any keypoints or weights of masks";
  static const std::string lists = "boxes, scores and classes in an output each";
  static const std::vector<DecoderForm> forms{
      {"darknet",
       {"yolov3", "yolov4"},
       heads,
       true,
       [](const Detector& model, Numbers anchors) { return fit_heads(model, anchors, "yolo"); }},
      {"yolov5-heads",
       {},
       heads,
       true,
       [](const Detector& model, Numbers anchors) { return fit_heads(model, anchors, "yolov5"); }},
      {"yolox",
       {},
       "1 x cells x (5 + classes)",
       false,
       [](const Detector& model, Numbers) { return fit_row_table(model, true); }},
      {"yolov5",
       {},
       "1 x boxes x (5 + classes)",
       false,
       [](const Detector& model, Numbers) { return fit_row_table(model, false); }},
      {"yolov8", {"yolo11"}, "1 x (4 + classes) x boxes", false, fit_yolov8},
      {"yolov8-pose",
       {"yolo11-pose"},
       "1 x (4 + classes + keypoints x values) x boxes",
       true,
       fit_yolov8_pose},
      {"yolov8-seg",
       {"yolo11-seg"},
       "1 x (4 + classes + weights) x boxes, and the masks' prototypes",
       false,
       fit_yolov8_masks},
      {"yolov10", {}, rows, true, fit_final_rows},
      {"nms", {}, rows + "; or " + lists, true, fit_after_nms},
      {"nms-yxyx",
       {},
       lists,
       false,
       [](const Detector& model, Numbers) { return fit_final_lists(model, true); }},
      {"ssd", {}, "the two tensors before a TFLite_Detection_PostProcess", false, fit_ssd}};
  return forms;
}

}  // namespace nngen
