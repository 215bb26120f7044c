#include <google/protobuf/reflection.h>
#include <onnx/onnx_pb.h>

#include "import/onnx/call.h"
#include "io/files.h"
#include "tests/fuzz/mutation.h"
#include "tests/fuzz/pipeline.h"
#include "tests/fuzz/target.h"

namespace nngen::fuzz {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

struct Place {
  Message* message;
  const FieldDescriptor* field;
};

void collect_places(Message& message, std::vector<Place>& places) {
  const auto& reflection = *message.GetReflection();
  std::vector<const FieldDescriptor*> fields;
  reflection.ListFields(message, &fields);
  for (const FieldDescriptor* field : fields) {
    const bool nests = field->cpp_type() == FieldDescriptor::CPPTYPE_MESSAGE;
    if (!nests || field->is_repeated()) places.push_back({&message, field});
    if (!nests) continue;
    if (!field->is_repeated()) collect_places(*reflection.MutableMessage(&message, field), places);
    for (int i = 0; field->is_repeated() && i < reflection.FieldSize(message, field); ++i)
      collect_places(*reflection.MutableRepeatedMessage(&message, field, i), places);
  }
}

std::string any_operator(Dice& dice) {
  const auto& all = onnx_import::all_converters();
  return std::next(all.begin(), dice.below(all.size()))->first;
}

std::string any_tensor(const onnx::GraphProto& graph, Dice& dice) {
  std::vector<std::string> names{""};
  for (const auto& node : graph.node()) {
    names.insert(names.end(), node.input().begin(), node.input().end());
    names.insert(names.end(), node.output().begin(), node.output().end());
  }
  return names[dice.below(names.size())];
}

template <typename Element>
void change_element(const Place& place, const Element& value, Dice& dice) {
  const auto list =
      place.message->GetReflection()->GetMutableRepeatedFieldRef<Element>(place.message, place.field);
  if (dice.one_in(8)) return dice.one_in(2) ? list.Add(value) : list.RemoveLast();
  list.Set(dice.below(list.size()), value);
}

// Declines a field whose change would tell little.
bool change_field(const Place& place, const onnx::GraphProto& graph, Dice& dice) {
  const auto [message, field] = place;
  const auto& reflection = *message->GetReflection();
  const bool is_list = field->is_repeated();
  switch (field->cpp_type()) {
    case FieldDescriptor::CPPTYPE_INT64:
      is_list ? change_element(place, dice.integer(), dice)
              : reflection.SetInt64(message, field, dice.integer());
      return true;
    case FieldDescriptor::CPPTYPE_INT32:
      is_list ? change_element<int32_t>(place, dice.integer(), dice)
              : reflection.SetInt32(message, field, dice.below(12));
      return true;
    case FieldDescriptor::CPPTYPE_FLOAT:
      is_list ? change_element(place, dice.real(), dice) : reflection.SetFloat(message, field, dice.real());
      return true;
    case FieldDescriptor::CPPTYPE_STRING:
      if (field->name() == "input") change_element(place, any_tensor(graph, dice), dice);
      if (field->name() == "op_type") reflection.SetString(message, field, any_operator(dice));
      return field->name() == "input" || field->name() == "op_type";
    case FieldDescriptor::CPPTYPE_MESSAGE:
      reflection.SwapElements(message, field, dice.below(reflection.FieldSize(*message, field)),
                              reflection.FieldSize(*message, field) - 1);
      reflection.RemoveLast(message, field);
      return true;
    default:
      return false;
  }
}

void mutate_model(onnx::ModelProto& model, Dice& dice) {
  std::vector<Place> places;
  collect_places(model, places);
  while (!places.empty()) {
    std::swap(places[dice.below(places.size())], places.back());
    if (change_field(places.back(), model.graph(), dice)) return;
    places.pop_back();
  }
}

}  // namespace

void mutate_onnx(std::string& bytes, Dice& dice) {
  onnx::ModelProto model;
  if (dice.one_in(4) || !model.ParseFromString(bytes)) return mutate_bytes(bytes);
  mutate_model(model, dice);
  bytes = model.SerializeAsString();
}

void use_onnx(const std::string& bytes) {
  const std::filesystem::path path = scratch_folder() / "model.onnx";
  write_file(path, bytes);
  analyze_model(onnx_import::read_model(path, small_budget()));
}

}  // namespace nngen::fuzz
