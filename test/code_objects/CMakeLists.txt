find_package(Python3 3.9 COMPONENTS Interpreter)
# It must know the newest chip in the library: ROCm's own, or else Debian's LLVM 19.
find_program(CK_LLVM_OBJDUMP llvm-objdump NO_DEFAULT_PATH
  PATHS $ENV{ROCM_PATH}/llvm/bin /opt/rocm/llvm/bin /usr/lib/llvm-19/bin)
get_filename_component(llvm_folder ${CK_LLVM_OBJDUMP} DIRECTORY)

add_test(NAME code_objects
  COMMAND ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/check.py --llvm ${llvm_folder}
    $<TARGET_FILE:ck_instances> ${GPU_TARGETS})
set_tests_properties(code_objects PROPERTIES LABELS code_objects)
if(NOT Python3_FOUND OR NOT CK_LLVM_OBJDUMP)
  message(STATUS "The code objects will not be checked: that needs Python and llvm-objdump")
  set_tests_properties(code_objects PROPERTIES DISABLED ON)
endif()
