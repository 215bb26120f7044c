#pragma once

#include "base/metadata.h"
#include "design/image_format.h"
#include "nngen/diagnostics.h"

namespace nngen {

// How the drivers read a detector's outputs, as the JSON that the manifest and the report hold; empty for
// any other model. Only the graph's ports count, and a size of -1 depends on the data.
std::string choose_decoder(const Graph& model, const ImageFormats& images, const Metadata& metadata,
                           const std::string& asked, const Diagnostics& diagnostics);

// For the verdict; empty if `decoder` is.
std::string decoder_summary(const std::string& decoder);

}  // namespace nngen
