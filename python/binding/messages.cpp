#include "messages.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <stdexcept>

#include "io/names.h"
#include "nngen/error.h"
#include "nngen/options.h"

namespace nngen {
namespace {

std::string as_keyword(const std::string& name, const std::string& value) {
  if (value.empty()) return "`" + name + "`";
  const bool is_number = value.find_first_not_of("0123456789.") == std::string::npos;
  const bool is_placeholder = std::ranges::all_of(value, [](char c) { return c >= 'A' && c <= 'Z'; });
  if (is_number || is_placeholder) return name + "=" + value;
  return fmt::format("{}={:?}", name, value);
}

void set_python_error(const char* type, std::string_view message) {
  PyErr_SetObject(pybind11::module_::import("nngen_cpp.errors").attr(type).ptr(),
                  with_keywords(message).ptr());
}

}  // namespace

pybind11::str with_keywords(std::string_view text) {
  return pybind11::bytes(printable(spell_options(text, as_keyword))).attr("decode")("utf-8", "replace");
}

Diagnostics diagnostics_for(pybind11::handle listener) {
  const auto progress = [listener](std::string_view activity, double fraction) {
    const pybind11::gil_scoped_acquire gil;
    if (PyErr_CheckSignals() != 0) throw pybind11::error_already_set();
    listener.attr("progress")(activity, fraction);
  };
  const auto warning = [listener](std::string_view message) {
    const pybind11::gil_scoped_acquire gil;
    listener.attr("warning")(with_keywords(message));
  };
  return {progress, warning};
}

void raise_in_python(std::exception_ptr exception) {
  try {
    std::rethrow_exception(std::move(exception));
  } catch (const InputError& error) {
    set_python_error("InputError", error.what());
  } catch (const CheckError& error) {
    set_python_error("CheckError", error.what());
  } catch (const std::filesystem::filesystem_error& error) {
    set_python_error("InputError",
                     fmt::format("cannot use '{}': {}", error.path1().string(), error.code().message()));
  } catch (const std::logic_error& error) {
    set_python_error("CheckError",
                     fmt::format("a fault in nngen-cpp itself; please report it: {}", error.what()));
  }
}

}  // namespace nngen
