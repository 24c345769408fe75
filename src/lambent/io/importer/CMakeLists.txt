lambent_layer(io_importer SOURCES importer.cpp process.cpp reply_materials.cpp reply_shapes.cpp
  PUBLIC lambent_io_json lambent_io_mesh)
