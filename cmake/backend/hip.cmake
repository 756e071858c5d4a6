# Kernels are compiled by hipcc if that is the C++ compiler, and else by CMake's HIP language.
# Either way, all other sources are plain C++.
list(APPEND CMAKE_PREFIX_PATH $ENV{ROCM_PATH} /opt/rocm)

if(NOT GPU_TARGETS)
  ck_present_amd_gpus(GPU_TARGETS)
endif()
if(NOT GPU_TARGETS)
  set(GPU_TARGETS gfx90a)
endif()
list(REMOVE_DUPLICATES GPU_TARGETS)
foreach(target IN LISTS GPU_TARGETS)
  if(NOT target MATCHES "^${CK_AMD_GPU_PATTERN}(:|$)")
    message(FATAL_ERROR "GPU_TARGETS holds '${target}', but the hip back end takes gfx90a, "
      "gfx942, gfx950, gfx11xx, gfx1200 and gfx1201")
  endif()
endforeach()

# The package runs hipcc, which else looks for a GPU and complains if there is none.
list(GET GPU_TARGETS 0 first_target)
set(ENV{HCC_AMDGPU_TARGET} ${first_target})
find_package(hip CONFIG REQUIRED)

# In a debug build too: unoptimised, a kernel takes some 90 KB of scratch for each thread.
set(CK_KERNEL_OPTIONS -O3)
# Else the constants of f64's functions are hoisted out of the epilogue's loops, and spill.
list(APPEND CK_KERNEL_OPTIONS -mllvm -disable-machine-licm)

get_filename_component(compiler ${CMAKE_CXX_COMPILER} NAME)
if(compiler MATCHES "^hipcc")
  # Left to itself, hipcc compiles every source for the device too, and on each call asks the
  # machine which GPUs it has.
  list(TRANSFORM GPU_TARGETS PREPEND --offload-arch= OUTPUT_VARIABLE offload_flags)
  add_compile_options(-xc++ ${offload_flags} -Wno-unused-command-line-argument)
  add_link_options(${offload_flags})
  set(CK_KERNEL_LANGUAGE CXX)
  list(APPEND CK_KERNEL_OPTIONS -xhip)
else()
  include(${CMAKE_CURRENT_LIST_DIR}/debian_hip/UseClang.cmake)
  set(CMAKE_HIP_ARCHITECTURES ${GPU_TARGETS})
  set(CMAKE_HIP_STANDARD 20)
  set(CMAKE_HIP_EXTENSIONS OFF)
  enable_language(HIP)
  set(CK_KERNEL_LANGUAGE HIP)
endif()
