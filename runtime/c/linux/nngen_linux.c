#ifndef _DEFAULT_SOURCE
#define _DEFAULT_SOURCE /* NOLINT(bugprone-reserved-identifier): the C library asks for it. */
#endif

#include "nngen_linux.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <poll.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

enum { TEXT_BYTES = 128, RESET_TIMEOUT_US = 1000000, TO_DEVICE = 1, FROM_DEVICE = 2 };

/* On a PYNQ image, the UIO device that holds the first interrupt from the programmable logic. */
static const char pynq_interrupt[] = "fabric";

/* Records the problem, and returns 0. */
static int fail(nngen_linux* system, const char* subject, const char* reason) {
  snprintf(system->problem, sizeof system->problem, "%.300s: %.200s", subject, reason);
  return 0;
}

static uint32_t read_register(void* context, uint32_t offset) {
  const nngen_linux* system = context;
  /* The cache hooks return nothing, so their failure is reported as the frame's. */
  if (offset == NNGEN_REG_ERROR && system->problem[0]) return NNGEN_SYSTEM_ERROR;
  return ((volatile uint32_t*)system->registers)[offset / 4];
}

static void write_register(void* context, uint32_t offset, uint32_t value) {
  ((volatile uint32_t*)((nngen_linux*)context)->registers)[offset / 4] = value;
}

static uint64_t microseconds(void* context) {
  struct timespec now;
  (void)context;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (uint64_t)now.tv_sec * 1000000 + (uint64_t)now.tv_nsec / 1000;
}

/* Fails for a device that has no interrupt. */
static int arm(int uio) {
  const uint32_t enable = 1;
  return write(uio, &enable, sizeof enable) > 0;
}

/* Wakes every 100 ms at least, so that an interrupt that is not wired costs time but no frame. */
static void wait_for_interrupt(void* context, uint64_t timeout_us) {
  const nngen_linux* system = context;
  const int milliseconds = timeout_us < 100000 ? (int)(timeout_us / 1000) + 1 : 100;
  struct pollfd uio = {-1, POLLIN, 0};
  uint32_t count = 0;
  if (arm(system->uio)) {
    uio.fd = system->uio;
  } else if (arm(system->interrupt)) {
    uio.fd = system->interrupt;
  }
  if (uio.fd < 0 || (poll(&uio, 1, milliseconds) > 0 && read(uio.fd, &count, sizeof count) < 0)) {
    usleep(100); /* No device has the interrupt, so the driver polls. */
  }
}

/* u-dma-buf takes offset, size and direction in one number, with the size in units of 16 bytes. */
static void synchronise(nngen_linux* system, int file, const nngen_region* region, uint32_t direction) {
  char command[TEXT_BYTES];
  const uint32_t offset = region->bus_address - (uint32_t)system->buffer.bus_address;
  const uint32_t size = (region->bytes + 15) & ~(uint32_t)15;
  const int length =
      snprintf(command, sizeof command, "0x%08" PRIX32 "%08" PRIX32 "\n", offset, size | direction << 2 | 1);
  if (write(file, command, (size_t)length) != length)
    fail(system, "u-dma-buf's cache upkeep", strerror(errno));
}

static void flush(void* context, const nngen_region* region) {
  synchronise(context, ((nngen_linux*)context)->sync_for_device, region, TO_DEVICE);
}

static void invalidate(void* context, const nngen_region* region) {
  synchronise(context, ((nngen_linux*)context)->sync_for_cpu, region, FROM_DEVICE);
}

/* Returns a descriptor, or -1. */
__attribute__((format(printf, 3, 4))) static int open_path(nngen_linux* system, int flags, const char* format,
                                                           ...) {
  char path[PATH_MAX];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(path, sizeof path, format, arguments);
  va_end(arguments);
  const int file = open(path, flags | O_CLOEXEC);
  if (file < 0) fail(system, path, strerror(errno));
  return file;
}

/* Reads the first line of a file, and closes it. */
static int read_line(int file, char text[TEXT_BYTES]) {
  if (file < 0) return 0;
  const ssize_t length = read(file, text, TEXT_BYTES - 1);
  close(file);
  text[length > 0 ? length : 0] = '\0';
  text[strcspn(text, "\n")] = '\0';
  return 1;
}

static int map(nngen_linux* system, int file, size_t bytes, const char* subject, void** mapping) {
  void* data = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  if (data == MAP_FAILED) return fail(system, subject, strerror(errno));
  *mapping = data;
  return 1;
}

/* Finds the file in dev/ of the UIO device that has this name. */
static int find_uio(nngen_linux* system, const char* root, const char* name, char device[NAME_MAX + 1]) {
  char text[TEXT_BYTES];
  const int devices = open_path(system, O_RDONLY | O_DIRECTORY, "%s/sys/class/uio", root);
  DIR* folder = devices < 0 ? NULL : fdopendir(devices);
  const struct dirent* entry = NULL;
  while (folder && (entry = readdir(folder))) {
    const int file = open_path(system, O_RDONLY, "%s/sys/class/uio/%s/name", root, entry->d_name);
    if (read_line(file, text) && strcmp(text, name) == 0) break;
  }
  const int found = entry != NULL;
  if (found) snprintf(device, NAME_MAX + 1, "%s", entry->d_name);
  if (folder) closedir(folder);
  return found;
}

/* The driver can do without one, so this does not fail. */
static void open_interrupt(nngen_linux* system, const char* root, const char* name) {
  char own[TEXT_BYTES], device[NAME_MAX + 1];
  snprintf(own, sizeof own, "%.100s-irq", name);
  if (find_uio(system, root, own, device) || find_uio(system, root, pynq_interrupt, device))
    system->interrupt = open_path(system, O_RDWR, "%s/dev/%s", root, device);
}

static int open_registers(nngen_linux* system, const char* root, const char* name) {
  char device[NAME_MAX + 1];
  if (!find_uio(system, root, name, device)) {
    /* Where PYNQ's device is bound, the boot argument is right. */
    return fail(system, name,
                find_uio(system, root, pynq_interrupt, device)
                    ? "no UIO device has this name; load the overlay. If it is loaded, take 'interrupts' out "
                      "of this device's node: the UIO device 'fabric' holds that line, and will be used"
                    : "no UIO device has this name; load the overlay, and boot with "
                      "uio_pdrv_genirq.of_id=generic-uio");
  }
  system->uio = open_path(system, O_RDWR, "%s/dev/%s", root, device);
  if (system->uio < 0) return 0;
  if (flock(system->uio, LOCK_EX | LOCK_NB) != 0) return fail(system, name, "the accelerator is in use");
  return map(system, system->uio, NNGEN_REGISTER_SPACE_BYTES, "mapping the registers", &system->registers);
}

static int open_attribute(nngen_linux* system, int flags, const char* root, const char* name,
                          const char* key) {
  return open_path(system, flags, "%s/sys/class/u-dma-buf/udmabuf-%s/%s", root, name, key);
}

static int open_buffer(nngen_linux* system, const char* root, const char* name) {
  char address[TEXT_BYTES], size[TEXT_BYTES];
  if (!read_line(open_attribute(system, O_RDONLY, root, name, "phys_addr"), address) ||
      !read_line(open_attribute(system, O_RDONLY, root, name, "size"), size)) {
    return 0;
  }
  system->buffer.bus_address = strtoull(address, NULL, 0);
  system->buffer.bytes = strtoul(size, NULL, 0);
  if (system->buffer.bus_address == 0) return fail(system, "u-dma-buf", "the buffer has no address");
  system->sync_for_device = open_attribute(system, O_WRONLY, root, name, "sync_for_device");
  system->sync_for_cpu = open_attribute(system, O_WRONLY, root, name, "sync_for_cpu");
  if (system->sync_for_device < 0 || system->sync_for_cpu < 0) return 0;

  const int file = open_path(system, O_RDWR, "%s/dev/udmabuf-%s", root, name);
  if (file < 0) return 0;
  const int mapped = map(system, file, system->buffer.bytes, "mapping the buffer", &system->buffer.data);
  close(file);
  return mapped;
}

nngen_status nngen_linux_open(nngen_linux* system, const char* root, const char* name) {
  const nngen_platform platform = {system, read_register, write_register, microseconds, wait_for_interrupt,
                                   flush,  invalidate};
  nngen_status status = NNGEN_SYSTEM_ERROR;
  memset(system, 0, sizeof *system);
  system->uio = system->interrupt = system->sync_for_device = system->sync_for_cpu = -1;
  if (open_registers(system, root, name) && open_buffer(system, root, name)) {
    open_interrupt(system, root, name);
    system->problem[0] = '\0';
    system->memory = system->buffer;
    status = nngen_open(&system->device, &platform);
  }
  if (status == NNGEN_OK) status = nngen_reset(&system->device, RESET_TIMEOUT_US);
  if (status != NNGEN_OK) nngen_linux_close(system);
  return status;
}

void nngen_linux_close(nngen_linux* system) {
  if (system->device.running) nngen_reset(&system->device, RESET_TIMEOUT_US);
  if (system->registers) munmap(system->registers, NNGEN_REGISTER_SPACE_BYTES);
  if (system->buffer.data) munmap(system->buffer.data, system->buffer.bytes);
  if (system->uio >= 0) close(system->uio);
  if (system->interrupt >= 0) close(system->interrupt);
  if (system->sync_for_device >= 0) close(system->sync_for_device);
  if (system->sync_for_cpu >= 0) close(system->sync_for_cpu);
  system->registers = system->buffer.data = system->memory.data = NULL;
  system->memory.bytes = 0;
  system->uio = system->interrupt = system->sync_for_device = system->sync_for_cpu = -1;
}
