#pragma once

#include <kainjow/mustache.hpp>
#include <string>
#include <string_view>

namespace nngen {

using TemplateData = kainjow::mustache::data;
using TemplateObject = kainjow::mustache::object;
using TemplateList = kainjow::mustache::list;

// Renders an embedded Mustache template, such as "templates/top.v.mustache".
// {{name}} escapes its text for HTML and XML; {{{name}}} inserts it as it is.
std::string render_template(std::string_view path, const TemplateData& data);

}  // namespace nngen
