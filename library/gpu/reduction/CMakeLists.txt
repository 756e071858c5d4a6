set(kernel_sources columns.cpp held.cpp short_rows.cpp streamed.cpp)
target_sources(ck_instances PRIVATE
  ${kernel_sources} column_plan.cpp held_plan.cpp row_layout.cpp streamed_plan.cpp)
set_source_files_properties(${kernel_sources} TARGET_DIRECTORY ck_instances
  PROPERTIES LANGUAGE ${CK_KERNEL_LANGUAGE} COMPILE_OPTIONS "${CK_KERNEL_OPTIONS}")
