// Kernels that KernelTest runs as MIR and, compiled from this same source, on
// the host. All have one signature. `in` holds integers with edge cases among
// them, and `real` finite floats. Each work-item has four words of `out`.

#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#pragma OPENCL FP_CONTRACT OFF
typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;
typedef int int4 __attribute__((ext_vector_type(4)));
typedef float float2 __attribute__((ext_vector_type(2)));
typedef short short2 __attribute__((ext_vector_type(2)));
typedef uchar uchar4 __attribute__((ext_vector_type(4)));
typedef half half2 __attribute__((ext_vector_type(2)));

#ifdef __AMDGCN__
#define LOCAL_ID __builtin_amdgcn_workitem_id_x()
#define GROUP_ID __builtin_amdgcn_workgroup_id_x()
#define GROUP_SIZE __builtin_amdgcn_workgroup_size_x()
#define BARRIER                                                                \
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");                       \
  __builtin_amdgcn_s_barrier();                                                \
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup")
#else
// The host runs each work-item of a group as a coroutine.
uint host_local_id(void), host_group_id(void), host_group_size(void);
void host_barrier(void);
#define LOCAL_ID host_local_id()
#define GROUP_ID host_group_id()
#define GROUP_SIZE host_group_size()
#define BARRIER host_barrier()
#endif

#define ID (GROUP_ID * GROUP_SIZE + LOCAL_ID)
#define A in[ID]
#define B in[(ID * 7 + 3) % n]
#define C in[(ID * 13 + 5) % n]
#define X real[ID]
#define Y real[(ID * 7 + 3) % n]
#define WIDE(HIGH, LOW) ((ulong)(HIGH) << 32 | (LOW))
#define OUT(I) out[4 * ID + (I)]
#define OUT_FLOAT(I) ((global float *)out)[4 * ID + (I)]
#define OUT_WIDE(I) ((global ulong *)out)[2 * ID + (I)]
#define OUT_DOUBLE(I) ((global double *)out)[2 * ID + (I)]
#define CALLED __attribute__((noinline))
#define RELAXED __ATOMIC_RELAXED
#define KERNEL(NAME)                                                           \
  kernel void NAME(global uint *out, global const uint *in,                    \
                   global const float *real, uint n)

// Division and roots.

KERNEL(divide_unsigned) {
  uint d = B | 1;
  OUT(0) = A / d;
  OUT(1) = C % d;
  OUT(2) = A / n;
  OUT(3) = A % 10;
}
KERNEL(divide_signed) {
  int d = (int)B >> 3 | 2;
  OUT(0) = (int)A / d;
  OUT(1) = (int)C % d;
  OUT(2) = (int)A / -7;
}
KERNEL(divide_wide) {
  OUT_WIDE(0) = WIDE(A, B) / (WIDE(C >> 9, A) | 1);
  OUT_WIDE(1) = (long)WIDE(B, C) % (long)(WIDE(A >> 20, B) | 2);
}
KERNEL(divide_narrow) {
  OUT(0) = (short)A / ((short)B | 2);
  OUT(1) = (uchar)A % ((uchar)C | 1);
}
KERNEL(divide_float) {
  OUT_FLOAT(0) = X / Y;
  OUT_FLOAT(1) = 1 / X;
  OUT_FLOAT(2) = X * 1e-30f / (Y * 1e9f);
}
KERNEL(divide_double) {
  OUT_DOUBLE(0) = (double)X / Y;
  OUT_DOUBLE(1) = X * 1e-300 / (Y * 1e12);
}
KERNEL(roots) {
  OUT_FLOAT(0) = __builtin_sqrtf(__builtin_fabsf(X));
  OUT_DOUBLE(1) = __builtin_sqrt(A + 0.5);
}

// Other arithmetic.

KERNEL(saxpy) {
  if (ID < n - 9)
    OUT_FLOAT(0) = 2.5f * X + Y;
  OUT_FLOAT(1) = __builtin_fmaf(X, Y, 0.1f);
}
KERNEL(rounding) {
  OUT_FLOAT(0) = __builtin_floorf(X);
  OUT_FLOAT(1) = __builtin_roundf(Y);
  OUT_DOUBLE(1) = __builtin_rint(X * 3.0) + __builtin_ceil((double)Y);
}
KERNEL(conversions) {
  OUT(0) = (int)X;
  OUT_FLOAT(1) = (long)WIDE(A, B);
  OUT_WIDE(1) = (long)(Y * 1e6) + (ulong)((double)WIDE(C >> 2, A));
}
KERNEL(wide_arithmetic) {
  ulong a = WIDE(A, B), b = WIDE(C, A);
  OUT_WIDE(0) = a * b + (a >> (C & 63));
  OUT_WIDE(1) = ((long)a >> (B & 63)) - (a < b ? b << 5 : a);
}
KERNEL(bits) {
  OUT(0) = __builtin_popcount(A) + __builtin_clz(B | 1);
  OUT(1) = __builtin_bswap32(A) ^ __builtin_bitreverse32(C);
  OUT(2) = __builtin_rotateleft32(A, B);
  OUT(3) = __builtin_ctzl(WIDE(A | 256, B));
}
KERNEL(overflows) {
  uint sum;
  int product;
  OUT(0) = __builtin_add_overflow(A, B, &sum) +
           2 * __builtin_mul_overflow((int)A, (int)C, &product);
  OUT(1) = sum;
  OUT(2) = product;
  OUT(3) = __builtin_elementwise_sub_sat((int)A, (int)B);
}
KERNEL(shorts) {
  global const short *from = (global const short *)in;
  global short *to = (global short *)out + 8 * ID;
  short a = from[ID], b = from[ID + 9];
  to[0] = a * b + 3;
  to[1] = a >> (b & 15);
  to[3] = a < b ? a : b;
  to[6] = (ushort)a >> 3;
}
KERNEL(packed_shorts) {
  short2 a = __builtin_astype(A, short2), b = __builtin_astype(B, short2);
  OUT(0) = __builtin_astype(a * b - a.yx, uint);
  OUT(1) = __builtin_astype(__builtin_elementwise_max(a, b) >> 2, uint);
}
KERNEL(bytes) {
  uchar4 a = __builtin_astype(A, uchar4), b = __builtin_astype(B, uchar4);
  OUT(0) = __builtin_astype(a.wzyx + b, uint);
  OUT(1) = a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
  ((global char *)out)[16 * ID + 9] = ((global const char *)in)[ID] >> 1;
}
KERNEL(halves) {
  half a = (half)(A & 255) / 16, b = (half)(B & 1023) - 500.5h;
  OUT_FLOAT(0) = a * b;
  OUT_FLOAT(1) = b / (a + 1);
  OUT(2) = a < b;
  ((global half *)out)[8 * ID + 7] = a - b;
}
KERNEL(packed_halves) {
  half2 a = {A & 63, B & 31}, b = {0.25h, C & 7};
  half2 c = a * b;
  OUT(0) = __builtin_astype(c + a.yx, uint);
  OUT_FLOAT(1) = __builtin_fmaf(c.x, a.y, X);
}
KERNEL(vectors) {
  int4 a = ((global const int4 *)in)[ID / 4], b = a.wzyx ^ (int4)(1, 2, 3, n);
  b[B & 3] = a[C & 3];
  ((global int4 *)out)[ID] = a > b ? a >> 4 : b;
}
KERNEL(complex_product) {
  float2 a = {X, Y}, b = {Y + 1, -X};
  ((global float2 *)out)[2 * ID] = a.xx * b + (float2)(-a.y, a.y) * b.yx;
  OUT_FLOAT(2) = __builtin_fminf(__builtin_fmaxf(X, 0.25f), 1);
}

// Control flow.

KERNEL(collatz) {
  uint steps = 0;
  for (uint x = A % 200 + 1; x != 1; ++steps)
    x = x & 1 ? 3 * x + 1 : x / 2;
  OUT(0) = steps;
}
KERNEL(gcd) {
  uint a = A, b = B;
  while (b) {
    uint rest = a % b;
    a = b;
    b = rest;
  }
  OUT(0) = a;
}
KERNEL(nested_loops) {
  uint sum = 0;
  bool found = false;
  for (uint i = 0; i < (A & 7); ++i) {
    if (i == (C & 7))
      continue;
    for (uint j = i; j < (B & 15); ++j) {
      sum += in[i + j] >> j;
      if ((found = sum % 5 == 0))
        break;
    }
    if (sum % 11 == 1)
      break;
  }
  OUT(0) = sum;
  OUT(1) = found;
}
KERNEL(branches) {
  switch (A % 6) {
  case 0:
    OUT(0) = B;
    break;
  case 1:
    OUT(1) = C * 3;
  case 2:
    OUT(2) = ID;
    break;
  case 4:
    return;
  default:
    if (X > Y)
      OUT(0) = 7;
    else
      OUT(2) = B / 3;
  }
  if (GROUP_ID == 1)
    OUT(3) = n;
}
KERNEL(mandelbrot) {
  float x = 0, y = 0, cx = (int)(ID % 16) * 0.2f - 2, cy = ID / 16 * 0.125f;
  uint i = 0;
  // Unrolled, GlobalISel keeps the divergent count in an SGPR.
#pragma nounroll
  for (; i < 30 && x * x + y * y < 4; ++i) {
    float t = x * x - y * y + cx;
    y = 2 * x * y + cy;
    x = t;
  }
  OUT(0) = i;
  OUT_FLOAT(1) = x;
}

// Private memory, constants and calls.

KERNEL(small_array) {
  uint a[8];
  for (int i = 0; i < 8; ++i)
    a[i] = in[ID % 50 + i];
  a[B & 7] += 5;
  a[n & 7] ^= ID;
  OUT(0) = a[C & 7];
  OUT(1) = a[GROUP_ID + 1];
}
KERNEL(insertion_sort) {
  uint a[70], count = 3 + A % 9;
  for (uint i = 0; i < count; ++i) {
    uint j = i, x = in[(ID + i) % n];
    for (; j && a[j - 1] > x; --j)
      a[j] = a[j - 1];
    a[j] = x;
  }
  OUT(0) = a[0];
  OUT(1) = a[count / 2];
}
constant ushort primes[] = {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31};
constant struct {
  char tag;
  double weight;
} entries[] = {{'a', 0.5}, {'b', -3}, {'c', 1e10}};
KERNEL(tables) {
  OUT(0) = primes[A % 11] + primes[n % 11];
  OUT(1) = entries[B % 3].tag;
  OUT_DOUBLE(1) = entries[C % 3].weight;
}
CALLED static uint scramble(uint x, uint y) {
  return x & 1 ? x * 31 + y : y - (x >> 3);
}
CALLED static uint twice(uint x) {
  return scramble(scramble(x, 1), x + LOCAL_ID);
}
KERNEL(calls) {
  uint kept = A * 3;
  if (B & 1)
    OUT(0) = twice(A);
  OUT(1) = scramble(kept, C) + kept;
}
CALLED uint many(int4 a, int4 b, int4 c, int4 d, int4 e, int4 f, int4 g, int4 h,
                 int4 i, ulong j, short k) {
  volatile int4 sum =
      a ^ b * 3 ^ c * 5 ^ d * 7 ^ e ^ f * 9 ^ g ^ h * 11 ^ i * 13;
  return sum.x ^ sum.y ^ sum.z ^ sum.w ^ j >> 20 ^ k;
}
KERNEL(stack_arguments) {
  volatile uint own = B;
  int4 v = {A & 255, B & 255, C & 255, ID};
  OUT(0) = many(v, v + 1, v.yxwz, v + 3, v * 2, v - 5, v.wzyx, v + 7, v.zzxy,
                WIDE(A, B), C) +
           own;
}
CALLED void bump(uint *p, uint by) { *p += by; }
KERNEL(flat_pointers) {
  local uint shared[128];
  uint own = A;
  shared[LOCAL_ID] = B;
  bump(&own, 3);
  bump(&shared[LOCAL_ID], own);
  bump(&OUT(1), C);
  OUT(0) = shared[LOCAL_ID];
}
CALLED uint paths(uint depth, uint x) {
  return depth < 2 ? x : paths(depth - 1, x + 1) * 3 ^ paths(depth - 2, x * 5);
}
KERNEL(recursion) { OUT(0) = paths(A % 5, B); }

// LDS, barriers and atomics.

KERNEL(reverse_in_lds) {
  local uint tile[128];
  local uchar low[128];
  tile[LOCAL_ID] = A;
  low[LOCAL_ID] = B;
  BARRIER;
  OUT(0) = tile[GROUP_SIZE - 1 - LOCAL_ID];
  OUT(1) = low[LOCAL_ID / 2] + tile[0] + tile[65];
}
KERNEL(prefix_sum) {
  local ulong sums[128];
  sums[LOCAL_ID] = A;
  for (uint gap = 1; gap < GROUP_SIZE; gap *= 2) {
    BARRIER;
    ulong left = LOCAL_ID >= gap ? sums[LOCAL_ID - gap] : 0;
    BARRIER;
    sums[LOCAL_ID] += left;
  }
  OUT_WIDE(0) = sums[LOCAL_ID];
}
KERNEL(histogram) {
  local uint bins[16];
  if (LOCAL_ID < 16)
    bins[LOCAL_ID] = 0;
  BARRIER;
  __atomic_fetch_add(&bins[A & 7], 1, RELAXED);
  __atomic_fetch_max(&bins[8 + (B & 7)], C, RELAXED);
  BARRIER;
  OUT(0) = bins[LOCAL_ID & 15];
}
KERNEL(global_atomics) {
  __atomic_fetch_add(&out[0], A, RELAXED);
  __atomic_fetch_min((global int *)&out[1], (int)B, RELAXED);
  __atomic_fetch_xor(&out[2 + (C & 1)], A, RELAXED);
  __atomic_fetch_add((global ulong *)&out[4], WIDE(A, B), RELAXED);
  if (ID > 1)
    OUT(1) = __atomic_exchange_n(&OUT(0), A, RELAXED) + 1;
}
KERNEL(compare_and_swap) {
  uint seen = 0;
  while (!__atomic_compare_exchange_n(&out[A & 3], &seen, seen + (B & 255),
                                      false, RELAXED, RELAXED)) {
  }
  __atomic_fetch_add((global float *)&out[4], (float)(C & 15), RELAXED);
}
