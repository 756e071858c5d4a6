# Built from the library's objects, since it plans for devices that this machine is not.
add_executable(test_cpu
  conversion_test.cpp
  convolution_test.cpp
  exact_test.cpp
  math_test.cpp
  runner.cpp
  schedule_test.cpp
  thread_test.cpp
  $<TARGET_OBJECTS:ck_instances>)
target_include_directories(test_cpu PRIVATE $<TARGET_PROPERTY:ck_instances,INCLUDE_DIRECTORIES>)
target_link_libraries(test_cpu PRIVATE test_dice hwy::hwy OpenMP::OpenMP_CXX GTest::gtest_main)
# The time goes into the library, so the cases are built for a quick compile.
set_source_files_properties(conversion_test.cpp convolution_test.cpp runner.cpp thread_test.cpp
  PROPERTIES COMPILE_OPTIONS -O0)
ck_register_tests(test_cpu cpu *)

add_executable(on_cpu_target on_cpu_target.cpp)
target_link_libraries(on_cpu_target PRIVATE ck_instances)

# The other tests run on the widest instruction set. These repeat them on each narrower one, but
# for the slow ones about timing and workspaces, which it does not affect.
set(narrower_targets baseline)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  list(APPEND narrower_targets avx2)
endif()
foreach(target IN LISTS narrower_targets)
  foreach(suite IN ITEMS convolution cpu gemm)
    add_test(NAME cpu.Target.${target}.${suite}
      COMMAND on_cpu_target ${target} $<TARGET_FILE:test_${suite}> --gtest_filter=-Running.*)
    # Three threads cut the work unevenly, and passive ones do not spin on a busy machine.
    set_tests_properties(cpu.Target.${target}.${suite} PROPERTIES LABELS cpu
      SKIP_RETURN_CODE 77 ENVIRONMENT "OMP_NUM_THREADS=3;OMP_WAIT_POLICY=passive")
  endforeach()
endforeach()

add_test(NAME cpu.Target.UnknownNameIsAnError COMMAND on_cpu_target mmx $<TARGET_FILE:test_cpu>)
set_tests_properties(cpu.Target.UnknownNameIsAnError PROPERTIES LABELS cpu
  PASS_REGULAR_EXPRESSION "CK_CPU_TARGET is 'mmx', but takes only .*baseline")
