#include "design/decoder.h"

namespace nngen {

std::string choose_decoder(const Graph&, const ImageFormats&, const Metadata&, const std::string&,
                           const Diagnostics&) {
  return "";
}

std::string decoder_summary(const std::string&) { return ""; }

}  // namespace nngen
