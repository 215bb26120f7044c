#pragma once

#include <string>
#include <vector>

#include "base/range.h"
#include "graph/integer_graph.h"

namespace nngen {

// The least and the greatest value that each input has been given.
class InputSpans {
 public:
  void add(const Frame& frame);

  // One message for each input whose data does not suit the range that its codes cover.
  std::vector<std::string> warnings(const IntegerGraph& graph) const;

 private:
  std::vector<Range> spans_;
};

}  // namespace nngen
