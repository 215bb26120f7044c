#include "tools/host_python.h"

#include <boost/algorithm/string/trim.hpp>
#include <cstdlib>

#include "base/error.h"
#include "io/embedded.h"
#include "io/files.h"
#include "tools/conversation.h"

namespace nngen {
namespace {

class HostPython {
 public:
  explicit HostPython(const std::filesystem::path& functions) {
    if (const char* chosen = std::getenv("NNGEN_PYTHON"); chosen != nullptr && *chosen != 0) python_ = chosen;
    for (const std::string name : {"host.py", "host_server.py", "pictures.py"})
      write_file(folder_.path() / "nngen_host" / name,
                 embedded_files().at("runtime/python/nngen_pynq/" + name));
    write_file(folder_.path() / "serve.py",
               "import sys\nfrom nngen_host.host_server import main\nmain(sys.argv[1])\n");
    conversation_.emplace(std::vector<std::string>{python_, folder_.path() / "serve.py", functions}, log());
  }

  std::string answer(const std::string& request) {
    if (auto answer = conversation_.value().exchange(request)) {
      has_answered_ = true;
      return std::move(*answer);
    }
    const std::string output = boost::trim_copy(read_file(log())),
                      last_line = output.substr(output.rfind('\n') + 1);
    if (has_answered_)
      throw CheckError(fmt::format("{} ended while it ran a host part: {}", python_, last_line));
    refuse(
        "host parts need a Python with ONNX Runtime, and {0} gave '{1}'; install it with: {0} -m pip install "
        "onnxruntime, or name another Python in NNGEN_PYTHON",
        python_, last_line);
  }

 private:
  std::filesystem::path log() const { return folder_.path() / "log"; }

  std::string python_ = "python3";
  TemporaryFolder folder_;
  std::optional<Conversation> conversation_;
  bool has_answered_ = false;
};

}  // namespace

HostClient connect_host(const HostAccess& access) {
  if (access.server) return HostClient(access.server, true);
  if (!access.functions.empty()) read_file(access.functions);  // Refuses a missing file in the usual words.
  auto server = [python = std::shared_ptr<HostPython>(),
                 functions = access.functions](const std::string& request) mutable {
    if (!python) python = std::make_shared<HostPython>(functions);
    return python->answer(request);
  };
  return HostClient(server, !access.functions.empty());
}

}  // namespace nngen
