// Stands in for HIP's header of this name on the cuda and cpu back ends.
#pragma once

#include "hip_runtime.h"
