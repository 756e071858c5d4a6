find_package(CLI11 2.1 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)

# The time goes into the library's kernels, so these sources are built for a quick compile.
add_compile_options($<$<NOT:$<CONFIG:Debug>>:-O1>)

add_library(ck_profiler_families OBJECT
  ops/convolution/interfaces.cpp
  ops/gemm/batched.cpp
  ops/gemm/contractions.cpp
  ops/gemm/fused.cpp
  ops/gemm/grouped.cpp
  ops/gemm/plain.cpp
  ops/gemm/row_wise.cpp
  ops/map/elementwise.cpp
  ops/map/pooling.cpp
  ops/reduction/arguments.cpp
  ops/stated/stated.cpp)
# Each signature is an adapter to compile, and none of their code is in a loop.
target_compile_options(ck_profiler_families PRIVATE -O0)
target_include_directories(ck_profiler_families PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(ck_profiler_families PRIVATE composable_kernel::ck_instances)

add_library(ck_profiler_common STATIC
  common/device.cpp
  common/output.cpp
  common/text.cpp
  problem/correlation.cpp
  problem/element.cpp
  problem/pattern.cpp
  problem/problem.cpp
  problem/product.cpp
  problem/rows.cpp
  problem/tensor.cpp
  ops/convolution/convolution.cpp
  ops/gemm/gemm.cpp
  ops/op.cpp
  ops/ops.cpp
  ops/reduction/reductions.cpp
  ops/stated/maps.cpp
  ops/stated/products.cpp
  ops/stated/reductions.cpp
  ops/stated/stage.cpp
  $<TARGET_OBJECTS:ck_profiler_families>
  harness/buffers.cpp
  harness/peaks.cpp
  harness/verifier.cpp)
target_include_directories(ck_profiler_common PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(ck_profiler_common PUBLIC composable_kernel::ck_instances)

add_subdirectory(benchmark)
add_subdirectory(profile)
add_subdirectory(tune)

add_executable(ckProfiler main.cpp)
target_compile_options(ckProfiler PRIVATE -O0)
target_link_libraries(ckProfiler PRIVATE ck_profile ck_tune CLI11::CLI11)
install(TARGETS ckProfiler)

if(BUILD_TESTING)
  add_subdirectory(test)
endif()
