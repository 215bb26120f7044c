/* A user's program for a model with three host parts. Its stdin and stdout lead to the bridge's board.
 *
 *   host_program PARAMETERS INPUT OUTPUT */
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

#include "runtime/c/nngen_network.h"

extern const nngen_network* const model;

enum { ELEMENTS = 64, MOST_REGIONS = 8, MOST_BYTES = 1 << 16 };

static float values[ELEMENTS];
static nngen_region regions[MOST_REGIONS];
static uint8_t dram[MOST_BYTES], image[MOST_BYTES];
static char answer[2 * MOST_BYTES + 2];

static uint32_t ask(void) {
  putchar('\n');
  fflush(stdout);
  assert(fgets(answer, sizeof answer, stdin));
  return (uint32_t)strtoul(answer, NULL, 10);
}

static uint32_t read_register(void* context, uint32_t offset) {
  (void)context;
  printf("tick 100");
  ask();
  printf("read %u", offset);
  return ask();
}

static void write_register(void* context, uint32_t offset, uint32_t value) {
  (void)context;
  printf("write %u %u", offset, value);
  ask();
}

static uint64_t microseconds(void* context) {
  (void)context;
  static uint64_t calls;
  return ++calls;
}

static void flush(void* context, const nngen_region* region) {
  (void)context;
  if (region->bytes == 0) return;
  printf("store %u ", region->bus_address);
  for (size_t i = 0; i < region->bytes; ++i) printf("%02x", ((uint8_t*)region->data)[i]);
  ask();
}

static void invalidate(void* context, const nngen_region* region) {
  (void)context;
  printf("load %u %u", region->bus_address, region->bytes);
  ask();
  for (size_t i = 0; i < region->bytes; ++i) {
    const char digits[] = {answer[2 * i], answer[2 * i + 1], 0};
    ((uint8_t*)region->data)[i] = (uint8_t)strtoul(digits, NULL, 16);
  }
}

/* Each part negates, and part i lies between the accelerator's output i - 1 and its input i. */
static int negate(void* failing_part, uint32_t opcode) {
  size_t part = 0;
  while (model->host_parts[part].opcode != opcode) ++part;
  if (part == *(size_t*)failing_part) return 1;
  if (part > 0 && nngen_read_output(model, regions, part - 1, values, ELEMENTS)) return 1;
  for (size_t i = 0; i < ELEMENTS; ++i) values[i] = -values[i];
  return part < 2 ? nngen_write_input(model, regions, part, values, ELEMENTS) : 0;
}

int main(int argc, char** argv) {
  assert(argc == 4);
  const nngen_platform platform = {NULL, read_register, write_register, microseconds,
                                   NULL, flush,         invalidate};
  printf("allocate %u", MOST_BYTES);
  nngen_memory memory = {dram, ask(), sizeof dram};
  nngen_device device;
  const size_t image_bytes = fread(image, 1, sizeof image, fopen(argv[1], "rb"));
  assert(nngen_open(&device, &platform) == NNGEN_OK);
  assert(nngen_load(&device, model, image, image_bytes, &memory, regions) == NNGEN_OK);
  assert(nngen_run_network(&device, model, regions, 1000) == NNGEN_NO_CALLBACK);

  size_t failing_part = 0;
  nngen_set_host_callback(&device, negate, &failing_part);
  for (; failing_part <= model->host_part_count; ++failing_part) {
    assert(fread(values, sizeof values, 1, fopen(argv[2], "rb")) == 1);
    const nngen_status expected = failing_part < model->host_part_count ? NNGEN_HOST_FAILED : NNGEN_OK;
    assert(nngen_run_network(&device, model, regions, 1000) == expected);
  }
  return fwrite(values, sizeof values, 1, fopen(argv[3], "wb")) != 1;
}
