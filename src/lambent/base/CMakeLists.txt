lambent_layer(base SOURCES digest.cpp installation.cpp memory.cpp names.cpp transform.cpp
  PUBLIC fmt::fmt
  PRIVATE PkgConfig::xxhash ${CMAKE_DL_LIBS})
