#include "tests/conformance/onnx_case.h"

#include <onnx/onnx_pb.h>

#include <algorithm>

#include "design/frames.h"
#include "import/onnx/call.h"
#include "import/onnx/convert.h"
#include "io/files.h"

namespace nngen::testing {
namespace {

namespace fs = std::filesystem;
using namespace onnx_import;

std::string expected_name(size_t output) { return fmt::format("expected {}", output); }

bool is_supported(const onnx::GraphProto& graph) {
  const auto has_converter = [](const auto& node) { return all_converters().contains(node.op_type()); };
  const auto is_tensor = [](const auto& port) { return port.type().has_tensor_type(); };
  return std::ranges::all_of(graph.node(), has_converter) && std::ranges::all_of(graph.input(), is_tensor) &&
         std::ranges::all_of(graph.output(), is_tensor);
}

ParsedModel read_proto(const onnx::ModelProto& proto) {
  const TemporaryFolder folder;
  write_file(folder.path() / "model.onnx", proto.SerializeAsString());
  return read_model(folder.path() / "model.onnx");
}

ParsedModel with_data(onnx::ModelProto proto, const fs::path& data) {
  const auto add = [&](const std::string& file, const std::string& name) {
    onnx::TensorProto& tensor = *proto.mutable_graph()->add_initializer();
    ensure(tensor.ParseFromString(read_file(data / file)), "a case's data is a tensor");
    tensor.set_name(name);
  };
  const ParsedModel bare = read_proto(proto);
  for (size_t i = 0; i < bare.inputs.size(); ++i) add(fmt::format("input_{}.pb", i), bare.inputs[i].name);
  for (size_t i = 0; i < bare.outputs.size(); ++i) add(fmt::format("output_{}.pb", i), expected_name(i));
  ParsedModel model = read_proto(proto);
  model.inputs = bare.inputs;
  return model;
}

const Operand& stored_tensor(const ParsedModel& model, const std::string& name) {
  const auto& tensor = model.initializers.at(name);
  if (const auto* unreadable = std::get_if<Unreadable>(&tensor)) refuse("{}", unreadable->reason);
  return std::get<Operand>(tensor);
}

}  // namespace

OnnxCase::Imported OnnxCase::import(ComputedInputs computed) const {
  Imported imported;
  ParsedModel variant = model;
  ImportOptions options;
  variant.inputs.clear();
  for (size_t i = 0; i < model.inputs.size() && !is_folded(); ++i) {
    const ModelPort& port = model.inputs[i];
    const Operand& tensor = stored_tensor(model, port.name);
    if (!port.type) refuse("its data is stored as another type");
    if (i > 0 && (computed == ComputedInputs::first || !tensor.reals)) continue;
    imported.inputs.push_back(*tensor.as_reals());
    variant.inputs.push_back({port.name, tensor.type});
    options.input_shapes[port.name] = tensor.shape;
    variant.initializers.erase(port.name);
  }
  imported.graph = convert_model(variant, options);
  for (size_t i = 0; i < model.outputs.size(); ++i)
    imported.expected.push_back(*stored_tensor(model, expected_name(i)).as_reals());
  for (size_t i = 0; i < imported.inputs.size(); ++i)
    imported.inputs[i] = in_real_terms(imported.inputs[i], imported.graph.inputs[i]);
  for (size_t i = 0; i < imported.expected.size(); ++i)
    imported.expected[i] = in_real_terms(imported.expected[i], imported.graph.outputs[i]);
  return imported;
}

bool OnnxCase::is_folded() const {
  static const Converters constants = constant_converters();
  static const std::set<std::string> others{"EyeLike", "If", "IsInf", "IsNaN"};
  if (model.inputs.empty() || std::ranges::count(model.nodes, "Range", &ModelNode::type) > 0) return true;
  return std::ranges::all_of(model.nodes, [](const ModelNode& node) {
    return constants.contains(node.type) || others.contains(node.type);
  });
}

bool OnnxCase::has_several_operands() const {
  static const std::set<std::string> types{"Add",  "Concat", "Div", "Einsum", "Gemm", "MatMul", "Max",
                                           "Mean", "Min",    "Mul", "PRelu",  "Sub",  "Sum"};
  return model.inputs.size() > 1 &&
         std::ranges::all_of(model.nodes, [](const ModelNode& node) { return types.contains(node.type); });
}

std::vector<OnnxCase> supported_onnx_cases() {
  const fs::path root = "/usr/share/libonnx-testdata/data";
  std::vector<OnnxCase> cases;
  for (const char* suite : {"node", "pytorch-converted"}) {
    for (const fs::path& folder : fs::directory_iterator(root / suite)) {
      onnx::ModelProto proto;
      ensure(proto.ParseFromString(read_file(folder / "model.onnx")), "a case's model is ONNX");
      if (!is_supported(proto.graph())) continue;
      const std::string name = folder.filename().string().substr(std::string_view("test_").size());
      cases.push_back({name, with_data(proto, folder / "test_data_set_0")});
    }
  }
  std::ranges::sort(cases, {}, &OnnxCase::name);
  return cases;
}

}  // namespace nngen::testing
