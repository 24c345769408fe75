lambent_layer(io_ply SOURCES header.cpp ply.cpp ply_file.cpp records.cpp
  PUBLIC lambent_scene
  PRIVATE lambent_io_file lambent_io_mesh)
