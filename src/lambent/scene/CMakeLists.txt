lambent_layer(scene SOURCES scene.cpp shapes.cpp PUBLIC lambent_image)
