target_sources(ck_instances PRIVATE held.cpp held_plan.cpp streamed.cpp streamed_plan.cpp)
set_source_files_properties(held.cpp streamed.cpp TARGET_DIRECTORY ck_instances
  PROPERTIES LANGUAGE ${CK_KERNEL_LANGUAGE} COMPILE_OPTIONS "${CK_KERNEL_OPTIONS}")
