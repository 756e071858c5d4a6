configure_file(version1.json ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/test_tuning_version1.json COPYONLY)

ck_add_internal_test_program(test_tuning
  file_test.cpp fuzz_test.cpp samples.cpp search_test.cpp statement_test.cpp threads_test.cpp)
target_link_libraries(test_tuning PRIVATE test_dice)
ck_register_tests(test_tuning tuning *)

if(CK_BUILD_PROFILER AND NOT CK_BACKEND STREQUAL "emulator")
  ck_add_test_program(test_tuning_programs list_fuzz_test.cpp programs_test.cpp)
  target_link_libraries(test_tuning_programs PRIVATE ck_benchmark ck_tune)
  add_dependencies(test_tuning_programs ckBenchmark ckProfiler tuning_client)
  ck_register_tests(test_tuning_programs tuning *)

  add_executable(tuning_client client.cpp)
  target_link_libraries(tuning_client PRIVATE ck_instances)
  target_compile_options(tuning_client PRIVATE -O0)
endif()
