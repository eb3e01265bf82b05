// Dense and sparse matrix kernels: tiles in local memory, uniform loops, and
// 64-bit address arithmetic.

#define TILE 16

kernel void matmul(global const float *a, global const float *b,
                   global float *c, int n, int k, float alpha, float beta) {
  local float left[TILE][TILE + 1], right[TILE][TILE + 1];
  int x = get_local_id(0), y = get_local_id(1);
  int col = get_global_id(0), row = get_global_id(1);
  float sum = 0;
  for (int t = 0; t < k; t += TILE) {
    left[y][x] = t + x < k ? a[row * k + t + x] : 0;
    right[y][x] = t + y < k ? b[(t + y) * n + col] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = 0; i < TILE; ++i)
      sum += left[y][i] * right[i][x];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (col < n)
    c[row * n + col] = alpha * sum + beta * c[row * n + col];
}

kernel void sparse_times_vector(global const long *starts,
                                global const int *columns,
                                global const double *values,
                                global const double *x, global double *y,
                                long rows) {
  for (long row = get_global_id(0); row < rows; row += get_global_size(0)) {
    double sum = 0;
    for (long i = starts[row]; i < starts[row + 1]; ++i)
      sum += values[i] * x[columns[i]];
    y[row] = sum;
  }
}

kernel void cholesky(global float *matrices, int size) {
  float m[64];
  global float *mine = matrices + get_global_id(0) * 64;
  for (int i = 0; i < size * size; ++i)
    m[i] = mine[i];
  for (int j = 0; j < size; ++j)
    for (int i = j; i < size; ++i) {
      float s = m[i * size + j];
      for (int k = 0; k < j; ++k)
        s -= m[i * size + k] * m[j * size + k];
      m[i * size + j] = i == j ? sqrt(s) : s / m[j * size + j];
    }
  for (int i = 0; i < size * size; ++i)
    mine[i] = m[i];
}

kernel void transform(global float4 *points, constant float4 *matrix) {
  float4 p = points[get_global_id(0)];
  float4 q = (float4)(dot(p, matrix[0]), dot(p, matrix[1]), dot(p, matrix[2]),
                      dot(p, matrix[3]));
  points[get_global_id(0)] = (float4)(normalize(q.xyz), 1 / q.w);
}
