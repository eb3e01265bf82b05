// Float arithmetic with the maths library inlined.

kernel void gravity(global const float4 *bodies, global float4 *speeds, int n,
                    float dt) {
  float4 me = bodies[get_global_id(0)];
  float3 pull = 0;
  for (int i = 0; i < n; ++i) {
    float3 d = bodies[i].xyz - me.xyz;
    float r = rsqrt(dot(d, d) + 0.01f);
    pull += d * (bodies[i].w * r * r * r);
  }
  speeds[get_global_id(0)].xyz += dt * pull;
}

static float normal_cdf(float x) { return 0.5f * erfc(-x * M_SQRT1_2_F); }

kernel void price_options(global const float4 *options, global float2 *prices,
                          float rate) {
  float4 o = options[get_global_id(0)];
  float spread = o.w * sqrt(o.z), discounted = o.y * exp(-rate * o.z);
  float d = (log(o.x / o.y) + rate * o.z) / spread + spread / 2;
  float call = o.x * normal_cdf(d) - discounted * normal_cdf(d - spread);
  prices[get_global_id(0)] = (float2)(call, call - o.x + discounted);
}

kernel void butterfly(global float2 *data, int span) {
  int i = get_global_id(0), k = i & (span - 1), at = 2 * (i - k) + k;
  float c, s = sincos(-M_PI_F * k / span, &c);
  float2 a = data[at], b = data[at + span];
  b = (float2)(b.x * c - b.y * s, b.x * s + b.y * c);
  data[at] = a + b;
  data[at + span] = a - b;
}

kernel void diffuse(global const double *in, global double *out, int4 size) {
  int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
  if (x < 1 || y < 1 || z < 1 || x >= size.x - 1 || y >= size.y - 1)
    return;
  long plane = (long)size.x * size.y, at = z * plane + y * size.x + x;
  out[at] = 0.4 * in[at] + 0.1 * (in[at - 1] + in[at + 1] + in[at - size.x] +
                                  in[at + size.x] + in[at - plane] +
                                  in[at + plane]);
}
