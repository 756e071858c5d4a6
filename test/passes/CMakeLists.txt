ck_add_internal_test_program(test_passes copy_test.cpp row_sums_test.cpp)
ck_register_tests(test_passes passes -Huge*)
ck_register_tests(test_passes huge Huge* RUN_SERIAL ON)

# Once more, where the defaults do not reach: only NVIDIA's chips need wide accesses to be aligned,
# and only the CPU's baseline has no instructions for conversions.
if(CK_BACKEND MATCHES "emulator|cpu")
  add_test(NAME passes.OnAnotherChip COMMAND test_passes --gtest_filter=-Huge*)
  set_tests_properties(passes.OnAnotherChip PROPERTIES LABELS passes
    ENVIRONMENT "CK_EMULATED_CHIP=sm_90;CK_CPU_TARGET=baseline;OMP_WAIT_POLICY=passive")
endif()
