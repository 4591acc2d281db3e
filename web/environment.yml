# What compiles the play page's engine. It is apart so that only those who export a page download it.
name: c4lab-page
channels:
  - conda-forge
  - nodefaults
dependencies:
  - emscripten=4.0.9
