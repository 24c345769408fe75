lambent_layer(scene
  SOURCES defaults.cpp mesh_editing.cpp normals.cpp scene.cpp shapes.cpp tangents.cpp
          triangulation.cpp validate.cpp
  PUBLIC lambent_image)
