// Stands in for HIP's header of this name on the cuda and cpu back ends.
#pragma once

#ifdef __CUDACC__
#include <cuda_fp16.h>
#endif
