#include "host/client.h"

#include "base/error.h"
#include "host/plan_json.h"

namespace nngen {

// A line of JSON, whose "sizes" are those of the blocks of bytes that follow it.
struct HostClient::Message {
  nlohmann::json head;
  Arrays blocks;

  // The part's files come before any arrays.
  static Message about(const char* action, const HostPart& part, const HostFiles* files) {
    Message message{{{"do", action}, {"part", host_entry(part)}, {"files", nlohmann::json::array()}}};
    for (const std::string& path : files ? files_of(part) : Arrays{}) {
      message.head["files"].push_back(path);
      message.blocks.push_back(files->at(path));
    }
    return message;
  }
};

HostClient::Message HostClient::ask(const Message& request) {
  nlohmann::json head = request.head;
  head["sizes"] = nlohmann::json::array();
  for (const std::string& block : request.blocks) head["sizes"].push_back(block.size());
  std::string bytes = head.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + "\n";
  for (const std::string& block : request.blocks) bytes += block;
  {
    const std::scoped_lock lock(turn_);
    bytes = server_(bytes);
  }
  size_t at = bytes.find('\n') + 1;
  Message answer{nlohmann::json::parse(bytes.substr(0, at))};
  if (answer.head.contains("error")) refuse("{}", answer.head["error"].get<std::string>());
  for (const size_t size : answer.head.at("sizes")) {
    answer.blocks.push_back(bytes.substr(at, size));
    at += size;
  }
  return answer;
}

std::vector<std::string> HostClient::function_names() {
  if (!may_have_functions_) return {};
  return ask({{{"do", "name_functions"}}}).head.at("names");
}

void HostClient::check_functions(const HostPlan& plan) {
  if (!may_have_functions_) return;
  Message request{{{"do", "check_functions"}, {"parts", nlohmann::json::array()}}};
  for (const HostPart& part : plan.parts) request.head["parts"].push_back(nlohmann::json(host_entry(part)));
  ask(request);
}

std::vector<HostTensor> HostClient::inspect(const HostPart& part, const HostFiles& files) {
  return host_tensors_of(ask(Message::about("inspect", part, &files)).head.at("outputs"));
}

HostClient::Arrays HostClient::run(const HostPart& part, const HostFiles& files, const Arrays& inputs,
                                   bool reused) {
  const auto run_with = [&](const HostFiles* sent) {
    Message request = Message::about("run", part, sent);
    request.blocks.insert(request.blocks.end(), inputs.begin(), inputs.end());
    return ask(request);
  };
  Message answer = run_with(reused ? nullptr : &files);
  if (answer.head.contains("needs_files")) answer = run_with(&files);
  return std::move(answer.blocks);
}

}  // namespace nngen
