#include "gen/design_files.h"

#include <future>

#include "design/model_files.h"
#include "gen/c_driver.h"
#include "gen/ipxact.h"
#include "gen/manifest.h"
#include "gen/report.h"
#include "gen/report_page.h"
#include "gen/vivado.h"
#include "hardware/hardware_yaml.h"
#include "io/embedded.h"

namespace nngen {

DesignFiles design_files(const CompiledDesign& design, const Graph& imported, const BuildRecord& record) {
  auto float_graph = std::async(std::launch::async, encode_float_graph, std::cref(imported));
  DesignFiles files = design.host.files;
  files[design_path::hardware] = hardware_yaml(design.hardware);
  files[design_path::integer_graph] = encode_integer_graph(design.graph);
  files[design_path::plan] = encode_plan(design);
  files[design_path::origin] = encode_origin(design.board, record);
  files[design_path::parameters].assign(design.program.parameter_image.begin(),
                                        design.program.parameter_image.end());
  files.merge(report_files(report_json(design, record)));
  for (auto& [path, text] : ip_package(design.hardware)) files["ip/" + path] = std::move(text);
  files.merge(vivado_files(design));
  files.merge(c_driver_files(design, record));
  constexpr std::string_view python = "runtime/python/";
  for (const auto& [path, text] : embedded_files()) {
    if (path.starts_with(python)) files["driver/" + std::string(path.substr(python.size()))] = text;
  }
  files[design_path::float_graph] = float_graph.get();
  files[design_path::manifest] = manifest_json(design, files);
  return files;
}

}  // namespace nngen
