find_package(CLI11 2.1 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)

# The time goes into the library's kernels, so these sources are built for a quick compile.
add_compile_options($<$<NOT:$<CONFIG:Debug>>:-O1>)

set(families
  ops/batched_gemms.cpp
  ops/contractions.cpp
  ops/convolutions.cpp
  ops/elementwise.cpp
  ops/fused_gemms.cpp
  ops/grouped_gemms.cpp
  ops/plain_gemms.cpp
  ops/pooling.cpp
  ops/reduction_ops.cpp
  ops/row_wise_gemms.cpp)
add_library(ck_profiler_common STATIC
  common/buffers.cpp
  common/correlation.cpp
  common/device.cpp
  common/element.cpp
  common/op.cpp
  common/output.cpp
  common/pattern.cpp
  common/peaks.cpp
  common/problem.cpp
  common/product.cpp
  common/tensor.cpp
  common/text.cpp
  common/verifier.cpp
  ops/convolution.cpp
  ops/gemm.cpp
  ops/maps.cpp
  ops/ops.cpp
  ops/reductions.cpp
  ${families})
# Each signature is an adapter to compile, and none of their code is in a loop.
set_source_files_properties(${families} PROPERTIES COMPILE_OPTIONS -O0)
target_include_directories(ck_profiler_common PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(ck_profiler_common PUBLIC composable_kernel::ck_instances)

add_subdirectory(benchmark)
add_subdirectory(profile)
add_subdirectory(tune)
if(BUILD_TESTING)
  add_subdirectory(test)
endif()
