# Turns DTYPES into the CK_ENABLE_ switches of ck/config.h.

set(known_types int8 fp8 bf8 fp16 bf16 fp32 fp64)
set(DTYPES "" CACHE STRING "Element types to build, from ${known_types}. Empty builds all.")
if(NOT DTYPES)
  set(DTYPES ${known_types})
endif()

foreach(type IN LISTS DTYPES)
  if(NOT type IN_LIST known_types)
    message(FATAL_ERROR "DTYPES holds '${type}', but takes only ${known_types}")
  endif()
  string(TOUPPER ${type} type_macro)
  set(CK_ENABLE_${type_macro} ON)
endforeach()

# A chip that cannot multiply 8-bit floats multiplies them as f16.
if(CK_ENABLE_FP8 OR CK_ENABLE_BF8)
  set(CK_ENABLE_FP16 ON)
endif()

if(NOT GPU_TARGETS MATCHES "gfx94")
  set(CK_USE_OCP_FP8 ON)
endif()
