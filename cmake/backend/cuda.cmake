if(NOT GPU_TARGETS)
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
    OUTPUT_VARIABLE capabilities ERROR_QUIET)
  string(REGEX MATCHALL "[0-9]+\\.[0-9]" GPU_TARGETS "${capabilities}")
  list(TRANSFORM GPU_TARGETS REPLACE "([0-9]+)\\.([0-9])" "sm_\\1\\2")
endif()
if(NOT GPU_TARGETS)
  set(GPU_TARGETS sm_90a)
endif()
# The same GPUs run both, and only sm_90a has wgmma.
list(TRANSFORM GPU_TARGETS REPLACE "^sm_90$" "sm_90a")
list(REMOVE_DUPLICATES GPU_TARGETS)

set(CMAKE_CUDA_ARCHITECTURES "")
foreach(target IN LISTS GPU_TARGETS)
  if(NOT target MATCHES "^sm_(90a|[89][0-9]|1[0-9][0-9])$")
    message(FATAL_ERROR "GPU_TARGETS holds '${target}', but the cuda back end takes sm_80 and up")
  endif()
  list(APPEND CMAKE_CUDA_ARCHITECTURES ${CMAKE_MATCH_1}-real)
endforeach()

find_package(CUDAToolkit 12.5 REQUIRED)
set(CMAKE_CUDA_COMPILER ${CUDAToolkit_NVCC_EXECUTABLE} CACHE FILEPATH "nvcc")
enable_language(CUDA)
# CMake knows this flag only from 3.25.2.
set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
list(APPEND CMAKE_CUDA_COMPILE_FEATURES cuda_std_20)
set(CMAKE_CUDA_STANDARD 20)
set(CMAKE_CUDA_EXTENSIONS OFF)
set(cuda_flags --expt-relaxed-constexpr -Xcompiler=-Wall,-Wextra -Xptxas=-warn-spills
  -Xfatbin=-compress-all)
add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:${cuda_flags}>")
set(CK_KERNEL_LANGUAGE CUDA)
