find_package(GTest 1.12 REQUIRED)
include(GoogleTest)

add_executable(test_profiler
  benchmark_test.cpp
  cliffs_test.cpp
  draw_test.cpp
  ops_test.cpp
  profile_test.cpp
  programs_test.cpp
  report_test.cpp
  workload_list_test.cpp)
target_compile_options(test_profiler PRIVATE -O0)
target_compile_definitions(test_profiler PRIVATE CK_BIN_DIR="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
target_link_libraries(test_profiler PRIVATE ck_benchmark ck_profile test_support GTest::gmock
  nlohmann_json::nlohmann_json)
add_dependencies(test_profiler ckBenchmark ckProfiler)

find_package(Python3 3.11 COMPONENTS Interpreter)
if(Python3_FOUND)
  add_test(NAME profiler.script
    COMMAND ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/script_test.py)
  set_tests_properties(profiler.script PROPERTIES LABELS profiler
    ENVIRONMENT "CK_BIN_DIR=${CMAKE_RUNTIME_OUTPUT_DIRECTORY};CK_BACKEND=${CK_BACKEND}")
endif()

gtest_discover_tests(test_profiler DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES PROPERTIES LABELS profiler)
