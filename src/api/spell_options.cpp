#include <algorithm>

#include "nngen/options.h"

namespace nngen {

std::string spell_options(std::string_view text, const OptionSpelling& spelling) {
  static constexpr std::array names{
      "all_units",   "array",   "axi_ports",    "axi_width",   "bgr",         "board",
      "calibrate",   "clock",   "config",       "decoder",     "host",        "host_functions",
      "no_host",     "disable", "double_clock", "dump_stages", "fast_enough", "hardware",
      "input_shape", "labels",  "layout",       "letterbox",   "max_bram",    "mean",
      "min_sqnr",    "name",    "outputs",      "precision",   "std",         "sweep",
      "testbench",   "weights"};
  std::string result;
  for (size_t open = text.find('`'); open != text.npos; open = text.find('`')) {
    const size_t close = text.find('`', open + 1);
    if (close == text.npos) break;
    const std::string_view mention = text.substr(open + 1, close - open - 1);
    const std::string name(mention.substr(0, mention.find('=')));
    const bool is_option = std::ranges::count(names, name) > 0;
    result += text.substr(0, is_option ? open : open + 1);
    if (is_option)
      result += spelling(name, std::string(mention.substr(std::min(name.size() + 1, mention.size()))));
    text.remove_prefix(is_option ? close + 1 : open + 1);
  }
  return result.append(text);
}

}  // namespace nngen
