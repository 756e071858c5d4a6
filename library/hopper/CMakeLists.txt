target_sources(ck_instances PRIVATE
  launch.cpp repack.cpp tensor_map.cpp
  convolution/kernels.cpp convolution/unfolding.cpp
  matmul/kernels.cpp matmul/normalizing.cpp matmul/reducing.cpp
  plan/cost_model.cpp plan/job.cpp plan/params.cpp plan/routing.cpp plan/task.cpp
  plan/tile_kernel.cpp
  streaming/cost_model.cpp streaming/kernels.cpp streaming/layout.cpp)
target_compile_definitions(ck_instances PRIVATE CK_HAS_HOPPER_KERNELS)

# A target of their own, because these are for one architecture whatever else GPU_TARGETS holds.
add_library(ck_hopper_kernels OBJECT
  convolution/channel_steps.cu matmul/row_parts.cu streaming/entry_points.cu)
set_target_properties(ck_hopper_kernels PROPERTIES
  CUDA_ARCHITECTURES 90a-real
  CUDA_VISIBILITY_PRESET hidden
  POSITION_INDEPENDENT_CODE ON)
target_include_directories(ck_hopper_kernels PRIVATE
  $<TARGET_PROPERTY:ck_instances,INCLUDE_DIRECTORIES>)
target_link_libraries(ck_instances PRIVATE ck_hopper_kernels)

# One source for each type and duty, so that they compile side by side.
function(ck_add_hopper_kernels switch type)
  if(NOT CK_ENABLE_${switch})
    return()
  endif()
  foreach(duty IN LISTS ARGN)
    configure_file(pipeline/entry_points.cu.in ${duty}${type}.cu)
    target_sources(ck_hopper_kernels PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${duty}${type}.cu)
  endforeach()
endfunction()

set(duties Batched Grouped Normalizing Reducing Complex Folded Sliding Correlating)
ck_add_hopper_kernels(FP16 F16 ${duties})
ck_add_hopper_kernels(BF16 BF16 ${duties})
ck_add_hopper_kernels(INT8 I8 Batched Sliding)
ck_add_hopper_kernels(FP8 F8Ocp Batched)
ck_add_hopper_kernels(BF8 BF8Ocp Batched)
