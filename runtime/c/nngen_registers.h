/* The control registers of an nngen-cpp accelerator. Each has 32 bits. */
#ifndef NNGEN_REGISTERS_H
#define NNGEN_REGISTERS_H

/* X(name, offset, access, description) */
/* clang-format off */
#define NNGEN_REGISTERS(X) \
  X(MAGIC,           0x00, read_only,  "Always 0x4E474E4E") \
  X(FORMAT,          0x04, read_only,  "Version of the register map and the parameter image") \
  X(ID_LOW,          0x08, read_only,  "Hardware id, bits 31 to 0") \
  X(ID_HIGH,         0x0C, read_only,  "Hardware id, bits 63 to 32") \
  X(START,           0x10, write_only, "Write non-zero to start a frame") \
  X(BUSY,            0x14, read_only,  "1 from the start until the frame has ended and the bus is drained") \
  X(RESET,           0x18, write_only, "Write 1 to abandon the frame; BUSY stays 1 until the bus is drained") \
  X(OPCODE,          0x1C, read_only,  "Work for the host; 0 when there is none") \
  X(RESUME,          0x20, write_only, "Write non-zero when the host's work is done") \
  X(IRQ_STATUS,      0x24, read_only,  "Bit 0: BUSY fell; bit 1: work for the host; latched whatever is enabled") \
  X(IRQ_ENABLE,      0x28, read_write, "The status bits that raise irq") \
  X(IRQ_ACKNOWLEDGE, 0x2C, write_only, "Write 1 to a bit to clear it in IRQ_STATUS") \
  X(COUNTER,         0x30, read_only,  "Cycles in layer COUNTER_TARGET, divided by COUNTER_DIVIDER + 1") \
  X(COUNTER_TARGET,  0x34, read_write, "The layer that COUNTER measures") \
  X(COUNTER_DIVIDER, 0x38, read_write, "Cycles for each step of COUNTER, less one") \
  X(ERROR,           0x3C, read_only,  "0 none, 1 read response, 2 write response, 3 invalid command, " \
                                       "4 parameters for other hardware; cleared at start") \
  X(ERROR_ADDRESS,   0x40, read_only,  "The bus address of the error") \
  X(CYCLES,          0x44, read_only,  "Cycles of the frame so far") \
  X(LAYER,           0x48, read_only,  "The compute unit's current layer") \
  X(WEIGHT_WAIT,     0x4C, read_only,  "Cycles of the frame spent waiting for weights") \
  X(LOAD_WAIT,       0x50, read_only,  "Cycles of the frame spent waiting for loads") \
  X(STORE_WAIT,      0x54, read_only,  "Cycles of the frame spent waiting for stores") \
  X(BANK_WAIT,       0x58, read_only,  "Cycles of the frame spent waiting for a bank") \
  X(MAP_BYTES,       0x7C, read_only,  "Bytes in the default memory map") \
  X(GLOBAL_OFFSET,   0x80, read_write, "Added to every address") \
  X(ADDRESSES,       0x84, read_write, "The first address register: temporaries, then each output, " \
                                       "each input and the parameters")
/* clang-format on */

#define NNGEN_REGISTER_OFFSET(name, offset, access, description) NNGEN_REG_##name = (offset),
enum { NNGEN_REGISTERS(NNGEN_REGISTER_OFFSET) NNGEN_REGISTER_SPACE_BYTES = 0x1000 };
#undef NNGEN_REGISTER_OFFSET

enum {
  NNGEN_MAGIC = 0x4E474E4E,
  NNGEN_FORMAT = 1,
  /* A parameter image starts with a copy of the registers MAGIC to ID_HIGH, little-endian. */
  NNGEN_HEADER_BYTES = 16,
  NNGEN_ADDRESS_ALIGNMENT = 64,
  NNGEN_IRQ_DONE = 1,
  NNGEN_IRQ_OPCODE = 2
};

#endif
