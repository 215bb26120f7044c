#include "io/template.h"

#include "base/error.h"
#include "io/embedded.h"

namespace nngen {

std::string render_template(std::string_view path, const TemplateData& data) {
  kainjow::mustache::mustache parsed{std::string(embedded_files().at(path))};
  std::string text = parsed.render(data);
  ensure(parsed.is_valid(), "an embedded template is valid Mustache");
  return text;
}

}  // namespace nngen
