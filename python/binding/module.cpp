// nngen_cpp._native: the C++ API nearly as it is. nngen_cpp/_native.pyi describes it.
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>
#include <pybind11/stl/filesystem.h>

#include "io/files.h"
#include "io/yaml.h"
#include "messages.h"
#include "nngen/compile.h"

namespace nngen {
namespace {

namespace py = pybind11;
using Path = std::filesystem::path;
using WithoutGil = py::call_guard<py::gil_scoped_release>;

template <typename Type, typename... Bases, typename... Extras>
py::class_<Type, Bases...> add_class(py::module_& scope, const char* name, const Extras&... extras) {
  return {scope, name, py::module_local(), extras...};
}

template <typename Type>
auto message_in(std::string Type::*field) {
  return [field](const Type& value) { return with_keywords(value.*field); };
}

// Takes contiguous float32.
Feed array_feed(const std::string& input, const py::buffer& values, const Shape& shape, ElementType type) {
  const py::buffer_info memory = values.request();
  const auto* first = static_cast<const float*>(memory.ptr);
  return {Array{shape, {first, first + memory.size}, type}, input};
}

void bind_data(py::module_& scope) {
  py::enum_<ElementType>(scope, "ElementType", py::module_local())
      .value("float32", ElementType::float32)
      .value("float16", ElementType::float16)
      .value("float64", ElementType::float64)
      .value("int8", ElementType::int8)
      .value("uint8", ElementType::uint8)
      .value("int16", ElementType::int16)
      .value("int32", ElementType::int32)
      .value("int64", ElementType::int64)
      .value("uint16", ElementType::uint16)
      .value("int4", ElementType::int4)
      .value("uint4", ElementType::uint4);
  add_class<Array>(scope, "Array", py::buffer_protocol())
      .def_buffer([](Array& array) { return py::buffer_info(array.values.data(), std::ssize(array.values)); })
      .def_readonly("shape", &Array::shape)
      .def_readonly("type", &Array::type);
  add_class<Feed>(scope, "Feed")
      .def(py::init(&array_feed))
      .def(py::init([](const std::string& input, const Path& path) {
        return Feed{path, input};
      }));
  add_class<PortDescription>(scope, "Port")
      .def_readonly("name", &PortDescription::name)
      .def_readonly("shape", &PortDescription::shape)
      .def_readonly("type", &PortDescription::type);
}

void bind_options(py::module_& scope) {
  add_class<Options>(scope, "Options")
      .def(py::init())
      .def_readwrite("board", &Options::board)
      .def_readwrite("calibrate", &Options::calibrate)
      .def_readwrite("precision", &Options::precision)
      .def_readwrite("min_sqnr", &Options::min_sqnr)
      .def_readwrite("node_precisions", &Options::node_precisions)
      .def_readwrite("mean", &Options::mean)
      .def_readwrite("std", &Options::std)
      .def_readwrite("bgr", &Options::bgr)
      .def_readwrite("letterbox", &Options::letterbox)
      .def_readwrite("layout", &Options::layout)
      .def_readwrite("host", &Options::host)
      .def_readwrite("no_host", &Options::no_host)
      .def_readwrite("decoder", &Options::decoder)
      .def_readwrite("weights", &Options::weights)
      .def_readwrite("input_shape", &Options::input_shape)
      .def_readwrite("outputs", &Options::outputs)
      .def_readwrite("array", &Options::array)
      .def_readwrite("max_bram", &Options::max_bram)
      .def_readwrite("fast_enough", &Options::fast_enough)
      .def_readwrite("axi_width", &Options::axi_width)
      .def_readwrite("axi_ports", &Options::axi_ports)
      .def_readwrite("clock", &Options::clock)
      .def_readwrite("name", &Options::name)
      .def_readwrite("hardware", &Options::hardware)
      .def_readwrite("double_clock", &Options::double_clock)
      .def_readwrite("all_units", &Options::all_units)
      .def_readwrite("disable", &Options::disable)
      .def_readwrite("dump_stages", &Options::dump_stages);
  scope.def("check_options", &check_options);
}

void bind_yaml(py::module_& scope) {
  add_class<YamlMap>(scope, "YamlMap")
      .def(py::init([](const Path& file, const std::vector<std::string>& keys) {
        return YamlMap::parse(read_file(file), file.string(), {keys.begin(), keys.end()});
      }))
      .def("map",
           [](const YamlMap& map, const std::string& key, const std::vector<std::string>& keys) {
             return map.map(key, {keys.begin(), keys.end()});
           })
      .def("keys", &YamlMap::keys)
      .def("text", &YamlMap::text)
      .def("texts", &YamlMap::texts)
      .def("flag", &YamlMap::flag)
      .def("refuse_key", &YamlMap::refuse_key)
      .def("require_format", &YamlMap::require_format);
}

void bind_results(py::module_& scope) {
  add_class<Results>(scope, "Results")
      .def_readonly("outputs", &Results::outputs)
      .def_readonly("pictures", &Results::pictures)
      .def_readonly("shapes", &Results::shapes);
  add_class<Evaluation>(scope, "Evaluation")
      .def_readonly("json", &Evaluation::json)
      .def_property_readonly("summary", message_in(&Evaluation::summary));
  add_class<Simulation, Results>(scope, "Simulation")
      .def_readonly("cycles", &Simulation::cycles)
      .def_readonly("mismatches", &Simulation::mismatches)
      .def_readonly("json", &Simulation::json)
      .def_property_readonly("summary", message_in(&Simulation::summary))
      .def_property_readonly("failure", message_in(&Simulation::failure));
  add_class<SynthesisCount>(scope, "SynthesisCount")
      .def_readonly("json", &SynthesisCount::json)
      .def_property_readonly("failure", message_in(&SynthesisCount::failure));
  add_class<Analysis>(scope, "Analysis")
      .def_readonly("report", &Analysis::report)
      .def_readonly("report_page", &Analysis::report_page)
      .def_property_readonly("shortfall", message_in(&Analysis::shortfall));
  add_class<TradeOffs>(scope, "TradeOffs")
      .def_readonly("json", &TradeOffs::json)
      .def_property_readonly("shortfall", message_in(&TradeOffs::shortfall));
}

HostAccess served_by(py::handle server) {
  return {.server = [server](const std::string& request) {
    const py::gil_scoped_acquire gil;
    return server(py::bytes(request)).cast<std::string>();
  }};
}

Design load_design_folder(const Path& folder, py::handle listener) {
  return Design::load(folder, diagnostics_for(listener));
}

// A copy, since other threads may be using the design.
Design written_design(Design design, const Path& folder, py::handle listener) {
  design.write(folder, diagnostics_for(listener));
  return design;
}

Results run_design(const Design& design, const Data& data, bool in_float, const std::optional<Path>& dump,
                   py::handle host, py::handle listener) {
  return design.run(data, {in_float, dump.value_or(""), dump.has_value(), served_by(host)},
                    diagnostics_for(listener));
}

Evaluation evaluate_design(const Design& design, const Data& data, const std::optional<Feed>& labels,
                           py::handle host, py::handle listener) {
  return design.evaluate(data, labels, diagnostics_for(listener), served_by(host));
}

Simulation simulate_design(const Design& design, const Data& data, std::optional<uint32_t> stall_seed,
                           const Path& trace, const Path& testbench, py::handle host, py::handle listener) {
  return design.simulate(data, {{}, stall_seed, trace, testbench, served_by(host)},
                         diagnostics_for(listener));
}

SynthesisCount synthesize_design(const Design& design, bool timing, py::handle listener) {
  return design.synthesize(diagnostics_for(listener), {.timing = timing});
}

std::string list_design_commands(const Design& design, py::handle listener) {
  return design.commands(diagnostics_for(listener));
}

void bind_design(py::module_& scope) {
  add_class<Design>(scope, "Design")
      .def_static("load", &load_design_folder, WithoutGil())
      .def("written", &written_design, WithoutGil())
      .def("run", &run_design, WithoutGil())
      .def("evaluate", &evaluate_design, WithoutGil())
      .def("simulate", &simulate_design, WithoutGil())
      .def("synthesize", &synthesize_design, WithoutGil())
      .def("commands", &list_design_commands, WithoutGil())
      .def("report", &Design::report, WithoutGil())
      .def("report_page", &Design::report_page, WithoutGil())
      .def("folder", &Design::folder)
      .def("inputs", &Design::inputs)
      .def("outputs", &Design::outputs)
      .def("tables", [](const Design& design) { return with_keywords(design.tables()); })
      .def("verdict", [](const Design& design) { return with_keywords(design.verdict()); })
      .def("shortfall", [](const Design& design) { return with_keywords(design.shortfall()); });
}

template <auto stage>
auto on_model(const Path& file, std::optional<std::string> onnx, Options options, py::handle host,
              py::handle listener) {
  options.host_access = served_by(host);
  return stage({file, std::move(onnx)}, options, diagnostics_for(listener));
}

void bind_library(py::module_& scope) {
  py::register_local_exception_translator(raise_in_python);
  bind_data(scope);
  bind_options(scope);
  bind_yaml(scope);
  bind_results(scope);
  bind_design(scope);
  scope.def("compile", &on_model<compile>, WithoutGil());
  scope.def("analyze", &on_model<analyze>, WithoutGil());
  scope.def("sweep", &on_model<sweep>, WithoutGil());
  scope.def("version", &version);
}

}  // namespace
}  // namespace nngen

PYBIND11_MODULE(_native, scope) { nngen::bind_library(scope); }
