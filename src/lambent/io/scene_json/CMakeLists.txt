lambent_layer(io_scene_json
  SOURCES additions.cpp edits.cpp lights.cpp materials.cpp models.cpp scene_json.cpp shapes.cpp
          volumes.cpp writer.cpp
  PUBLIC lambent_geometry
  PRIVATE lambent_io_asset_path lambent_io_environment_map lambent_io_file lambent_io_image
          lambent_io_json lambent_io_volume)
