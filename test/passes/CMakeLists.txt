# Built from the library's objects, since it does not export its passes.
add_executable(test_passes copy_test.cpp rows_test.cpp $<TARGET_OBJECTS:ck_instances>)
target_include_directories(test_passes PRIVATE
  ${PROJECT_SOURCE_DIR}/test $<TARGET_PROPERTY:ck_instances,INCLUDE_DIRECTORIES>)
get_target_property(libraries ck_instances LINK_LIBRARIES)
target_link_libraries(test_passes PRIVATE ${libraries} GTest::gtest_main)
target_compile_options(test_passes PRIVATE -O0)
ck_register_tests(test_passes passes -Huge*)
ck_register_tests(test_passes huge Huge* RUN_SERIAL ON)

# Only NVIDIA's chips need wide accesses to be aligned.
if(CK_BACKEND STREQUAL "emulator")
  add_test(NAME passes.OnNvidia COMMAND test_passes --gtest_filter=-Huge*)
  set_tests_properties(passes.OnNvidia PROPERTIES LABELS passes ENVIRONMENT CK_EMULATED_CHIP=sm_90)
endif()
