target_sources(ck_instances PRIVATE cost.cpp line.cpp)
