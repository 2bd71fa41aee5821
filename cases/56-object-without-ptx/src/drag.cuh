#pragma once

// The force of the air, in newtons, on a cyclist at a speed in metres a second.
__device__ float drag(float speed);
