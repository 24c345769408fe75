# What the readers of other renderers' scenes share.
lambent_layer(io_conversion
  SOURCES assembler.cpp entity.cpp geometry.cpp paint.cpp source.cpp spectra.cpp subdivision.cpp
          surfaces.cpp
  PUBLIC lambent_io_mesh
  PRIVATE lambent_io_obj lambent_io_ply PkgConfig::deflate TBB::tbb)
