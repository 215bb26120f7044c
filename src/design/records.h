#pragma once

#include <algorithm>
#include <array>
#include <cstring>
#include <memory>
#include <nlohmann/json.hpp>
#include <optional>
#include <string_view>
#include <variant>

#include "base/error.h"
#include "base/tensor.h"

// Maps structs, enums and variants to JSON values by name. These names are part of the design format.

// The binding fails to compile when a field is added to the struct and not here.
#define NNGEN_RECORD(Type, ...)                                 \
  NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Type, __VA_ARGS__)         \
  inline void check_all_fields_are_stored(const Type& record) { \
    [[maybe_unused]] const auto& [__VA_ARGS__] = record;        \
  }

// For a struct that ends in a flag or a number which older designs lack. It is stored only if it is set.
#define NNGEN_GROWN_RECORD(Type, flag, ...)                                           \
  inline void to_json(nlohmann::json& nlohmann_json_j, const Type& nlohmann_json_t) { \
    [[maybe_unused]] const auto& [__VA_ARGS__, is_set] = nlohmann_json_t;             \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(NLOHMANN_JSON_TO, __VA_ARGS__))          \
    if (is_set) nlohmann_json_j[#flag] = is_set;                                      \
  }                                                                                   \
  inline void from_json(const nlohmann::json& nlohmann_json_j,                        \
                        std::add_lvalue_reference_t<Type> nlohmann_json_t) {          \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(NLOHMANN_JSON_FROM, __VA_ARGS__))        \
    nlohmann_json_t.flag = nlohmann_json_j.value(#flag, decltype(Type::flag){});      \
  }

// Takes the names in the enum's order.
#define NNGEN_ENUM(Type, ...)                                                                  \
  inline void to_json(nlohmann::json& json, Type value) {                                      \
    json = std::array{__VA_ARGS__}.at(static_cast<size_t>(value));                             \
  }                                                                                            \
  inline void from_json(const nlohmann::json& json, std::add_lvalue_reference_t<Type> value) { \
    value = static_cast<Type>(index_of_name(std::array{__VA_ARGS__}, json));                   \
  }

namespace nngen {

template <size_t Count>
size_t index_of_name(const std::array<const char*, Count>& names, const nlohmann::json& json) {
  const auto name = json.get<std::string>();
  const auto found = std::find(names.begin(), names.end(), name);
  if (found == names.end()) refuse("the name '{}' is unknown", name);
  return found - names.begin();
}

// Specialised with an array that names each alternative.
template <typename Variant>
constexpr auto alternative_names = nullptr;

template <typename Element>
void to_json(nlohmann::json& json, const Tensor<Element>& tensor) {
  const auto* bytes = reinterpret_cast<const uint8_t*>(tensor.data.data());
  json["shape"] = tensor.shape;
  json["data"] = nlohmann::json::binary({bytes, bytes + tensor.data.size() * sizeof(Element)});
}

template <typename Element>
void from_json(const nlohmann::json& json, Tensor<Element>& tensor) {
  json.at("shape").get_to(tensor.shape);
  const auto& bytes = json.at("data").get_binary();
  if (bytes.empty() || bytes.size() % sizeof(Element) != 0) refuse("a tensor's data is cut short");
  tensor.data.resize(bytes.size() / sizeof(Element));
  std::memcpy(tensor.data.data(), bytes.data(), bytes.size());
}

// A value as MessagePack, under the number of the design format.
std::string pack_record(nlohmann::json record);
nlohmann::json unpack_record(std::string_view bytes);

// Runs a decoder, and reports what the JSON library finds amiss as bad input.
template <typename Decoder>
auto decode_record(std::string_view bytes, Decoder decode) {
  try {
    return decode(unpack_record(bytes));
  } catch (const nlohmann::json::exception& error) {
    refuse("{}", error.what());
  }
}

}  // namespace nngen

template <typename Item>
struct nlohmann::adl_serializer<std::optional<Item>> {
  static void to_json(json& out, const std::optional<Item>& item) { out = item ? json(*item) : json(); }
  static void from_json(const json& in, std::optional<Item>& item) {
    item = in.is_null() ? std::nullopt : std::optional(in.get<Item>());
  }
};

template <typename Item>
struct nlohmann::adl_serializer<std::shared_ptr<const Item>> {
  static void to_json(json& out, const std::shared_ptr<const Item>& item) {
    out = item ? json(*item) : json();
  }
  static void from_json(const json& in, std::shared_ptr<const Item>& item) {
    item = in.is_null() ? nullptr : std::make_shared<const Item>(in.get<Item>());
  }
};

template <typename... Alternatives>
struct nlohmann::adl_serializer<std::variant<Alternatives...>> {
  using Variant = std::variant<Alternatives...>;
  static constexpr std::array<const char*, sizeof...(Alternatives)> names = nngen::alternative_names<Variant>;

  static void to_json(json& out, const Variant& variant) {
    std::visit([&](const auto& alternative) { out = alternative; }, variant);
    out["type"] = names[variant.index()];
  }
  static void from_json(const json& in, Variant& variant) {
    variant = std::array{Variant(Alternatives{})...}[nngen::index_of_name(names, in.at("type"))];
    std::visit([&](auto& alternative) { in.get_to(alternative); }, variant);
  }
};
