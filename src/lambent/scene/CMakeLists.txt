lambent_layer(scene
  SOURCES animation.cpp defaults.cpp deformation.cpp mesh_editing.cpp normals.cpp scene.cpp
          shapes.cpp tangents.cpp triangulation.cpp validate.cpp
  PUBLIC lambent_image)
