target_sources(ck_instances PRIVATE
  cost_model.cpp job.cpp launch.cpp matmul.cpp normalizing.cpp params.cpp reducing.cpp
  routing.cpp task.cpp tensor_map.cpp tile_kernel.cpp
  convolution/kernels.cpp convolution/unfolding.cpp
  streaming/cost_model.cpp streaming/kernels.cpp streaming/layout.cpp)
target_compile_definitions(ck_instances PRIVATE CK_HAS_HOPPER_KERNELS)

# A target of their own, because these are for one architecture whatever else GPU_TARGETS holds.
add_library(ck_hopper_kernels OBJECT
  repack.cu row_parts.cu convolution/channel_steps.cu streaming/entry_points.cu)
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
    configure_file(entry_points.cu.in ${duty}${type}.cu)
    target_sources(ck_hopper_kernels PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${duty}${type}.cu)
  endforeach()
endfunction()

set(duties Batched Grouped Normalizing Reducing Complex Folded Sliding Correlating)
ck_add_hopper_kernels(FP16 F16 ${duties})
ck_add_hopper_kernels(BF16 BF16 ${duties})
ck_add_hopper_kernels(INT8 I8 Batched Sliding)
ck_add_hopper_kernels(FP8 F8Ocp Batched)
ck_add_hopper_kernels(BF8 BF8Ocp Batched)
