find_package(nlohmann_json 3.11 REQUIRED)

# None of these is on the path of an ordinary Run, so they are built for a quick compile.
set(tuning_sources file_format.cpp locked_file.cpp race.cpp search.cpp statement.cpp)
list(TRANSFORM tuning_sources PREPEND core/tuning/)
set_source_files_properties(${tuning_sources}
  PROPERTIES COMPILE_OPTIONS $<$<NOT:$<CONFIG:Debug>>:-O1>)

add_library(ck_instances SHARED
  core/convolution/implicit_matmul.cpp
  core/convolution/lowering.cpp
  core/convolution/patches.cpp
  core/convolution/pointwise_recipes.cpp
  core/convolution/problem.cpp
  core/convolution/recipes.cpp
  core/limits.cpp
  core/map/map.cpp
  core/map/sweep.cpp
  core/map/window.cpp
  core/matmul/complex.cpp
  core/matmul/contraction.cpp
  core/matmul/contraction_recipes.cpp
  core/matmul/conversion.cpp
  core/matmul/grouped.cpp
  core/matmul/modes.cpp
  core/matmul/normalizing.cpp
  core/matmul/problem.cpp
  core/matmul/reducing.cpp
  core/recipe/recipe.cpp
  core/recipe/workspace.cpp
  core/reduction/instances.cpp
  core/reduction/problem.cpp
  core/reduction/walk.cpp
  core/selection/recent_plans.cpp
  core/selection/timing.cpp
  core/selection/type_key.cpp
  core/tensor_use.cpp
  core/tuning/fields.cpp
  core/tuning/key.cpp
  core/tuning/log.cpp
  core/tuning/table.cpp
  ${tuning_sources}
  instances/convolution.cpp
  instances/map.cpp
  instances/matmul.cpp
  instances/named_lists.cpp
  runtime/device_name.cpp)
add_library(composable_kernel::ck_instances ALIAS ck_instances)

set_target_properties(ck_instances PROPERTIES
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}
  CXX_VISIBILITY_PRESET hidden
  CUDA_VISIBILITY_PRESET hidden
  HIP_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_options(ck_instances PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_compile_features(ck_instances INTERFACE cxx_std_17)
target_link_libraries(ck_instances INTERFACE pthread)  # For std::thread in the host utilities.
target_link_libraries(ck_instances PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
target_include_directories(ck_instances
  PUBLIC
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
    $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
  PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})

if(NOT CK_BACKEND STREQUAL "hip")
  target_include_directories(ck_instances PUBLIC
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include/ck/hip_shim>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/ck/hip_shim>)
endif()

if(CK_BACKEND STREQUAL "cpu")
  add_subdirectory(runtime/host)
  add_subdirectory(cpu)
elseif(CK_BACKEND STREQUAL "cuda")
  add_subdirectory(runtime/cuda)
  if(sm_90a IN_LIST GPU_TARGETS)
    add_subdirectory(hopper)
  endif()
elseif(CK_BACKEND STREQUAL "hip")
  add_subdirectory(runtime/hip)
elseif(CK_BACKEND STREQUAL "emulator")
  include(${PROJECT_SOURCE_DIR}/test/emulator/Runtime.cmake)
endif()
if(NOT CK_BACKEND STREQUAL "cpu")
  add_subdirectory(gpu)
endif()
