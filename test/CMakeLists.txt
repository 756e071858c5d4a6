find_package(GTest 1.12 REQUIRED)
include(GoogleTest)

add_library(test_support STATIC support/device.cpp support/number_type.cpp)
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test_support PUBLIC ck_instances GTest::gtest_main)

add_executable(test_gemm
  gemm/device_matrix.cpp
  gemm/family.cpp
  gemm/fixture.cpp
  gemm/trial.cpp
  gemm/large_test.cpp
  gemm/smoke_test.cpp
  gemm/sweep_test.cpp)
target_link_libraries(test_gemm PRIVATE test_support)
gtest_discover_tests(test_gemm DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES)

# These files only describe cases, and compile several times faster without optimisation.
get_target_property(cases test_gemm SOURCES)
list(FILTER cases INCLUDE REGEX "_test.cpp$|family.cpp$")
set_source_files_properties(${cases} PROPERTIES COMPILE_OPTIONS -O0)
