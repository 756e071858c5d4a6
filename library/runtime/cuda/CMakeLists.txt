target_sources(ck_instances PRIVATE device.cpp hip_calls.cpp ../gpu/device.cpp)
# Static, so that a client needs the driver and nothing else.
target_link_libraries(ck_instances PRIVATE CUDA::cudart_static)
