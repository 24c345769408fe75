# What the OBJ and PLY readers share.
lambent_layer(io_mesh SOURCES texture_files.cpp words.cpp
  PUBLIC lambent_image
  PRIVATE lambent_io_asset_path lambent_io_file lambent_io_image TBB::tbb)
