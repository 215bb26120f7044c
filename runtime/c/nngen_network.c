#include "nngen_network.h"

#include <math.h>
#include <string.h>

nngen_status nngen_load(nngen_device* device, const nngen_network* model, const void* image,
                        size_t image_bytes, nngen_memory* memory, nngen_region* regions) {
  if (model->hardware_id != device->hardware_id) return NNGEN_WRONG_HARDWARE;
  if (image_bytes != model->image_bytes || nngen_checksum(image, image_bytes) != model->image_checksum) {
    return NNGEN_OTHER_MODEL;
  }
  if (memory->bytes < model->map_bytes) return NNGEN_NO_MEMORY;
  if (memory->bus_address + model->map_bytes > (uint64_t)1 << 32) return NNGEN_BAD_REGION;

  uint32_t taken = 0;
  for (size_t i = 0; i < model->region_count; ++i) {
    regions[i] = model->regions[i];
    regions[i].bus_address = (uint32_t)memory->bus_address + taken;
    regions[i].data = (uint8_t*)memory->data + taken;
    if (regions[i].role == NNGEN_PARAMETERS) memcpy(regions[i].data, image, image_bytes);
    taken += (regions[i].bytes + NNGEN_ADDRESS_ALIGNMENT - 1) & ~(uint32_t)(NNGEN_ADDRESS_ALIGNMENT - 1);
  }
  const nngen_status status = nngen_prepare(device, regions, model->region_count);
  if (status != NNGEN_OK) return status;
  memory->data = (uint8_t*)memory->data + taken;
  memory->bus_address += taken;
  memory->bytes -= taken;
  return NNGEN_OK;
}

static nngen_status run_host_parts(const nngen_device* device, const nngen_network* model,
                                   nngen_moment when) {
  for (size_t i = 0; i < model->host_part_count; ++i) {
    const nngen_host_part* part = &model->host_parts[i];
    if (!device->host_callback) return NNGEN_NO_CALLBACK;
    if (part->when == when && device->host_callback(device->host_context, part->opcode) != 0)
      return NNGEN_HOST_FAILED;
  }
  return NNGEN_OK;
}

nngen_status nngen_run_network(nngen_device* device, const nngen_network* model, const nngen_region* regions,
                               uint64_t timeout_us) {
  if (device->running) return NNGEN_BUSY;
  nngen_status status = run_host_parts(device, model, NNGEN_BEFORE_FRAME);
  if (status == NNGEN_OK) status = nngen_run(device, regions, model->region_count, timeout_us);
  return status == NNGEN_OK ? run_host_parts(device, model, NNGEN_AFTER_FRAME) : status;
}

/* A run of a part along the last axis. */
typedef struct {
  size_t element, byte; /* Where it starts, among the floats and in the region. */
  size_t length, stride;
} part_row;

static size_t row_count(const nngen_tensor* tensor, const nngen_part* part) {
  size_t rows = 1;
  for (size_t axis = 0; axis + 1 < tensor->rank; ++axis) rows *= part->shape[axis];
  return rows;
}

static part_row find_row(const nngen_tensor* tensor, const nngen_part* part, size_t number) {
  const size_t last = tensor->rank - 1, stride = tensor->strides[last];
  part_row row = {part->start[last], part->start[last] * stride, part->shape[last], stride};
  size_t elements_a_step = tensor->shape[last];
  for (size_t axis = last; axis-- > 0;) {
    const size_t index = part->start[axis] + number % part->shape[axis];
    number /= part->shape[axis];
    row.element += index * elements_a_step;
    row.byte += index * tensor->strides[axis];
    elements_a_step *= tensor->shape[axis];
  }
  return row;
}

/* Rounds to nearest, with ties towards plus infinity, and saturates to -limit .. limit - 1. */
static int32_t code_of(float value, const nngen_part* part, int32_t limit) {
  const double raised = value / part->scale + 0.5;
  if (raised < -limit - part->zero_point) return -limit;
  if (raised >= limit - part->zero_point) return limit - 1;
  const int32_t truncated = (int32_t)raised;
  return truncated - (truncated > raised) + part->zero_point;
}

nngen_status nngen_write_input(const nngen_network* model, const nngen_region* regions, size_t input,
                               const float* values, size_t count) {
  if (input >= model->input_count || count != model->inputs[input].elements) return NNGEN_BAD_TENSOR;
  const nngen_tensor* tensor = &model->inputs[input];
  const int is_wide = tensor->code_bytes == 2;
  for (const nngen_part* part = tensor->parts; part != tensor->parts + tensor->part_count; ++part) {
    for (size_t number = 0, rows = row_count(tensor, part); number < rows; ++number) {
      const part_row row = find_row(tensor, part, number);
      for (size_t i = 0; i < row.length; ++i) {
        const float value = values[row.element + i];
        if (isnan(value)) return NNGEN_BAD_TENSOR;
        const uint32_t code = (uint32_t)code_of(value, part, is_wide ? 32768 : 128);
        uint8_t* bytes = (uint8_t*)regions[tensor->region].data + row.byte + i * row.stride;
        bytes[0] = (uint8_t)code;
        if (is_wide) bytes[1] = (uint8_t)(code >> 8);
      }
    }
  }
  return NNGEN_OK;
}

nngen_status nngen_read_output(const nngen_network* model, const nngen_region* regions, size_t output,
                               float* values, size_t count) {
  if (output >= model->output_count || count != model->outputs[output].elements) return NNGEN_BAD_TENSOR;
  const nngen_tensor* tensor = &model->outputs[output];
  for (const nngen_part* part = tensor->parts; part != tensor->parts + tensor->part_count; ++part) {
    for (size_t number = 0, rows = row_count(tensor, part); number < rows; ++number) {
      const part_row row = find_row(tensor, part, number);
      for (size_t i = 0; i < row.length; ++i) {
        const uint8_t* bytes = (const uint8_t*)regions[tensor->region].data + row.byte + i * row.stride;
        const int32_t code = tensor->code_bytes == 2 ? (int8_t)bytes[1] * 256 + bytes[0] : (int8_t)bytes[0];
        values[row.element + i] = (float)(part->scale * (code - part->zero_point));
      }
    }
  }
  return NNGEN_OK;
}
