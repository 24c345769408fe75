lambent_test(device
  SOURCES device_test.cpp
  APART host_streams.cpp  # Random123 and cuRAND cannot be included together.
  LIBRARIES lambent_test_rendering)
if(LAMBENT_HAS_CUDA)
  target_sources(device_test PRIVATE random_states_test.cpp)
endif()
