#pragma once

extern __constant__ float mask[9];
