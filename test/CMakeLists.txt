find_package(GTest 1.12 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)  # The internal tests link what the library does.
include(GoogleTest)

# This does not link the library, so the internal tests can use it too.
add_library(test_dice STATIC support/dice.cpp support/mutation.cpp)
target_include_directories(test_dice PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test_dice PUBLIC GTest::gtest)

add_library(test_support STATIC
  support/basic_trial.cpp support/device.cpp support/device_tensor.cpp support/number_type.cpp)
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test_support PUBLIC ck_instances test_dice GTest::gtest_main)

# What the tests of every op share.
add_library(instance_harness STATIC
  support/any_functor.cpp support/instance_test.cpp support/spoiler.cpp)
target_link_libraries(instance_harness PUBLIC test_support)
add_library(contract_tests OBJECT support/contracts_test.cpp support/scratch_watch.cpp)
target_link_libraries(contract_tests PUBLIC instance_harness)
set_property(TARGET test_dice instance_harness contract_tests APPEND PROPERTY COMPILE_OPTIONS -O0)

set(signatures
  gemm/signatures/batched.cpp
  gemm/signatures/contraction.cpp
  gemm/signatures/gemm.cpp
  gemm/signatures/grouped.cpp
  gemm/signatures/mixed_types.cpp
  gemm/signatures/more_tensors.cpp
  gemm/signatures/registry.cpp)
add_library(gemm_harness STATIC
  gemm/family.cpp
  gemm/fixture.cpp
  gemm/random_problems.cpp
  gemm/reference.cpp
  gemm/tensors.cpp
  gemm/trial.cpp
  ${signatures})
target_include_directories(gemm_harness PRIVATE ${PROJECT_SOURCE_DIR}/library)  # For round_up.
target_link_libraries(gemm_harness PUBLIC instance_harness)
# These compile several times faster without optimisation, and none has a hot loop.
set_source_files_properties(${signatures} gemm/fixture.cpp gemm/random_problems.cpp
  PROPERTIES COMPILE_OPTIONS -O0)
# Sanitizers would double the time of the two longest lists, and see the same adapters elsewhere.
set_property(SOURCE gemm/signatures/gemm.cpp gemm/signatures/mixed_types.cpp
  APPEND PROPERTY COMPILE_OPTIONS -fno-sanitize=all -g0)

# The time goes into the library and the harness, so the cases are built for a quick compile.
function(ck_add_test_program name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE test_support)
  target_compile_options(${name} PRIVATE -O0)
endfunction()

# Registers the tests of `program` that match a GoogleTest filter, as <label>.<Suite>.<Test>.
# Further arguments are test properties.
function(ck_register_tests program label filter)
  gtest_discover_tests(${program}
    TEST_FILTER ${filter} TEST_PREFIX ${label}. NO_PRETTY_VALUES
    DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
    # Tests run side by side, where a spinning thread holds up the one that it waits for.
    PROPERTIES LABELS ${label} ENVIRONMENT OMP_WAIT_POLICY=passive ${ARGN})
endfunction()

ck_add_test_program(test_unit
  unit/basic_types_test.cpp
  unit/convolution_adapter_test.cpp
  unit/functor_test.cpp
  unit/functor_types_test.cpp
  unit/hip_test.cpp
  unit/host_tensor_test.cpp
  unit/host_values_test.cpp
  unit/number_format_test.cpp
  unit/reference_convolution_test.cpp
  unit/reference_family_test.cpp
  unit/reference_gemm_test.cpp)
set_target_properties(test_unit PROPERTIES CXX_STANDARD 17)  # As a client.
ck_register_tests(test_unit unit *)

if(CK_BACKEND MATCHES "^(cuda|hip)$")
  add_executable(test_device_functors unit/functor_device_test.cu)
  target_link_libraries(test_device_functors PRIVATE test_support)
  set_target_properties(test_device_functors PROPERTIES ${CK_KERNEL_LANGUAGE}_STANDARD 17)
  set_source_files_properties(unit/functor_device_test.cu
    PROPERTIES LANGUAGE ${CK_KERNEL_LANGUAGE} COMPILE_OPTIONS "${CK_KERNEL_OPTIONS}")
  ck_register_tests(test_device_functors gpu *)
endif()

# One round of what script/stress does, so that it keeps working.
if(CK_BACKEND STREQUAL "cpu")
  add_test(NAME stress.Script COMMAND ${PROJECT_SOURCE_DIR}/script/stress ${PROJECT_BINARY_DIR} 40 1)
endif()

# For what the library does not export: these are built from its objects.
function(ck_add_internal_test_program name)
  add_executable(${name} ${ARGN} $<TARGET_OBJECTS:ck_instances>)
  target_include_directories(${name} PRIVATE
    ${PROJECT_SOURCE_DIR}/test $<TARGET_PROPERTY:ck_instances,INCLUDE_DIRECTORIES>)
  get_target_property(libraries ck_instances LINK_LIBRARIES)
  target_link_libraries(${name} PRIVATE ${libraries} GTest::gtest_main)
  target_compile_options(${name} PRIVATE -O0)
endfunction()

ck_add_internal_test_program(test_core
  core/conversion_test.cpp
  core/divisor_test.cpp
  core/phase_test.cpp
  core/recipe_test.cpp
  core/selection_test.cpp
  core/simplify_test.cpp)
ck_register_tests(test_core unit *)

ck_add_test_program(test_gemm
  gemm/batched_test.cpp
  gemm/chain_test.cpp
  gemm/concurrency_test.cpp
  gemm/contraction_test.cpp
  gemm/grouped_test.cpp
  gemm/hard_case_test.cpp
  gemm/harness_test.cpp
  gemm/large_test.cpp
  gemm/listing_test.cpp
  gemm/more_tensors_test.cpp
  gemm/number_test.cpp
  gemm/refusal_test.cpp
  gemm/running_test.cpp
  gemm/smoke_test.cpp
  gemm/sweep_test.cpp)
target_link_libraries(test_gemm PRIVATE contract_tests)
ck_register_tests(test_gemm gemm -*Large.*:*Streams.*)
ck_register_tests(test_gemm gpu *Large.*:*Streams.*)

ck_add_test_program(test_huge gemm/huge_test.cpp)
ck_register_tests(test_huge huge * RUN_SERIAL ON)

foreach(program IN ITEMS test_gemm test_huge)
  target_link_libraries(${program} PRIVATE gemm_harness)
  # The names of the signatures' symbols would be most of the file.
  target_link_options(${program} PRIVATE $<$<CONFIG:Release>:-s>)
endforeach()

add_subdirectory(convolution)
add_subdirectory(map)
add_subdirectory(passes)
add_subdirectory(reduction)
add_subdirectory(tuning)
if(NOT CK_BACKEND STREQUAL "emulator")  # The manual is about the other back ends.
  add_subdirectory(docs)
endif()

if(CK_BACKEND STREQUAL "cpu")
  add_subdirectory(cpu)
elseif(CK_BACKEND STREQUAL "emulator")
  add_subdirectory(emulator)
elseif(CK_BACKEND STREQUAL "hip")
  add_subdirectory(code_objects)
endif()

add_custom_target(check
  COMMAND ${CMAKE_CTEST_COMMAND} --output-on-failure --label-exclude "huge|rebuild"
  WORKING_DIRECTORY ${PROJECT_BINARY_DIR}
  USES_TERMINAL)

# `check` cannot depend on `all`, so it depends on each target in it, once they are all declared.
function(ck_build_before_check directory)
  get_directory_property(targets DIRECTORY ${directory} BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(on_request_only ${target} EXCLUDE_FROM_ALL)
    if(NOT on_request_only)
      add_dependencies(check ${target})
    endif()
  endforeach()
  get_directory_property(subdirectories DIRECTORY ${directory} SUBDIRECTORIES)
  foreach(subdirectory IN LISTS subdirectories)
    ck_build_before_check(${subdirectory})
  endforeach()
endfunction()
cmake_language(DEFER DIRECTORY ${PROJECT_SOURCE_DIR}
  CALL ck_build_before_check ${PROJECT_SOURCE_DIR})
