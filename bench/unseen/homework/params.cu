__constant__ float gravity = 9.81f;
