#include "import/split/survey.h"

#include <boost/range/adaptor/reversed.hpp>

#include "base/error.h"
#include "base/rows.h"
#include "graph/kind_names.h"
#include "graph/shape_rules.h"
#include "import/onnx/converter.h"
#include "import/split/part_writer.h"
#include "io/names.h"
#include "io/npy.h"

namespace nngen::onnx_import {
namespace {

// The converters hold a boolean as uint8, and ONNX Runtime tells the two apart.
bool gives_booleans(const ModelNode& node, const SurveyedTensors& tensors) {
  static const std::set<std::string> logical{"And",   "Equal", "Greater", "GreaterOrEqual",
                                             "IsInf", "IsNaN", "Less",    "LessOrEqual",
                                             "Not",   "Or",    "Xor"};
  if (logical.contains(node.type)) return true;
  if (node.type == "Cast") return std::get<int64_t>(node.attributes.at("to")) == boolean_data_type;
  if (node.type == "Constant" || node.type == "ConstantOfShape") return node.holds_booleans;
  const size_t like = node.type == "Where" || node.type == "CastLike" ? 1 : 0;
  const auto source = like < node.inputs.size() ? tensors.find(node.inputs[like]) : tensors.end();
  return source != tensors.end() && source->second.type == "bool";
}

class Surveyor {
 public:
  Surveyor(const ParsedModel& model, const ImportOptions& options, HostClient& host)
      : model_(model),
        options_(options),
        host_(host),
        converter_(model, options),
        writer_(model, survey_.tensors) {}

  Survey run() && {
    check_asked_nodes();
    functions_ = host_.function_names();
    for (const ModelPort& input : model_.inputs) {
      if (!converter_.find(input.name)) continue;
      survey_.inputs.push_back(input.name);
      note(input.name, writer_.is_boolean(input.name));
    }
    for (const auto& [name, tensor] : model_.initializers) {
      if (converter_.find(name)) note(name, writer_.is_boolean(name));
      survey_.tensors[name].is_initializer = true;
    }
    for (const ModelNode* node : converter_.nodes()) visit(*node);
    survey_.outputs = converter_.outputs();
    drop_unneeded_nodes();
    return std::move(survey_);
  }

 private:
  void check_asked_nodes() const {
    std::vector<std::string> names;
    for (const ModelNode* node : converter_.nodes()) names.push_back(node->name);
    for (const std::string& asked : options_.host_nodes) {
      if (std::ranges::count(names, asked) > 0) continue;
      const std::string hint = near_miss(asked, names);
      refuse("`host` names '{}', which is no node that an output needs{}", asked,
             hint.empty() ? "; the report lists each layer's nodes" : hint);
    }
  }

  bool has_function(const ModelNode& node) const {
    const std::string bare_type = node.type.substr(node.type.rfind('.') + 1);
    return std::ranges::any_of(functions_, [&](const std::string& key) {
      return key == node.name || key == node.type || key == bare_type;
    });
  }

  void note(const std::string& name, bool may_be_boolean) {
    const Operand& operand = *converter_.find(name);
    const bool is_boolean = may_be_boolean && operand.type == ElementType::uint8;
    const std::string type = is_boolean ? "bool" : name_in(element_type_names, operand.type);
    SurveyedTensor& tensor = survey_.tensors[name] = {{name, operand.items ? "" : type, operand.shape}};
    if (operand.is_constant() && !operand.items) tensor.constant = operand;
    tensor.may_cross = !operand.items && operand.pool_pad_begin.empty() && element_count(operand.shape) > 0 &&
                       operand.type != ElementType::int4 && operand.type != ElementType::uint4;
  }

  void visit(const ModelNode& node) {
    SurveyedNode surveyed{&node, "", 0, has_function(node)};
    if (surveyed.has_function) {
      surveyed.reason = "it has a function in `host_functions`";
    } else if (std::ranges::count(options_.host_nodes, node.name) > 0) {
      surveyed.reason = "`host` names it";
    } else if (const double macs = converter_.macs(); const auto problem = converter_.convert(node)) {
      surveyed.reason =
          problem->empty() ? "it reads a tensor that has no fixed shape, or a foreign type" : *problem;
    } else {
      surveyed.macs = converter_.macs() - macs;
      for (const std::string& output : node.outputs) {
        if (converter_.is_needed(output)) note(output, gives_booleans(node, survey_.tensors));
      }
    }
    try {
      if (surveyed.is_on_host()) inspect(surveyed);
    } catch (const InputError& error) {
      const bool is_custom = node.type.find('.') != std::string::npos && !surveyed.has_function;
      refuse("the host cannot run {}{}", node_problem(node, error.what()),
             is_custom ? "\nFor an operator of your own, give its function in `host_functions`" : "");
    }
    survey_.nodes.push_back(std::move(surveyed));
  }

  void inspect(const SurveyedNode& surveyed) {
    const ModelNode& node = *surveyed.node;
    HostPart part{.name = "node '" + node.name + "'"};
    for (const std::string& input : survey_.computed(node.inputs))
      part.inputs.push_back(survey_.tensors.at(input));
    for (const std::string& output : node.outputs) {
      if (converter_.is_needed(output)) part.outputs.push_back({output});
    }
    // What a sequence holds is not followed, so its reader is inspected with the nodes that made it.
    std::vector<SurveyedNode> nodes = makers_of_sequences(part);
    nodes.push_back(surveyed);
    HostFiles files;
    writer_.write(part, nodes, files);
    part.outputs = host_.inspect(part, files);
    const bool is_constant = part.inputs.empty() && !node.type.starts_with("Random") &&
                             node.type != "Bernoulli" && node.type != "Multinomial";
    if (is_constant && fold(part, nodes)) return;
    // ONNX Runtime does not look far into these, so the model's own word counts. Each run checks it.
    const bool is_opaque =
        node.type == "Loop" || node.type == "Scan" || node.type.find('.') != std::string::npos;
    for (HostTensor& output : part.outputs) {
      const auto declared =
          is_opaque && !output.has_fixed_shape() ? writer_.declared_shape(output.name) : std::nullopt;
      if (declared) output.shape = declared;
      survey_.tensors[output.name] = {output};
      if (!output.has_fixed_shape()) continue;
      check_size_limits(*output.shape);
      if (output.element_type() && element_count(*output.shape) > 0)
        converter_.define_input(output.name, *output.shape, *output.element_type());
    }
  }

  // Replaces each sequence among the part's inputs by the arrays that it comes from.
  std::vector<SurveyedNode> makers_of_sequences(HostPart& part) const {
    const auto is_sequence = [](const HostTensor& tensor) { return tensor.type.empty(); };
    std::vector<SurveyedNode> makers;
    for (const SurveyedNode& earlier : boost::adaptors::reverse(survey_.nodes)) {
      if (std::ranges::none_of(part.inputs, is_sequence)) break;
      const auto makes = [&](const HostTensor& input) {
        return std::ranges::count(earlier.node->outputs, input.name) > 0;
      };
      if (std::ranges::none_of(part.inputs,
                               [&](const HostTensor& each) { return is_sequence(each) && makes(each); }))
        continue;
      std::erase_if(part.inputs, makes);
      makers.insert(makers.begin(), earlier);
      for (const std::string& input : survey_.computed(earlier.node->inputs)) {
        if (std::ranges::count(part.inputs, input, &HostTensor::name) == 0)
          part.inputs.push_back(survey_.tensors.at(input));
      }
    }
    return makers;
  }

  // False if a result is of no use as a constant, or a float might not hold it exactly.
  bool fold(HostPart& part, const std::vector<SurveyedNode>& nodes) {
    if (!std::ranges::all_of(part.outputs,
                             [](const HostTensor& output) { return output.element_type().has_value(); }))
      return false;
    for (const HostTensor& output : part.outputs) {
      if (output.has_fixed_shape()) check_size_limits(*output.shape);
    }
    HostFiles files;
    writer_.write(part, nodes, files);
    const HostClient::Arrays arrays = host_.run(part, files, {}, false);
    std::vector<Operand> constants;
    for (size_t i = 0; i < arrays.size(); ++i) {
      FloatTensor values = decode_npy(arrays[i], part.outputs[i].name);
      const ElementType type = part.outputs[i].element_type().value();
      if (is_integer_type(type) && !holds_exact_integers(values)) return false;
      constants.push_back(is_integer_type(type) ? Operand::constant(cast_tensor<int64_t>(values), type)
                                                : Operand::constant(std::move(values), type));
    }
    for (size_t i = 0; i < constants.size(); ++i) {
      converter_.define(part.outputs[i].name, constants[i]);
      note(part.outputs[i].name, part.outputs[i].type == "bool");
    }
    return true;
  }

  void drop_unneeded_nodes() {
    std::set<std::string> needed;
    for (const ModelPort& output : survey_.outputs) needed.insert(output.name);
    std::vector<SurveyedNode> kept;
    for (SurveyedNode& each : boost::adaptors::reverse(survey_.nodes)) {
      const auto is_needed = [&](const std::string& output) { return needed.contains(output); };
      if (std::ranges::none_of(survey_.computed(each.node->outputs), is_needed)) continue;
      needed.insert(each.node->inputs.begin(), each.node->inputs.end());
      kept.push_back(std::move(each));
    }
    survey_.nodes.assign(kept.rbegin(), kept.rend());
  }

  const ParsedModel& model_;
  const ImportOptions& options_;
  HostClient& host_;
  ModelConverter converter_;
  Survey survey_;
  PartWriter writer_;
  std::vector<std::string> functions_;
};

}  // namespace

std::vector<std::string> Survey::computed(const std::vector<std::string>& names) const {
  std::vector<std::string> found;
  std::set<std::string> seen;
  for (const std::string& name : names) {
    const auto tensor = tensors.find(name);
    if (tensor != tensors.end() && tensor->second.is_computed() && seen.insert(name).second)
      found.push_back(name);
  }
  return found;
}

Survey survey_model(const ParsedModel& model, const ImportOptions& options, HostClient& host) {
  return Surveyor(model, options, host).run();
}

}  // namespace nngen::onnx_import
