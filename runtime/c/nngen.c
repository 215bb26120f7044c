#include "nngen.h"

static const uint32_t every_irq = NNGEN_IRQ_DONE | NNGEN_IRQ_OPCODE;
static const uint64_t drain_us = 1000000;

static uint32_t get(const nngen_device* device, uint32_t offset) {
  return device->platform.read_register(device->platform.context, offset);
}

static void set(const nngen_device* device, uint32_t offset, uint32_t value) {
  device->platform.write_register(device->platform.context, offset, value);
}

static void flush(const nngen_device* device, const nngen_region* region) {
  if (device->platform.flush && region->bytes > 0) device->platform.flush(device->platform.context, region);
}

static uint32_t header_word(const nngen_region* parameters, uint32_t offset) {
  const uint8_t* bytes = (const uint8_t*)parameters->data + offset;
  return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

static nngen_status check_parameters(const nngen_device* device, const nngen_region* parameters) {
  if (!parameters || !parameters->data || parameters->bytes < NNGEN_HEADER_BYTES ||
      header_word(parameters, NNGEN_REG_MAGIC) != NNGEN_MAGIC) {
    return NNGEN_BAD_PARAMETERS;
  }
  if (header_word(parameters, NNGEN_REG_FORMAT) != NNGEN_FORMAT) return NNGEN_WRONG_FORMAT;
  const uint64_t id =
      (uint64_t)header_word(parameters, NNGEN_REG_ID_HIGH) << 32 | header_word(parameters, NNGEN_REG_ID_LOW);
  return id == device->hardware_id ? NNGEN_OK : NNGEN_WRONG_HARDWARE;
}

static nngen_status check_regions(const nngen_device* device, const nngen_region* regions, size_t count) {
  const nngen_region* parameters = NULL;
  for (const nngen_region* region = regions; region != regions + count; ++region) {
    if (region->bus_address % NNGEN_ADDRESS_ALIGNMENT != 0 ||
        (uint64_t)region->bus_address + region->bytes > (uint64_t)1 << 32 ||
        region->address_register >= (NNGEN_REGISTER_SPACE_BYTES - NNGEN_REG_ADDRESSES) / 4) {
      return NNGEN_BAD_REGION;
    }
    if (region->role == NNGEN_PARAMETERS) parameters = region;
  }
  return check_parameters(device, parameters);
}

static uint64_t now(const nngen_device* device) {
  return device->platform.microseconds(device->platform.context);
}

static void invalidate_outputs(const nngen_device* device) {
  for (size_t i = 0; device->platform.invalidate && i < device->running_count; ++i) {
    if (device->running[i].role == NNGEN_OUTPUT)
      device->platform.invalidate(device->platform.context, &device->running[i]);
  }
}

static nngen_status answer_call(nngen_device* device, uint32_t opcode) {
  if (!device->host_callback) return NNGEN_NO_CALLBACK;
  set(device, NNGEN_REG_IRQ_ACKNOWLEDGE, NNGEN_IRQ_OPCODE);
  invalidate_outputs(device);
  if (device->host_callback(device->host_context, opcode) != 0 || !device->running) return NNGEN_HOST_FAILED;
  for (size_t i = 0; i < device->running_count; ++i) {
    if (device->running[i].role == NNGEN_INPUT) flush(device, &device->running[i]);
  }
  set(device, NNGEN_REG_RESUME, 1);
  return NNGEN_OK;
}

/* Only a running frame gets its calls answered, and its interrupt waited for. */
static nngen_status wait_until_idle(nngen_device* device, uint64_t timeout_us) {
  const nngen_platform* platform = &device->platform;
  uint64_t begin = now(device);
  for (;;) {
    /* The time is read first, so that a host that was held up does not blame the accelerator. */
    const uint64_t elapsed = now(device) - begin;
    if (!get(device, NNGEN_REG_BUSY)) break;
    const uint32_t opcode = device->running ? get(device, NNGEN_REG_OPCODE) : 0;
    if (opcode != 0) {
      const nngen_status status = answer_call(device, opcode);
      if (status != NNGEN_OK) return status;
      begin = now(device) - elapsed;
    } else if (elapsed >= timeout_us) {
      return NNGEN_TIMEOUT;
    } else if (device->running && platform->wait_for_interrupt) {
      platform->wait_for_interrupt(platform->context, timeout_us - elapsed);
    }
  }
  set(device, NNGEN_REG_IRQ_ACKNOWLEDGE, every_irq);
  return NNGEN_OK;
}

nngen_status nngen_open(nngen_device* device, const nngen_platform* platform) {
  const nngen_device fresh = {*platform, 0, NULL, 0, NULL, NULL};
  *device = fresh;
  if (get(device, NNGEN_REG_MAGIC) != NNGEN_MAGIC) return NNGEN_NO_DEVICE;
  if (get(device, NNGEN_REG_FORMAT) != NNGEN_FORMAT) return NNGEN_WRONG_FORMAT;
  device->hardware_id = get(device, NNGEN_REG_ID_LOW);
  device->hardware_id |= (uint64_t)get(device, NNGEN_REG_ID_HIGH) << 32;
  return NNGEN_OK;
}

void nngen_set_host_callback(nngen_device* device, nngen_host_callback callback, void* context) {
  device->host_callback = callback;
  device->host_context = context;
}

nngen_status nngen_prepare(nngen_device* device, const nngen_region* regions, size_t count) {
  const nngen_status status = check_regions(device, regions, count);
  if (status != NNGEN_OK) return status;
  for (size_t i = 0; i < count; ++i) flush(device, &regions[i]);
  return NNGEN_OK;
}

nngen_status nngen_start(nngen_device* device, const nngen_region* regions, size_t count) {
  const nngen_status status = check_regions(device, regions, count);
  if (status != NNGEN_OK) return status;
  if (get(device, NNGEN_REG_BUSY)) return NNGEN_BUSY;

  set(device, NNGEN_REG_GLOBAL_OFFSET, 0);
  for (const nngen_region* region = regions; region != regions + count; ++region) {
    /* Outputs too: a line that the host changed would otherwise be written back over the new result. */
    if (region->role == NNGEN_INPUT || region->role == NNGEN_OUTPUT) flush(device, region);
    set(device, NNGEN_REG_ADDRESSES + 4 * region->address_register, region->bus_address);
  }
  set(device, NNGEN_REG_IRQ_ACKNOWLEDGE, every_irq);
  set(device, NNGEN_REG_IRQ_ENABLE, device->platform.wait_for_interrupt ? every_irq : 0);
  set(device, NNGEN_REG_START, 1);
  device->running = regions;
  device->running_count = count;
  return NNGEN_OK;
}

nngen_status nngen_wait(nngen_device* device, uint64_t timeout_us) {
  if (!device->running) return NNGEN_NOT_STARTED;
  const nngen_status status = wait_until_idle(device, timeout_us);
  if (status == NNGEN_NO_CALLBACK || status == NNGEN_HOST_FAILED) nngen_reset(device, drain_us);
  if (status != NNGEN_OK) return status;

  invalidate_outputs(device);
  device->running = NULL;
  return (nngen_status)get(device, NNGEN_REG_ERROR);
}

nngen_status nngen_run(nngen_device* device, const nngen_region* regions, size_t count, uint64_t timeout_us) {
  const nngen_status status = nngen_start(device, regions, count);
  return status == NNGEN_OK ? nngen_wait(device, timeout_us) : status;
}

nngen_status nngen_reset(nngen_device* device, uint64_t timeout_us) {
  device->running = NULL;
  set(device, NNGEN_REG_RESET, 1);
  return wait_until_idle(device, timeout_us);
}

uint32_t nngen_error_address(const nngen_device* device) { return get(device, NNGEN_REG_ERROR_ADDRESS); }

nngen_profile nngen_read_profile(const nngen_device* device) {
  nngen_profile profile;
  profile.cycles = get(device, NNGEN_REG_CYCLES);
  profile.weight_wait = get(device, NNGEN_REG_WEIGHT_WAIT);
  profile.load_wait = get(device, NNGEN_REG_LOAD_WAIT);
  profile.store_wait = get(device, NNGEN_REG_STORE_WAIT);
  profile.bank_wait = get(device, NNGEN_REG_BANK_WAIT);
  profile.layer = get(device, NNGEN_REG_LAYER);
  return profile;
}

const char* nngen_status_text(nngen_status status) {
  switch (status) {
    case NNGEN_OK:
      return "success";
    case NNGEN_READ_ERROR:
      return "the memory answered a read with an error";
    case NNGEN_WRITE_ERROR:
      return "the memory answered a write with an error";
    case NNGEN_INVALID_COMMAND:
      return "the parameter image holds an invalid command";
    case NNGEN_WRONG_HARDWARE:
      return "the parameter image was made for other hardware";
    case NNGEN_NO_DEVICE:
      return "no accelerator answers at the register address";
    case NNGEN_WRONG_FORMAT:
      return "the hardware or the parameter image has another format than this driver";
    case NNGEN_BAD_PARAMETERS:
      return "the parameter region does not hold a parameter image";
    case NNGEN_BAD_REGION:
      return "a region is not on a 64-byte boundary below 4 GB, or names no address register";
    case NNGEN_BUSY:
      return "a frame is still running";
    case NNGEN_NOT_STARTED:
      return "no frame was started";
    case NNGEN_TIMEOUT:
      return "the accelerator did not finish in time";
    case NNGEN_OTHER_MODEL:
      return "the parameter image and the model's header come from different builds";
    case NNGEN_NO_MEMORY:
      return "the model does not fit in the memory that is left";
    case NNGEN_BAD_TENSOR:
      return "the model has no such input or output, or the values are the wrong number or hold NaN";
    case NNGEN_SYSTEM_ERROR:
      return "a call to the operating system failed";
    case NNGEN_NO_CALLBACK:
      return "the model has host parts; give a callback for them with nngen_set_host_callback";
    case NNGEN_HOST_FAILED:
      return "the callback for a host part failed, or reset the frame";
  }
  return "unknown status";
}
