# Finds the CUDA Toolkit and sets LAMBENT_HAS_CUDA. Without one, Lambent builds for the CPU alone.

set(LAMBENT_CUDA AUTO CACHE STRING "Build the GPU back end: AUTO, ON or OFF")
set_property(CACHE LAMBENT_CUDA PROPERTY STRINGS AUTO ON OFF)
set(LAMBENT_HAS_CUDA OFF)
if(NOT LAMBENT_CUDA)
  message(STATUS "LAMBENT_CUDA is off: Lambent will render on the CPU only")
  return()
endif()

if(NOT CMAKE_CUDA_COMPILER)
  find_program(LAMBENT_NVCC NAMES $ENV{CUDACXX} nvcc PATHS $ENV{CUDA_PATH}/bin /usr/local/cuda/bin)
  if(LAMBENT_NVCC)
    set(CMAKE_CUDA_COMPILER ${LAMBENT_NVCC})
  elseif(LAMBENT_CUDA STREQUAL "AUTO")
    message(NOTICE "No CUDA Toolkit was found: Lambent will render on the CPU only.")
    return()
  else()
    message(FATAL_ERROR "LAMBENT_CUDA is on, but nvcc was not found. Install CUDA 12 or 13.")
  endif()
endif()

execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --version OUTPUT_VARIABLE nvcc_banner)
string(REGEX MATCH "release ([0-9.]+)" nvcc_release "${nvcc_banner}")
if(NOT nvcc_release MATCHES " 1[23]\\.")
  string(REPLACE "release " "" nvcc_release "${nvcc_release}")
  message(FATAL_ERROR
    "${CMAKE_CUDA_COMPILER} is CUDA ${nvcc_release}, and Lambent needs CUDA 12 or 13. Name another "
    "with -DCMAKE_CUDA_COMPILER=PATH, or build for the CPU alone with -DLAMBENT_CUDA=OFF. "
    "`scripts/setup run` takes these options too.")
endif()

# Those of this machine's cards that the toolkit can compile for; Hopper if there are none. "-real"
# embeds machine code alone, so the driver has nothing to compile at first start.
function(lambent_find_architectures result)
  execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --list-gpu-code OUTPUT_VARIABLE supported)
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
    OUTPUT_VARIABLE cards ERROR_QUIET)
  string(REGEX MATCHALL "[0-9]+\\.[0-9]\n" cards "${cards}")
  list(TRANSFORM cards REPLACE "[.\n]" "")
  list(REMOVE_DUPLICATES cards)
  set(found "")
  foreach(card IN LISTS cards)
    if(supported MATCHES "sm_${card}\n")
      list(APPEND found ${card}-real)
    else()
      message(NOTICE "This CUDA Toolkit cannot compile for the GPU of architecture ${card}.")
    endif()
  endforeach()
  if(NOT found)
    set(found 90-real)
  endif()
  set(${result} ${found} PARENT_SCOPE)
endfunction()

# CMake itself reads CUDAARCHS.
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND "$ENV{CUDAARCHS}" STREQUAL "")
  lambent_find_architectures(architectures)
  set(CMAKE_CUDA_ARCHITECTURES ${architectures} CACHE STRING "GPU architectures to build for")
endif()
enable_language(CUDA)

# CMake before 3.25.2 does not know how nvcc spells C++20.
if(NOT CMAKE_CUDA20_STANDARD_COMPILE_OPTION)
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
  list(APPEND CMAKE_CUDA_COMPILE_FEATURES cuda_std_20)
endif()
set(CMAKE_CUDA_STANDARD 20)
set(CMAKE_CUDA_STANDARD_REQUIRED ON)
set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
find_package(CUDAToolkit REQUIRED)
set(LAMBENT_HAS_CUDA ON)
