lambent_layer(base SOURCES digest.cpp installation.cpp memory.cpp names.cpp transform.cpp
  APART version.cpp
  PUBLIC fmt::fmt
  PRIVATE PkgConfig::xxhash ${CMAKE_DL_LIBS})
set_source_files_properties(version.cpp PROPERTIES
  COMPILE_DEFINITIONS LAMBENT_VERSION="${PROJECT_VERSION}")
