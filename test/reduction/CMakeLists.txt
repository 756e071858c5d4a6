add_library(reduction_harness STATIC families.cpp trial.cpp)
target_link_libraries(reduction_harness PUBLIC instance_harness)
set_source_files_properties(families.cpp PROPERTIES COMPILE_OPTIONS -O0)

ck_add_test_program(test_reduction
  hard_case_test.cpp reference_test.cpp refusal_test.cpp sweep_test.cpp)
target_link_libraries(test_reduction PRIVATE reduction_harness contract_tests)
ck_register_tests(test_reduction reduction -Huge*:*Streams.*)
ck_register_tests(test_reduction gpu *Streams.*)
ck_register_tests(test_reduction huge Huge* RUN_SERIAL ON)

# Once more, where the defaults do not reach: only NVIDIA's chips need wide accesses to be aligned,
# and only the CPU's baseline has no masked accesses.
if(CK_BACKEND MATCHES "emulator|cpu")
  add_test(NAME reduction.OnAnotherChip COMMAND test_reduction --gtest_filter=*Smoke*:*Alignment*)
  set_tests_properties(reduction.OnAnotherChip PROPERTIES LABELS reduction
    ENVIRONMENT "CK_EMULATED_CHIP=sm_90;CK_CPU_TARGET=baseline;OMP_WAIT_POLICY=passive")
endif()
