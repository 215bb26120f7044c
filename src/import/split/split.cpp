#include "import/split/split.h"

#include "base/error.h"
#include "import/onnx/convert.h"
#include "import/split/border.h"
#include "import/split/parts.h"

namespace nngen::onnx_import {

namespace {

ImportedModel with_host_parts(const ParsedModel& model, const ImportOptions& options, HostClient& host) {
  Survey survey = survey_model(model, options, host);
  choose_border(survey);
  const ParsedModel rest = accelerator_model(model, survey);
  if (rest.nodes.empty() || rest.inputs.empty())
    refuse("every node would run on the host, so nothing is left to accelerate");
  ImportedModel imported{convert_model(rest, {}), model.metadata, plan_host_parts(model, survey)};
  for (const HostPart& part : imported.host.parts) {
    try {
      if (!part.function) host.inspect(part, imported.host.files);
    } catch (const InputError& error) {
      refuse("the host part that starts at node '{}': {}", part.nodes.front().name, error.what());
    }
  }
  return imported;
}

}  // namespace

ImportedModel split_model(const ParsedModel& model, const ImportOptions& options, HostClient& host) {
  if (!options.host_nodes.empty() || !host.function_names().empty())
    return with_host_parts(model, options, host);
  try {
    return {convert_model(model, options), model.metadata};
  } catch (const UnsupportedNodes& unsupported) {
    try {
      return with_host_parts(model, options, host);
    } catch (const InputError& error) {
      refuse("{}.\nHost parts are no way out: {}", unsupported.what(), error.what());
    }
  }
}

}  // namespace nngen::onnx_import
