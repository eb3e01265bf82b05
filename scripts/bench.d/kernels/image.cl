// Image filters: bytes, shorts and halves, clamping, and unrolled windows.

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

kernel void blur(global const uchar4 *in, global uchar4 *out, int width,
                 int height, constant float *weights) {
  int x = get_global_id(0), y = get_global_id(1);
  if (x >= width || y >= height)
    return;
  float4 sum = 0;
  for (int dy = -1; dy <= 1; ++dy)
    for (int dx = -1; dx <= 1; ++dx) {
      int at = clamp(y + dy, 0, height - 1) * width + clamp(x + dx, 0, width - 1);
      sum += weights[3 * dy + dx + 4] * convert_float4(in[at]);
    }
  out[y * width + x] = convert_uchar4_sat(sum);
}

kernel void to_luma(global const uchar *rgb, global short *luma, int stride) {
  int at = get_global_id(1) * stride + get_global_id(0);
  short r = rgb[3 * at], g = rgb[3 * at + 1], b = rgb[3 * at + 2];
  luma[at] = (short)(66 * r + 129 * g + 25 * b + 128) / 256 + 16;
}

kernel void tone_map(global half4 *pixels, float exposure) {
  half4 p = pixels[get_global_id(0)] * (half)exposure;
  p = p * (2.51h * p + 0.03h) / (p * (2.43h * p + 0.59h) + 0.14h);
  p.w = p.w > 0.5h ? 1.0h : p.w * 2.0h;
  pixels[get_global_id(0)] = p;
}

kernel void histogram(global const uint *pixels, global uint *bins, uint count) {
  local uint mine[256];
  mine[get_local_id(0) & 255] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint i = get_global_id(0); i < count; i += get_global_size(0))
    for (int shift = 0; shift < 32; shift += 8)
      atomic_inc(&mine[pixels[i] >> shift & 255]);
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_add(&bins[get_local_id(0)], mine[get_local_id(0) & 255]);
}
