// Integer kernels: rotations, 64-bit multiplication and division, and tables.

kernel void mix_blocks(global uint16 *blocks, uint rounds, uint4 key) {
  uint16 s = blocks[get_global_id(0)];
  s.s4567 ^= key;
  for (uint i = 0; i < rounds; ++i) {
    s.s0123 += s.s4567;
    s.scdef = rotate(s.scdef ^ s.s0123, 16U);
    s.s89ab += s.scdef + 0x9e3779b9U * i;
    s.s4567 = rotate(s.s4567 ^ s.s89ab, 12U).yzwx;
  }
  blocks[get_global_id(0)] = s;
}

kernel void insert(global const ulong *keys, global uint *table, ulong size) {
  ulong h = keys[get_global_id(0)];
  h = (h ^ h >> 31) * 0x7fb5d329728ea185UL;
  h = (h ^ h >> 27) * 0x81dadef4bc2dd44dUL;
  for (int probe = 0; probe < 64; ++probe)
    if (atomic_cmpxchg(&table[(h + probe * probe) % size], 0, h >> 32 | 1) == 0)
      break;
}

kernel void checksum(global const uchar *data, global uint *sums, uint length) {
  uint crc = ~0U;
  global const uchar *mine = data + get_global_id(0) * length;
  for (uint i = 0; i < length; ++i) {
    crc ^= mine[i];
    for (int bit = 0; bit < 8; ++bit)
      crc = crc >> 1 ^ (crc & 1 ? 0xedb88320U : 0);
  }
  sums[get_global_id(0)] = ~crc;
}

kernel void power_mod(global uint *bases, uint exponent, uint modulus) {
  ulong base = bases[get_global_id(0)] % modulus, result = 1;
  for (; exponent; exponent >>= 1, base = base * base % modulus)
    if (exponent & 1)
      result = result * base % modulus;
  bases[get_global_id(0)] = result;
}
