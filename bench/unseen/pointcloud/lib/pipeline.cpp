void voxelize(float* v, int n);
void removeOutliers(float* v, int n);

void preprocess(float* v, int n) {
  removeOutliers(v, n);
  voxelize(v, n);
}
