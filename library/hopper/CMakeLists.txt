target_sources(ck_instances PRIVATE
  cost_model.cpp job.cpp launch.cpp matmul.cpp params.cpp tensor_map.cpp)
target_compile_definitions(ck_instances PRIVATE CK_HAS_HOPPER_KERNELS)

# A target of their own, because these are for one architecture whatever else GPU_TARGETS holds.
add_library(ck_hopper_kernels OBJECT repack.cu
  $<$<BOOL:${CK_ENABLE_FP16}>:matmul_f16.cu>
  $<$<BOOL:${CK_ENABLE_BF16}>:matmul_bf16.cu>)
set_target_properties(ck_hopper_kernels PROPERTIES
  CUDA_ARCHITECTURES 90a-real
  CUDA_VISIBILITY_PRESET hidden
  POSITION_INDEPENDENT_CODE ON)
target_include_directories(ck_hopper_kernels PRIVATE
  $<TARGET_PROPERTY:ck_instances,INCLUDE_DIRECTORIES>)
target_link_libraries(ck_instances PRIVATE ck_hopper_kernels)
