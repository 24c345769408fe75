lambent_layer(geometry
  SOURCES deformation.cpp mesh_editing.cpp point_clouds.cpp tangents.cpp tracks.cpp triangulation.cpp
  PUBLIC lambent_scene)
