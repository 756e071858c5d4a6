ck_add_internal_test_program(test_passes copy_test.cpp rows_test.cpp)
ck_register_tests(test_passes passes -Huge*)
ck_register_tests(test_passes huge Huge* RUN_SERIAL ON)

# Only NVIDIA's chips need wide accesses to be aligned.
if(CK_BACKEND STREQUAL "emulator")
  add_test(NAME passes.OnNvidia COMMAND test_passes --gtest_filter=-Huge*)
  set_tests_properties(passes.OnNvidia PROPERTIES LABELS passes ENVIRONMENT CK_EMULATED_CHIP=sm_90)
endif()
