target_sources(ck_instances PRIVATE device.cpp head_start.cpp hip_calls.cpp scratch.cpp)
target_link_libraries(ck_instances PRIVATE OpenMP::OpenMP_CXX)
