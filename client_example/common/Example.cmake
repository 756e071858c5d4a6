# Finds the installed library, and defines add_example().
include_guard(GLOBAL)

# CMAKE_PREFIX_PATH comes first. The hint is where script/run installs.
find_package(composable_kernel 1.1 REQUIRED HINTS ${CMAKE_CURRENT_LIST_DIR}/../../build/install)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Debug, Release, RelWithDebInfo or MinSizeRel" FORCE)
endif()
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)
add_compile_options(-Wall -Wextra -Wshadow)
if(CMAKE_CXX_COMPILER MATCHES "hipcc$" AND NOT EXISTS /dev/kfd)
  # With no GPU to ask, hipcc prints a traceback. The examples hold no kernels, so any chip will do.
  add_compile_options(--offload-arch=gfx90a)
  add_link_options(--offload-arch=gfx90a)
endif()
enable_testing()

file(GLOB common_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.cpp)
add_library(example_common STATIC ${common_sources})
target_include_directories(example_common PUBLIC ${CMAKE_CURRENT_LIST_DIR})
target_link_libraries(example_common PUBLIC composable_kernel::ck_instances)

# Builds <name>.cpp. CTest runs it with no arguments, and again with any that follow the name.
function(add_example name)
  add_executable(${name} ${name}.cpp)
  target_link_libraries(${name} PRIVATE example_common)
  add_example_test(example.${name} ${name})
  if(ARGN)
    list(JOIN ARGN _ suffix)
    add_example_test(example.${name}.${suffix} ${name} ${ARGN})
  endif()
endfunction()

function(add_example_test test)
  add_test(NAME ${test} COMMAND ${ARGN})
  # 77 is kCannotRun in program.hpp.
  set_tests_properties(${test} PROPERTIES LABELS example SKIP_RETURN_CODE 77)
endfunction()
