lambent_test(device
  SOURCES checked_test.cpp device_test.cpp endurance_test.cpp streams_test.cpp
          vector_traversal_test.cpp
  APART host_streams.cpp  # Random123 and cuRAND cannot be included together.
  LIBRARIES lambent_test_baked_scene lambent_test_chi_square lambent_test_rendering)
lambent_test(team SOURCES balance_test.cpp gpu_choice_test.cpp team_test.cpp
  LIBRARIES lambent_test_rendering)

add_test(NAME Toolkit.IsRefusedUnlessSupported
  COMMAND ${LAMBENT_SYSTEM_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/toolkit_test.py)
set_tests_properties(Toolkit.IsRefusedUnlessSupported PROPERTIES ENVIRONMENT CMAKE=${CMAKE_COMMAND})

if(NOT LAMBENT_HAS_CUDA)
  return()
endif()
target_sources(device_test PRIVATE random_states_test.cpp trouble_test.cpp)

# These need the toolkit, but no GPU.
foreach(script misuse device_code)
  add_test(NAME Guards.${script}
    COMMAND ${LAMBENT_SYSTEM_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/${script}_test.py)
  set_tests_properties(Guards.${script} PROPERTIES ENVIRONMENT
    "NVCC=${CMAKE_CUDA_COMPILER};LAMBENT_PTX_DIR=${PROJECT_BINARY_DIR}/ptx")
endforeach()
if(LAMBENT_CHECKED)  # Its checks cost registers and calls.
  set_tests_properties(Guards.device_code PROPERTIES DISABLED ON)
endif()
