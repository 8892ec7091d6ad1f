/* Code that runs straight through is limited by how fast the processor fetches it, so every byte counts. In AVX-512 an
 * offset takes one byte instead of four within a window of 256 slots round a base register, and so the spare registers
 * follow the windows that are in use. In AVX2 a window has only 8 slots, which does not pay. */
#include "kernel/x86/assembler.h"

enum { RDI = 7, VPTEST = 0x217, VPTESTMD = 0x227, VPTERNLOGD = 0x325 };

enum {
    WINDOW_SLOTS = 256,
    RECENT_BYTES = 256, /* Setting a base costs 7 bytes and a use saves 3, so it waits for a second miss this close. */
};

/* Those that a function need not preserve: rax, rcx, rdx, rsi and r8 to r11. */
static const uint8_t base_registers[FY_BASE_REGISTERS] = {0, 1, 2, 6, 8, 9, 10, 11};

typedef struct {
    unsigned mode, reg; /* The fields of a ModRM byte. */
    int32_t offset;
} address;

enum { SHORT_OFFSET = 1, LONG_OFFSET = 2, DIRECT = 3 };

#define PUT(self, ...) put(self, (const uint8_t[]){__VA_ARGS__}, sizeof((const uint8_t[]){__VA_ARGS__}))

static inline void put(fy_assembler *self, const void *bytes, size_t count) {
    self->failed |= !FY_APPEND(&self->bytes, bytes, count);
}

static bool missed_recently(fy_assembler *self, uint32_t window) {
    size_t *miss = &self->misses[window % FY_COUNT(self->misses)], previous = *miss;
    *miss = self->bytes.count;
    return *miss < previous + RECENT_BYTES;
}

static address address_of(fy_assembler *self, uint32_t slot) {
    address plain = {LONG_OFFSET, RDI, (int32_t)slot * (self->wide ? 64 : 32)};
    if (!self->wide)
        return plain;
    uint32_t middle = slot - slot % WINDOW_SLOTS + WINDOW_SLOTS / 2;
    size_t base = 0;
    for (size_t i = 1; i < FY_BASE_REGISTERS && self->bases[base].slot != middle; i++)
        if (self->bases[i].slot == middle || self->bases[i].last_use < self->bases[base].last_use)
            base = i;
    unsigned reg = base_registers[base];
    if (self->bases[base].slot != middle) {
        if (!missed_recently(self, slot / WINDOW_SLOTS))
            return plain;
        PUT(self, reg < 8 ? 0x48 : 0x4C, 0x8D, (uint8_t)(LONG_OFFSET << 6 | (reg & 7) << 3 | RDI)); /* lea */
        put(self, &(uint32_t){64 * middle}, sizeof(uint32_t));
        self->bases[base].slot = middle;
    }
    self->bases[base].last_use = self->bytes.count;
    return (address){SHORT_OFFSET, reg, (int32_t)slot - (int32_t)middle};
}

/* The prefixes hold the high bits of register numbers inverted. */
static unsigned inverted(unsigned reg, unsigned bit, unsigned place) {
    return (~reg >> bit & 1) << place;
}

static void encode(fy_assembler *self, unsigned opcode, unsigned target, unsigned first, fy_location second) {
    address other = second.in_memory ? address_of(self, second.index) : (address){DIRECT, second.index, 0};
    unsigned map = opcode >> 8;
    uint8_t high_bits = (uint8_t)(inverted(target, 3, 7) | inverted(other.reg, 4, 6) | inverted(other.reg, 3, 5) | map);
    uint8_t source = (uint8_t)((~first & 15) << 3 | 0x05); /* 256 bits, or EVEX's fixed bit; and the prefix 66. */
    if (self->wide)
        PUT(self, 0x62, (uint8_t)(high_bits | inverted(target, 4, 4)), source, (uint8_t)(0x40 | inverted(first, 4, 3)));
    else if (other.reg < 8 && map == 1)
        PUT(self, 0xC5, (uint8_t)(inverted(target, 3, 7) | source));
    else
        PUT(self, 0xC4, high_bits, source);
    PUT(self, (uint8_t)opcode, (uint8_t)(other.mode << 6 | (target & 7) << 3 | (other.reg & 7)));
    if (other.mode == SHORT_OFFSET)
        PUT(self, (uint8_t)other.offset);
    if (other.mode == LONG_OFFSET)
        put(self, &other.offset, sizeof other.offset);
}

void fy_x86_vector(fy_assembler *self, fy_opcode opcode, unsigned target, unsigned first, fy_location second) {
    encode(self, opcode, target, first, second);
}

void fy_x86_ternary(fy_assembler *self, uint8_t table, fy_location x, unsigned y, unsigned z) {
    encode(self, VPTERNLOGD, z, y, x);
    PUT(self, table);
}

void fy_x86_enter(fy_assembler *self) {
    memset(self->bases, 0, sizeof self->bases);
    PUT(self, 0xF3, 0x0F, 0x1E, 0xFA); /* endbr64 */
}

void fy_x86_leave(fy_assembler *self) {
    PUT(self, 0xC5, 0xF8, 0x77, 0xC3); /* vzeroupper; ret */
}

void fy_x86_loop(fy_assembler *self) {
    memset(self->bases, 0, sizeof self->bases); /* They point elsewhere when the loop comes round. */
    self->loop = self->bytes.count;
}

void fy_x86_repeat_if_any(fy_assembler *self, unsigned reg) {
    if (self->wide) {
        encode(self, VPTESTMD, 1, reg, (fy_location){reg, false});
        PUT(self, 0xC5, 0xF8, 0x98, 0xC9); /* kortestw k1, k1 */
    } else {
        encode(self, VPTEST, reg, 0, (fy_location){reg, false});
    }
    int32_t distance = -(int32_t)(self->bytes.count + 6 - self->loop);
    PUT(self, 0x0F, 0x85); /* jnz */
    put(self, &distance, sizeof distance);
}
