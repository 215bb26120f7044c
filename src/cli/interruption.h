#pragma once

#include <mutex>

// Ctrl-C, SIGTERM and SIGHUP end the tool as they end any program, once it has tidied up.
namespace nngen {

void tidy_up_on_interruption();

// An interruption waits until the lock goes.
[[nodiscard]] std::unique_lock<std::mutex> put_off_interruption();

// Never returns once an interruption has come, so that the errors which the tidying causes go unreported.
void yield_to_interruption();

}  // namespace nngen
