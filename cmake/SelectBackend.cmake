# Sets CK_BACKEND and GPU_TARGETS, and loads the back end's toolchain from backend/.

set(CK_AMD_GPU_PATTERN "gfx(90a|942|950|11[0-9][0-9]|120[01])")

# The AMD GPUs that ROCm finds, less those that have no kernels.
function(ck_present_amd_gpus result)
  find_program(enumerator rocm_agent_enumerator PATHS $ENV{ROCM_PATH}/bin /opt/rocm/bin NO_CACHE)
  execute_process(COMMAND ${enumerator} OUTPUT_VARIABLE agents ERROR_QUIET)
  string(REGEX MATCHALL ${CK_AMD_GPU_PATTERN} gpus "${agents}")
  set(${result} ${gpus} PARENT_SCOPE)
endfunction()

function(ck_default_backend result)
  get_filename_component(compiler ${CMAKE_CXX_COMPILER} NAME)
  # A toolkit proves nothing: ask the driver whether a GPU is there.
  execute_process(COMMAND nvidia-smi --list-gpus OUTPUT_VARIABLE nvidia_gpus ERROR_QUIET)
  ck_present_amd_gpus(amd_gpus)
  if(compiler MATCHES "^hipcc" OR GPU_TARGETS MATCHES "^gfx")
    set(${result} hip PARENT_SCOPE)
  elseif(GPU_TARGETS MATCHES "^sm_" OR nvidia_gpus MATCHES "^GPU 0")
    set(${result} cuda PARENT_SCOPE)
  elseif(amd_gpus)
    set(${result} hip PARENT_SCOPE)
  else()
    set(${result} cpu PARENT_SCOPE)
  endif()
endfunction()

set(GPU_TARGETS "" CACHE STRING "GPU architectures, such as gfx90a;gfx942 or sm_90a")
if(NOT CK_BACKEND)
  ck_default_backend(CK_BACKEND)
endif()
set(CK_BACKEND ${CK_BACKEND} CACHE STRING "hip, cuda or cpu")
if(NOT EXISTS ${CMAKE_CURRENT_LIST_DIR}/backend/${CK_BACKEND}.cmake)
  message(FATAL_ERROR "CK_BACKEND is '${CK_BACKEND}', but must be hip, cuda or cpu")
endif()

string(TOUPPER ${CK_BACKEND} backend_macro)
set(CK_BACKEND_${backend_macro} ON)
include(${CMAKE_CURRENT_LIST_DIR}/backend/${CK_BACKEND}.cmake)
message(STATUS "libck_instances back end: ${CK_BACKEND} ${GPU_TARGETS}")
