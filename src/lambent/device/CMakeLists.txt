lambent_layer(device
  SOURCES device.cpp devices.cpp gpu_builder.cpp gpu_choice.cpp snapshot.cpp training.cpp
          cpu/host_scene.cpp multi/balance.cpp multi/multi_device.cpp multi/worker.cpp
  APART
    cpu/cpu_device.cpp cpu/passes.cpp cpu/probe.cpp  # Random123 and cuRAND cannot be included together.
    cpu/host_trainer.cpp
    cpu/trace.cpp  # The hot loop: what is inlined into it must not depend on its neighbours.
  PUBLIC lambent_bake
  PRIVATE TBB::tbb)
target_include_directories(lambent_device SYSTEM PUBLIC ${RANDOM123_INCLUDE_DIR})

if(LAMBENT_HAS_VIEWER AND LAMBENT_HAS_CUDA)
  lambent_layer(gl_link SOURCES cuda/gl_link.cpp PUBLIC lambent_device PRIVATE OpenGL::GL)
elseif(LAMBENT_HAS_VIEWER)
  lambent_layer(gl_link SOURCES cuda/gl_link_absent.cpp PUBLIC lambent_device)
endif()

if(NOT LAMBENT_HAS_CUDA)
  target_sources(lambent_device PRIVATE cuda/absent.cpp)
  return()
endif()

target_sources(lambent_device PRIVATE
  cuda/accumulate.cu cuda/build_bvh.cu cuda/cub_calls.cu cuda/delta_caustics.cu cuda/develop.cu
  cuda/gpu_trainer.cu cuda/megakernel.cu cuda/passes.cu cuda/render_init.cu
  cuda/advice.cpp cuda/check.cpp cuda/cuda_device.cpp cuda/device_scene.cpp cuda/owned.cpp
  cuda/gpu_list.cpp cuda/texture.cpp)
target_link_libraries(lambent_device PUBLIC CUDA::cudart_static PRIVATE ${CMAKE_DL_LIBS})
target_compile_definitions(lambent_device PUBLIC CUDA_API_PER_THREAD_DEFAULT_STREAM)
# The operations that watertightness rests on are explicitly rounded, and fast math leaves them be.
target_compile_options(lambent_device PRIVATE
  "$<$<COMPILE_LANGUAGE:CUDA>:--use_fast_math;--threads=0>")
if(LAMBENT_TESTS)
  # tests/device/device_code_test.py reads the PTX. Line numbers, which a profiler needs too, are
  # slow to compile.
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/ptx)
  target_compile_options(lambent_device PRIVATE
    "$<$<COMPILE_LANGUAGE:CUDA>:-lineinfo;--keep;--keep-dir=${PROJECT_BINARY_DIR}/ptx>")
endif()
set_source_files_properties(cuda/build_bvh.cu cuda/develop.cu PROPERTIES
  COMPILE_OPTIONS "--ftz=false;--prec-div=true;--prec-sqrt=true;--fmad=false")

# So that the program can tell which cards it has code for, without starting a context on each.
set(architectures ${CMAKE_CUDA_ARCHITECTURES})
if(architectures STREQUAL "native")
  set(architectures ${CMAKE_CUDA_ARCHITECTURES_NATIVE})
elseif(architectures MATCHES "^all")
  set(architectures ${CMAKE_CUDA_ARCHITECTURES_ALL})
endif()
foreach(kind_and_other REAL,virtual VIRTUAL,real)
  string(REPLACE "," ";" kind_and_other ${kind_and_other})
  list(POP_FRONT kind_and_other kind other)
  set(numbers ${architectures})
  list(FILTER numbers EXCLUDE REGEX ${other})
  list(TRANSFORM numbers REPLACE "[^0-9]" "")
  list(JOIN numbers "," numbers)
  set_property(SOURCE cuda/gpu_list.cpp APPEND PROPERTY
    COMPILE_DEFINITIONS "LAMBENT_${kind}_ARCHITECTURES=${numbers}")
endforeach()
