#pragma once

extern __constant__ float gravity;
