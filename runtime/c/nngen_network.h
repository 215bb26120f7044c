/* A model, as its generated header describes it: loading it, and moving floats in and out. */
#ifndef NNGEN_NETWORK_H
#define NNGEN_NETWORK_H

#include "nngen.h"

#ifdef __cplusplus
extern "C" {
#endif

/* NOLINTBEGIN(modernize-use-using, readability-identifier-naming): this header is C. */

/* A box of a tensor in which real = scale (code - zero_point). */
typedef struct {
  const uint32_t* start;
  const uint32_t* shape;
  double scale;
  int32_t zero_point;
} nngen_part;

typedef struct {
  const char* name;
  size_t region;       /* An index into the model's regions. */
  uint32_t code_bytes; /* Codes are signed and little-endian, of 1 or 2 bytes. */
  size_t elements;
  size_t rank; /* A scalar has the shape {1}. */
  const uint32_t* shape;
  const uint32_t* strides; /* In bytes. */
  size_t part_count;
  const nngen_part* parts;
} nngen_tensor;

typedef enum { NNGEN_BEFORE_FRAME, NNGEN_DURING_FRAME, NNGEN_AFTER_FRAME } nngen_moment;

/* A part of the model that the host runs. The manifest lists its tensors. */
typedef struct {
  const char* file; /* Its ONNX model, within the design folder. */
  uint32_t opcode;
  nngen_moment when;
} nngen_host_part;

/* The inputs and outputs are the accelerator's, and so include the tensors that cross to and from host parts.
 */
typedef struct {
  const char* hardware_name;
  uint64_t hardware_id;
  uint32_t map_bytes;                   /* The memory that nngen_load takes. */
  uint32_t image_bytes, image_checksum; /* Of parameters.bin. */
  size_t region_count;
  const nngen_region* regions; /* Without addresses. */
  size_t input_count;
  const nngen_tensor* inputs;
  size_t output_count;
  const nngen_tensor* outputs;
  size_t host_part_count;
  const nngen_host_part* host_parts;
} nngen_network;

/* Physically contiguous memory that is still free. It starts on a 64-byte boundary. */
typedef struct {
  void* data;
  uint64_t bus_address;
  size_t bytes;
} nngen_memory;

/* Checks the hardware and the parameter image against the model, takes the model's regions from the front
 * of `memory`, copies the image in and prepares them. `regions` has room for the model's region_count. */
nngen_status nngen_load(nngen_device* device, const nngen_network* model, const void* image,
                        size_t image_bytes, nngen_memory* memory, nngen_region* regions);

/* `values` are dense and row-major in the tensor's shape, and `count` is its number of elements. */
nngen_status nngen_write_input(const nngen_network* model, const nngen_region* regions, size_t input,
                               const float* values, size_t count);
nngen_status nngen_read_output(const nngen_network* model, const nngen_region* regions, size_t output,
                               float* values, size_t count);

/* As nngen_run, but the callback also gets the host parts that come before and after the frame. */
nngen_status nngen_run_network(nngen_device* device, const nngen_network* model, const nngen_region* regions,
                               uint64_t timeout_us);

/* 32-bit FNV-1a. */
static inline uint32_t nngen_checksum(const void* data, size_t bytes) {
  uint32_t hash = 2166136261U;
  for (size_t i = 0; i < bytes; ++i) hash = (hash ^ ((const uint8_t*)data)[i]) * 16777619U;
  return hash;
}

/* NOLINTEND(modernize-use-using, readability-identifier-naming) */

#ifdef __cplusplus
}
#endif

#endif
