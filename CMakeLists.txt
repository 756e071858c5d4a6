cmake_minimum_required(VERSION 3.25)
# The version is CK's, which its clients ask find_package for.
project(composable_kernel VERSION 1.1.0 LANGUAGES CXX
  DESCRIPTION "Precompiled tensor kernels behind Composable Kernel's client API")

include(GNUInstallDirs)
list(PREPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)

option(CK_BUILD_PROFILER "Build ckProfiler and ckBenchmark" ${PROJECT_IS_TOP_LEVEL})
option(CK_WARNINGS_AS_ERRORS "Fail the build on a compiler warning" OFF)
if(PROJECT_IS_TOP_LEVEL)
  option(BUILD_TESTING "Build the tests" ON)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Debug, Release, RelWithDebInfo or MinSizeRel" FORCE)
  endif()
else()
  # The cache's BUILD_TESTING and build type are the parent's. With no type, still optimise.
  set(BUILD_TESTING OFF)
  add_compile_options("$<$<CONFIG:>:-O3;-DNDEBUG>")
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${CK_WARNINGS_AS_ERRORS})
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
set(CMAKE_INSTALL_RPATH "$ORIGIN/../${CMAKE_INSTALL_LIBDIR}")
add_compile_options("$<$<COMPILE_LANGUAGE:CXX,HIP>:-Wall;-Wextra;-Wshadow>")
# Assertions name their files, and an install holds no absolute path.
add_compile_options(
  "$<$<AND:$<CONFIG:Debug>,$<COMPILE_LANGUAGE:CXX,HIP>>:-fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=>")

include(SelectBackend)
include(SelectTypes)
configure_file(include/ck/config.h.in include/ck/config.h)

add_subdirectory(library)
include(Package)

# Headers take most of the time of the tests and the profiler, so each of their targets is compiled
# as one source. Names that are private to a file must therefore be unique in its target.
if(NOT DEFINED CMAKE_UNITY_BUILD)
  set(CMAKE_UNITY_BUILD ON)
  set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
endif()
if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(test)
  if(NOT CK_BACKEND STREQUAL "emulator")  # Nobody installs that.
    add_subdirectory(test/package)
  endif()
endif()
if(PROJECT_IS_TOP_LEVEL)
  include(Examples)
  include(Archives)
else()
  include(Subproject)
endif()
if(CK_BUILD_PROFILER AND NOT CK_BACKEND_EMULATOR)
  add_subdirectory(profiler)
endif()
