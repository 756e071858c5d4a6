ck_add_test_program(test_convolution
  adjoint_test.cpp
  family.cpp
  fixture.cpp
  hard_case_test.cpp
  harness_test.cpp
  large_test.cpp
  random_problems.cpp
  reference.cpp
  refusal_test.cpp
  running_test.cpp
  signature_test.cpp
  signatures/general.cpp
  signatures/listed_backward.cpp
  signatures/listed_forward.cpp
  small_problems.cpp
  smoke_test.cpp
  trial.cpp)
if(CK_BACKEND STREQUAL "cpu")
  target_sources(test_convolution PRIVATE blocking_test.cpp)
endif()
target_link_libraries(test_convolution PRIVATE contract_tests)
set_source_files_properties(reference.cpp PROPERTIES COMPILE_OPTIONS "-O2;-fno-sanitize=all")
set_source_files_properties(trial.cpp PROPERTIES COMPILE_OPTIONS -O1)
# Sanitizers would double their time, and see the same adapters in general.cpp.
set_source_files_properties(signatures/listed_backward.cpp signatures/listed_forward.cpp
  PROPERTIES COMPILE_OPTIONS "-fno-sanitize=all;-g0")
# The names of the signatures' symbols would be most of the file.
target_link_options(test_convolution PRIVATE $<$<CONFIG:Release>:-s>)

ck_register_tests(test_convolution convolution -*Large.*:*Streams.*:Huge.*)
ck_register_tests(test_convolution gpu *Large.*:*Streams.*)
ck_register_tests(test_convolution huge Huge.* RUN_SERIAL ON)

# Backward weight for narrow groups is NVIDIA's alone.
if(CK_BACKEND_EMULATOR AND CK_ENABLE_FP16)
  add_test(NAME convolution.NarrowGroupsOnNvidia
    COMMAND test_convolution --gtest_filter=Smoke.*_f16:Random.Depthwise/*_f16:Random.Narrow*_f16)
  set_tests_properties(convolution.NarrowGroupsOnNvidia PROPERTIES LABELS convolution
    ENVIRONMENT "CK_EMULATED_CHIP=sm_90;CK_TEST_INSTANCE=narrow_groups")
endif()
