#pragma once

#include <mutex>

#include "host/plan.h"
#include "nngen/data.h"

namespace nngen {

// Asks the Python that runs host parts. Each call refuses with that Python's own message if it fails.
class HostClient {
 public:
  using Arrays = std::vector<std::string>;  // Each as the bytes of a .npy file, which keep every type exact.

  explicit HostClient(decltype(HostAccess::server) server, bool may_have_functions)
      : server_(std::move(server)), may_have_functions_(may_have_functions) {}

  std::vector<std::string> function_names();
  // Refuses a function of the user's that no part would call.
  void check_functions(const HostPlan& plan);

  // The type and shape of each output, as far as they follow from those of the inputs.
  std::vector<HostTensor> inspect(const HostPart& part, const HostFiles& files);
  // `reused` says that the part comes again under its name, and is worth keeping loaded.
  Arrays run(const HostPart& part, const HostFiles& files, const Arrays& inputs, bool reused = true);

 private:
  struct Message;
  Message ask(const Message& request);

  decltype(HostAccess::server) server_;
  bool may_have_functions_;
  std::mutex turn_;
};

}  // namespace nngen
