#pragma once

#include "host/client.h"

namespace nngen {

// Unless `access` has a server, the first request starts the Python that NNGEN_PYTHON names, or python3, on
// the driver's own code for host parts.
HostClient connect_host(const HostAccess& access);

}  // namespace nngen
