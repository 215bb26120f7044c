#include <onnx/onnx_pb.h>

#include "import/import.h"
#include "io/files.h"
#include "nngen/onnx_writer.h"
#include "reference/float_reference.h"
#include "tests/support/refusal.h"

namespace nngen {

using ::testing::ElementsAre;

// y = x + weights, to be edited.
class ModelFile : public ::testing::Test {
 protected:
  ModelFile() {
    OnnxWriter writer("test");
    writer.output(writer.node("Add", {writer.input("x", {3}), writer.floats({{3}, {1, 2, 3}})}, {}, "y"),
                  {3});
    proto.ParseFromString(writer.bytes());
  }

  onnx::GraphProto& graph() { return *proto.mutable_graph(); }
  onnx::TensorProto& weights() { return *graph().mutable_initializer(0); }

  Graph imported() {
    write_file(folder.path() / "model/model.onnx", proto.SerializeAsString());
    return import_model(folder.path() / "model/model.onnx");
  }
  std::vector<float> run_on_zeros() { return run_float(imported(), {{{3}, {0, 0, 0}}})[0].data; }

  void refer_to_side_file(const std::map<std::string, std::string>& fields) {
    weights().clear_raw_data();
    weights().clear_external_data();
    weights().set_data_location(onnx::TensorProto::EXTERNAL);
    for (const auto& [key, value] : fields) {
      auto& entry = *weights().add_external_data();
      entry.set_key(key);
      entry.set_value(value);
    }
  }

  static void add_node(onnx::GraphProto& owner, const char* type, const char* input, const char* output) {
    onnx::NodeProto& node = *owner.add_node();
    node.set_op_type(type);
    node.add_input(input);
    node.add_output(output);
  }

  TemporaryFolder folder;
  onnx::ModelProto proto;
};

TEST_F(ModelFile, ReadsWeightsFromASideFile) {
  write_file(folder.path() / "model/whole.data", weights().raw_data());
  write_file(folder.path() / "model/data/part", "front" + weights().raw_data() + "back");
  refer_to_side_file({{"location", "whole.data"}});
  EXPECT_THAT(run_on_zeros(), ElementsAre(1, 2, 3));
  refer_to_side_file({{"location", "data/part"}, {"offset", "5"}, {"length", "12"}});
  EXPECT_THAT(run_on_zeros(), ElementsAre(1, 2, 3));
}

TEST_F(ModelFile, RefusesASideFileThatIsMissingShortOrOutside) {
  write_file(folder.path() / "model/weights", weights().raw_data());
  write_file(folder.path() / "outside", weights().raw_data());
  refer_to_side_file({{"location", "absent"}});
  EXPECT_REFUSAL(imported(), "'absent' is missing");
  refer_to_side_file({{"location", "weights"}, {"offset", "4"}});
  EXPECT_REFUSAL(imported(), "does not hold its 12 bytes");
  refer_to_side_file({{"location", "weights"}, {"offset", "many"}});
  EXPECT_REFUSAL(imported(), "not a number of bytes");
  refer_to_side_file({{"location", "../outside"}});
  EXPECT_REFUSAL(imported(), "outside the model's folder");
}

TEST_F(ModelFile, FollowsLinksIntoAStoreOfBlobsAndNoFurther) {
  namespace fs = std::filesystem;
  const fs::path blobs = folder.path() / "blobs", snapshot = folder.path() / "snapshots/main";
  write_file(blobs / "b2", weights().raw_data());
  write_file(folder.path() / "outside", weights().raw_data());
  fs::create_directories(snapshot);
  fs::create_symlink("../../blobs/a1", snapshot / "model.onnx");
  fs::create_symlink("../../blobs/b2", snapshot / "model.data");
  fs::create_symlink("../../outside", snapshot / "stray.data");
  const auto naming = [&](const std::string& location) {
    refer_to_side_file({{"location", location}});
    write_file(blobs / "a1", proto.SerializeAsString());
    return run_float(import_model(snapshot / "model.onnx"), {{{3}, {0, 0, 0}}})[0].data;
  };
  EXPECT_THAT(naming("model.data"), ElementsAre(1, 2, 3));
  EXPECT_THAT(naming("b2"), ElementsAre(1, 2, 3));  // Beside the model's real file.
  EXPECT_REFUSAL(naming("stray.data"), "leads outside the model's folder");
  EXPECT_REFUSAL(naming("../../outside"), "lies outside the model's folder");
  EXPECT_REFUSAL(naming((folder.path() / "outside").string()), "lies outside the model's folder");
}

TEST_F(ModelFile, ReadsFloat16FromEitherField) {
  const std::array<uint16_t, 3> halves{0xBE00, 0x0001, 0x7BFF};
  const auto expected = ElementsAre(-1.5, 0x1p-24, 65504);
  for (auto* port : {graph().mutable_input(0), graph().mutable_output(0)})
    port->mutable_type()->mutable_tensor_type()->set_elem_type(onnx::TensorProto::FLOAT16);
  weights().set_data_type(onnx::TensorProto::FLOAT16);
  weights().set_raw_data(halves.data(), sizeof halves);
  EXPECT_THAT(run_on_zeros(), expected);
  weights().clear_raw_data();
  weights().mutable_int32_data()->Add(halves.begin(), halves.end());
  EXPECT_THAT(run_on_zeros(), expected);
  EXPECT_EQ(imported().inputs[0].type, ElementType::float16);
  EXPECT_EQ(imported().outputs[0].type, ElementType::float16);
}

TEST_F(ModelFile, TakesAnInitializerListedAsAnInputAndAnUnnamedNode) {
  graph().add_input()->set_name(weights().name());
  graph().mutable_node(0)->clear_name();
  EXPECT_EQ(imported().inputs.size(), 1);
  EXPECT_THAT(imported().nodes[0].sources, ElementsAre("Add_y"));
}

TEST_F(ModelFile, ReplacesAnIfByTheBranchThatItTakes) {
  onnx::TensorProto& condition = *graph().add_initializer();
  condition.set_name("condition");
  condition.set_data_type(onnx::TensorProto::BOOL);
  condition.add_int32_data(1);
  add_node(graph(), "If", "condition", "chosen");
  graph().mutable_output(0)->set_name("chosen");
  for (const auto& [name, type] : {std::pair{"then_branch", "Neg"}, std::pair{"else_branch", "Unknown"}}) {
    onnx::AttributeProto& branch = *graph().mutable_node(1)->add_attribute();
    branch.set_name(name);
    branch.set_type(onnx::AttributeProto::GRAPH);
    add_node(*branch.mutable_g(), type, "y", "inner");
    branch.mutable_g()->add_output()->set_name("inner");
  }
  EXPECT_THAT(run_on_zeros(), ElementsAre(-1, -2, -3));
  condition.set_int32_data(0, 0);
  EXPECT_REFUSAL(imported(), "(Unknown): the operator is not supported");
}

}  // namespace nngen
