option(LAMBENT_PYTHON "Build the Python package; the interpreter must have nanobind" OFF)
if(NOT LAMBENT_PYTHON)
  return()
endif()

find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(_native STABLE_ABI NB_SUPPRESS_WARNINGS
  batches.cpp dlpack.cpp lights.cpp meshes.cpp module.cpp parts.cpp pictures.cpp properties.cpp
  renderer.cpp scene.cpp viewer.cpp volumes.cpp)
lambent_unity(_native)
target_link_libraries(_native PRIVATE lambent_viewer_server)
# PyTorch brings a CUDA runtime of its own, which must not meet ours.
target_link_options(_native PRIVATE LINKER:--exclude-libs,ALL)

# With build/python on its path, an interpreter finds the package as it is in the checkout.
set(package ${PROJECT_BINARY_DIR}/python/lambent)
set_target_properties(_native PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package})
file(MAKE_DIRECTORY ${package}/bin)
file(GLOB names CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/lambent lambent/*.py*)
foreach(name IN LISTS names)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/lambent/${name} ${package}/${name} SYMBOLIC)
endforeach()
file(CREATE_LINK ${PROJECT_BINARY_DIR}/lambent ${package}/bin/lambent SYMBOLIC)
foreach(folder libexec oidn share)
  file(CREATE_LINK ${PROJECT_BINARY_DIR}/${folder} ${package}/${folder} SYMBOLIC)
endforeach()
