// Divergent loops, switches, private stacks and calls.

typedef struct {
  float4 low, high;
  int left, right;
} Node;

__attribute__((noinline)) float hit(global const Node *node, float4 from,
                                    float4 inverse) {
  float4 a = (node->low - from) * inverse, b = (node->high - from) * inverse;
  float4 near = fmin(a, b), far = fmax(a, b);
  float enter = fmax(near.x, fmax(near.y, near.z));
  return enter <= fmin(far.x, fmin(far.y, far.z)) ? enter : INFINITY;
}

kernel void trace(global const Node *tree, global const float4 *rays,
                  global int *found) {
  int stack[32], depth = 1, best = -1;
  float nearest = INFINITY;
  float4 from = rays[2 * get_global_id(0)];
  float4 inverse = 1 / rays[2 * get_global_id(0) + 1];
  stack[0] = 0;
  while (depth > 0) {
    int at = stack[--depth];
    float distance = hit(tree + at, from, inverse);
    if (distance >= nearest)
      continue;
    if (tree[at].left < 0) {
      nearest = distance;
      best = at;
    } else if (depth < 30) {
      stack[depth++] = tree[at].left;
      stack[depth++] = tree[at].right;
    }
  }
  found[get_global_id(0)] = best;
}

kernel void interpret(constant uint *program, global int *results) {
  int r[8] = {get_global_id(0), 1};
  for (uint pc = 0, steps = 0; steps < 1000; ++steps) {
    uint word = program[pc++], a = word >> 8 & 7, b = word >> 16 & 7;
    switch (word & 255) {
    case 0: r[a] += r[b]; break;
    case 1: r[a] *= r[b]; break;
    case 2: r[a] = r[b] ? r[a] / r[b] : 0; break;
    case 3: r[a] = (int)word >> 20; break;
    case 4: pc = r[a] < r[b] ? word >> 24 : pc; break;
    default: results[get_global_id(0)] = r[a]; return;
    }
  }
}

kernel void escape_time(global uint *counts, double x0, double y0, double step) {
  double cx = x0 + step * get_global_id(0), cy = y0 + step * get_global_id(1);
  double x = 0, y = 0;
  uint n = 0;
  for (; n < 500 && x * x + y * y < 4; ++n) {
    double next = x * x - y * y + cx;
    y = 2 * x * y + cy;
    x = next;
  }
  counts[get_global_id(1) * get_global_size(0) + get_global_id(0)] = n;
}

kernel void sort_tile(global int *data, local int *tile) {
  uint me = get_local_id(0), size = get_local_size(0);
  tile[me] = data[get_global_id(0)];
  for (uint span = 2; span <= size; span *= 2)
    for (uint gap = span / 2; gap > 0; gap /= 2) {
      barrier(CLK_LOCAL_MEM_FENCE);
      uint other = me ^ gap;
      if (other > me && (tile[me] > tile[other]) == !(me & span)) {
        int kept = tile[me];
        tile[me] = tile[other];
        tile[other] = kept;
      }
    }
  barrier(CLK_LOCAL_MEM_FENCE);
  data[get_global_id(0)] = tile[me];
}
