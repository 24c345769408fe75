lambent_layer(base SOURCES digest.cpp memory.cpp names.cpp transform.cpp PUBLIC fmt::fmt
  PRIVATE PkgConfig::xxhash)
