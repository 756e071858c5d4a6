set(kernel_sources epilogue/splits.cpp upload.cpp)
list(APPEND kernel_sources map/copies.cpp map/flat.cpp map/patches.cpp map/pool.cpp
  map/pool_lines.cpp map/rows.cpp map/tiles.cpp)

# Builds the matmul for one type, if DTYPES has it.
set(adders "")
macro(ck_add_factor type enabled)
  if(${enabled})
    list(APPEND kernel_sources matmul/factors/${type}.cpp)
    list(APPEND adders add_${type}_tiles)
  endif()
endmacro()
ck_add_factor(f16 CK_ENABLE_FP16)
ck_add_factor(bf16 CK_ENABLE_BF16)
ck_add_factor(f32 CK_ENABLE_FP32)
ck_add_factor(f64 CK_ENABLE_FP64)
ck_add_factor(i8 CK_ENABLE_INT8)
if(CK_BACKEND_EMULATOR OR GPU_TARGETS MATCHES "gfx12|sm_89|sm_12")
  ck_add_factor(f8_ocp CK_ENABLE_FP8)
  ck_add_factor(bf8_ocp CK_ENABLE_BF8)
endif()
if(CK_BACKEND_EMULATOR OR GPU_TARGETS MATCHES "gfx94")
  ck_add_factor(f8_fnuz CK_ENABLE_FP8)
  ck_add_factor(bf8_fnuz CK_ENABLE_BF8)
endif()
list(JOIN adders "," adders)
set_source_files_properties(matmul/kernels.cpp TARGET_DIRECTORY ck_instances
  PROPERTIES COMPILE_DEFINITIONS CK_TILE_ADDERS=${adders})

target_sources(ck_instances PRIVATE
  ${kernel_sources} chip/figures.cpp epilogue/output.cpp passes/cost.cpp product/work.cpp
  map/copy_jobs.cpp map/global_pool.cpp map/line_job.cpp map/patch_jobs.cpp map/pool_job.cpp
  map/tile_job.cpp matmul/cost_model.cpp matmul/job.cpp matmul/kernels.cpp)
target_compile_definitions(ck_instances PRIVATE CK_HAS_PORTABLE_KERNELS)
set_source_files_properties(${kernel_sources} TARGET_DIRECTORY ck_instances
  PROPERTIES LANGUAGE ${CK_KERNEL_LANGUAGE} COMPILE_OPTIONS "${CK_KERNEL_OPTIONS}")
add_subdirectory(convolution)
add_subdirectory(narrow)
add_subdirectory(reduction)
add_subdirectory(stem)
