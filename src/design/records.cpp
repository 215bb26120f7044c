#include "design/records.h"

#include "design/design.h"

namespace nngen {
namespace {

// The MessagePack reader recurses, so its depth is bounded.
class BoundedBuilder : public nlohmann::detail::json_sax_dom_parser<nlohmann::json> {
 public:
  using json_sax_dom_parser::json_sax_dom_parser;

  bool start_object(size_t size) { return descend() && json_sax_dom_parser::start_object(size); }
  bool start_array(size_t size) { return descend() && json_sax_dom_parser::start_array(size); }
  bool end_object() { return ascend() && json_sax_dom_parser::end_object(); }
  bool end_array() { return ascend() && json_sax_dom_parser::end_array(); }

 private:
  static constexpr int max_depth = 32;
  bool descend() { return ++depth_ <= max_depth; }
  bool ascend() { return --depth_ >= 0; }
  int depth_ = 0;
};

}  // namespace

std::string pack_record(nlohmann::json record) {
  record["format"] = design_format;
  std::string bytes;
  nlohmann::json::to_msgpack(record, bytes);
  return bytes;
}

nlohmann::json unpack_record(std::string_view bytes) {
  nlohmann::json record;
  BoundedBuilder builder(record);
  if (!nlohmann::json::sax_parse(bytes, &builder, nlohmann::json::input_format_t::msgpack)) {
    refuse("it is nested too deeply");
  }
  if (record.at("format") != design_format) refuse("its format is not {}", design_format);
  return record;
}

}  // namespace nngen
