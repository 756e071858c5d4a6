ck_add_test_program(test_emulator portable_test.cpp self_test.cpp)
target_include_directories(test_emulator PRIVATE ${PROJECT_SOURCE_DIR}/library)
ck_register_tests(test_emulator emulator *)
