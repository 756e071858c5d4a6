# All that Debian 12's HIP 5.2 needs and a ROCm install does not. Its hipcc knows no chip after
# gfx90a, so those take a newer clang, with device libraries to match. And CMake looks for the
# hip-lang package only in <root>/lib/cmake, so this folder poses as the root.
if(hip_VERSION VERSION_GREATER_EQUAL 5.3)
  return()
endif()

set(CK_HIP_DEVICE_LIBS "" CACHE PATH "The folder of ocml.bc, from ROCm 6's device libraries")
if(NOT EXISTS ${CK_HIP_DEVICE_LIBS}/ocml.bc)
  message(FATAL_ERROR "With HIP ${hip_VERSION}, set CMAKE_CXX_COMPILER to hipcc, or "
    "CK_HIP_DEVICE_LIBS to the folder of ocml.bc: see docs/amd.md")
endif()
find_program(CMAKE_HIP_COMPILER clang++-19 REQUIRED)
set(CMAKE_HIP_COMPILER_ROCM_ROOT ${CMAKE_CURRENT_LIST_DIR})
set(CMAKE_HIP_FLAGS "--rocm-path=/usr --rocm-device-lib-path=${CK_HIP_DEVICE_LIBS} ${CMAKE_HIP_FLAGS}")
