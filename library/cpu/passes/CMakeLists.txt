target_sources(ck_instances PRIVATE copy.cpp cost.cpp line.cpp rows.cpp)
