add_library(ck_benchmark STATIC
  draw/draw.cpp
  draw/draw_every_op.cpp
  modes/agreement.cpp
  modes/cliffs.cpp
  modes/measure.cpp
  modes/report.cpp
  timing/candidate.cpp
  timing/glance.cpp
  timing/local_candidate.cpp
  timing/rounds.cpp
  workload_list.cpp)
target_link_libraries(ck_benchmark PUBLIC ck_profiler_common PRIVATE nlohmann_json::nlohmann_json)

# Their time is what is measured, so they are built as a client's would be.
add_library(ck_callers STATIC host/callers.cpp)
target_compile_options(ck_callers PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O2>)
target_include_directories(ck_callers PUBLIC ..)
target_link_libraries(ck_callers PUBLIC composable_kernel::ck_instances)

add_executable(ckFirstRuns host/first_runs.cpp)
target_link_libraries(ckFirstRuns PRIVATE ck_callers)

add_executable(ckBenchmark
  main.cpp host/host_cost.cpp peers/helper_process.cpp peers/peers.cpp peers/pytorch.cpp)
target_link_libraries(ckBenchmark PRIVATE
  ck_benchmark ck_callers CLI11::CLI11 nlohmann_json::nlohmann_json)
add_dependencies(ckBenchmark ckFirstRuns)

# Beside the program, so that bin/ and lib/ can be copied to another machine.
file(MAKE_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
foreach(file IN ITEMS ../workloads.tsv ../workloads_cpu.tsv ../workloads_family.tsv
    ../workloads_friendly.tsv ../workloads_geometries.tsv ../workloads_models.tsv ../workloads_resnet.tsv
    peers/pytorch_convolutions.py peers/pytorch_epilogues.py peers/pytorch_ops.py
    peers/pytorch_peer.py peers/pytorch_products.py peers/pytorch_row.py)
  configure_file(${file} ${CMAKE_RUNTIME_OUTPUT_DIRECTORY} COPYONLY)
endforeach()

# A peer that is not found is left out, and asking for it is then an error.
if(CK_BACKEND STREQUAL "cuda")
  target_link_libraries(ckBenchmark PRIVATE CUDA::cudart_static)
  target_link_libraries(ckFirstRuns PRIVATE CUDA::cudart_static)
  if(TARGET CUDA::cublasLt)
    target_sources(ckBenchmark PRIVATE peers/cublaslt.cpp)
    target_compile_definitions(ckBenchmark PRIVATE CK_HAS_CUBLASLT)
    target_link_libraries(ckBenchmark PRIVATE CUDA::cublasLt)
    set_property(TARGET ckBenchmark APPEND PROPERTY BUILD_RPATH /usr/local/cuda/lib64)
  endif()
elseif(CK_BACKEND STREQUAL "cpu")
  # Not find_package: Debian's package file demands OpenCL. oneDNN 3 has another API.
  find_library(CK_ONEDNN_LIBRARY NAMES libdnnl.so.2)
  find_path(CK_ONEDNN_INCLUDE_DIR oneapi/dnnl/dnnl.hpp)
  if(CK_ONEDNN_LIBRARY AND CK_ONEDNN_INCLUDE_DIR)
    target_sources(ckBenchmark PRIVATE
      peers/onednn.cpp peers/onednn_convolution.cpp peers/onednn_pooling.cpp peers/onednn_rows.cpp)
    target_compile_definitions(ckBenchmark PRIVATE CK_HAS_ONEDNN)
    target_include_directories(ckBenchmark SYSTEM PRIVATE ${CK_ONEDNN_INCLUDE_DIR})
    target_link_libraries(ckBenchmark PRIVATE ${CK_ONEDNN_LIBRARY})
  else()
    message(STATUS "oneDNN 2 was not found: ckBenchmark is built without that peer")
  endif()
endif()
