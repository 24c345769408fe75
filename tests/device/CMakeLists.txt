lambent_test(device
  SOURCES checked_test.cpp device_test.cpp endurance_test.cpp ploc_test.cpp
          pool_layout_test.cpp streams_test.cpp vector_traversal_test.cpp
  APART host_streams.cpp  # Random123 and cuRAND cannot be included together.
  LIBRARIES lambent_test_baked_scene lambent_test_chi_square lambent_test_rendering)
lambent_test(multi_device SOURCES balance_test.cpp gpu_choice_test.cpp multi_device_test.cpp
  LIBRARIES lambent_test_rendering)

add_test(NAME Toolkit.IsRefusedUnlessSupported
  COMMAND ${LAMBENT_SYSTEM_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/toolkit_test.py)
set_tests_properties(Toolkit.IsRefusedUnlessSupported PROPERTIES ENVIRONMENT CMAKE=${CMAKE_COMMAND})

if(NOT LAMBENT_HAS_CUDA)
  return()
endif()
target_sources(device_test PRIVATE current_gpu_test.cpp random_states_test.cpp trouble_test.cpp)

# It has the driver's name, which owned.cpp opens, and a folder that no other test searches.
add_library(lambent_fake_cuda SHARED fake_cuda.cpp)
set_target_properties(lambent_fake_cuda PROPERTIES OUTPUT_NAME cuda SOVERSION 1
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/fake_cuda)
target_link_libraries(lambent_fake_cuda PUBLIC lambent_options)
target_include_directories(lambent_fake_cuda PRIVATE ..)
target_include_directories(lambent_fake_cuda SYSTEM PUBLIC ${CUDAToolkit_INCLUDE_DIRS})
set(cuda_dir ${PROJECT_SOURCE_DIR}/src/lambent/device/cuda)
lambent_test(several_gpus
  SOURCES several_gpus_test.cpp ${cuda_dir}/owned.cpp ${cuda_dir}/texture.cpp
  LIBRARIES lambent_fake_cuda lambent_image ${CMAKE_DL_LIBS})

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
