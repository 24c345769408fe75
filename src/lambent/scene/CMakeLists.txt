lambent_layer(scene SOURCES defaults.cpp scene.cpp shapes.cpp validate.cpp PUBLIC lambent_image)
