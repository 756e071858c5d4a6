set(kernel_sources matmul.cpp upload.cpp)
list(APPEND kernel_sources passes/copy.cpp passes/row_normalization.cpp passes/row_sums.cpp)

target_sources(ck_instances PRIVATE passes/copy_jobs.cpp passes/cost.cpp)
target_sources(ck_instances PRIVATE ${kernel_sources} chip/figures.cpp matmul_plan.cpp output.cpp)
target_compile_definitions(ck_instances PRIVATE CK_HAS_PORTABLE_KERNELS)
set_source_files_properties(${kernel_sources} TARGET_DIRECTORY ck_instances
  PROPERTIES LANGUAGE ${CK_KERNEL_LANGUAGE} COMPILE_OPTIONS "${CK_KERNEL_OPTIONS}")
