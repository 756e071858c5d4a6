# A client that asks for the package in each way that CK's clients do.
cmake_minimum_required(VERSION 3.25)
project(client LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 17)

set(components
  device_gemm_operations device_conv_operations device_contraction_operations
  device_reduction_operations device_other_operations device_mha_operations utility)

find_package(composable_kernel REQUIRED)
add_library(client OBJECT lists_instances.cpp)
target_link_libraries(client PRIVATE composable_kernel::ck_instances)

find_package(composable_kernel 1.0.0 REQUIRED COMPONENTS ${components})
list(TRANSFORM components PREPEND composable_kernel::)
foreach(target IN LISTS components ITEMS composable_kernel::ck_instances)
  string(MAKE_C_IDENTIFIER links_${target} program)
  add_executable(${program} $<TARGET_OBJECTS:client>)
  target_link_libraries(${program} PRIVATE ${target})
endforeach()

find_package(hip REQUIRED PATHS /opt/rocm)
add_executable(links_plain_utility $<TARGET_OBJECTS:client>)
target_link_libraries(links_plain_utility PRIVATE
  composable_kernel::device_other_operations utility hip::host)
