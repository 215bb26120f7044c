#include "cli/interruption.h"

#include <semaphore.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <thread>

#include "io/files.h"

namespace nngen {
namespace {

std::atomic<int> interrupting_signal = 0;
sem_t interruption_posted;
std::mutex interruption_gate;

void note_interruption(int signal) {
  interrupting_signal = signal;
  sem_post(&interruption_posted);
}

// A handler may do next to nothing, so this runs in a thread.
void end_when_interrupted() {
  while (sem_wait(&interruption_posted) != 0) continue;
  const std::lock_guard closed(interruption_gate);
  TemporaryFolder::abandon_all();
  std::signal(interrupting_signal, SIG_DFL);
  std::raise(interrupting_signal);
  _exit(128 + interrupting_signal);  // The first process of a container survives its own signals.
}

}  // namespace

void tidy_up_on_interruption() {
  sem_init(&interruption_posted, 0, 0);
  std::thread(end_when_interrupted).detach();
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    if (std::signal(signal, note_interruption) == SIG_IGN) std::signal(signal, SIG_IGN);  // As under nohup.
  }
}

std::unique_lock<std::mutex> put_off_interruption() { return std::unique_lock(interruption_gate); }

void yield_to_interruption() {
  while (interrupting_signal != 0) pause();
}

}  // namespace nngen
