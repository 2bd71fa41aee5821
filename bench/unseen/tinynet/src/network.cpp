void activate_array_gpu(float* v, int n);
void forward_dropout_gpu(float* v, int n);

void forward_network(float* v, int n) {
#ifdef GPU
  activate_array_gpu(v, n);
  forward_dropout_gpu(v, n);
#else
  for (int i = 0; i < n; ++i) v[i] = v[i] > 0 ? v[i] : 0;
#endif
}
