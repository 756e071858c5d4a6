ck_add_test_program(test_map
  contract_samples.cpp elementwise_api_test.cpp huge_test.cpp map_trial.cpp map_test.cpp
  pool_api_test.cpp pool_trial.cpp pool_test.cpp)
target_link_libraries(test_map PRIVATE contract_tests)
target_include_directories(test_map PRIVATE ${PROJECT_SOURCE_DIR}/library)  # For with_type.
# The references are the hot loops.
set_source_files_properties(map_trial.cpp pool_trial.cpp PROPERTIES COMPILE_OPTIONS -O1)
ck_register_tests(test_map map -Huge*:*Streams.*)
ck_register_tests(test_map gpu *Streams.*)
ck_register_tests(test_map huge Huge* RUN_SERIAL ON)

# Once more, where the defaults do not reach: only NVIDIA's chips need wide accesses to be aligned,
# and only the CPU's baseline has no instructions for conversions.
if(CK_BACKEND MATCHES "emulator|cpu")
  add_test(NAME map.OnAnotherChip COMMAND test_map --gtest_filter=-Huge*:Contract*)
  set_tests_properties(map.OnAnotherChip PROPERTIES LABELS map
    ENVIRONMENT "CK_EMULATED_CHIP=sm_90;CK_CPU_TARGET=baseline;OMP_WAIT_POLICY=passive")
endif()
