#include "gen/report_page.h"

#include <boost/algorithm/string/replace.hpp>

#include "base/error.h"
#include "gen/json_text.h"
#include "io/embedded.h"
#include "io/template.h"

namespace nngen {
namespace {

std::string joined_files(std::string_view ending) {
  std::string text;
  for (const auto& [path, content] : embedded_files()) {
    if (path.starts_with("templates/report/") && path.ends_with(ending)) text += content;
  }
  return text;
}

DesignFiles files_of(const OrderedJson& report) {
  TemplateData data;
  // Without a '<', no name can end the element that holds the data.
  data.set("report", boost::replace_all_copy(report.dump(), "<", "\\u003c"));
  data.set("style", joined_files(".css"));
  data.set("script", joined_files(".js"));
  return {{design_path::report, json_text(report)},
          {design_path::report_page, render_template("templates/report/page.html.mustache", data)}};
}

}  // namespace

DesignFiles report_files(const std::string& report_json) { return files_of(OrderedJson::parse(report_json)); }

DesignFiles report_files_with(const std::string& report_json, const char* key,
                              const std::string& measurement_json) {
  OrderedJson report = OrderedJson::parse(report_json, nullptr, false);
  if (!report.is_object()) refuse("{} is damaged", design_path::report);
  report[key] = OrderedJson::parse(measurement_json);
  return files_of(report);
}

}  // namespace nngen
