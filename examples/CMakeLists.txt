add_executable(attacca-minimal minimal/main.c)
target_link_libraries(attacca-minimal PRIVATE attacca::attacca)

add_executable(attacca-game game/main.cpp game/picture.cpp game/world.cpp)
target_compile_definitions(attacca-game PRIVATE GAME_SCORE="${CMAKE_CURRENT_SOURCE_DIR}/action/score.toml")
target_link_libraries(attacca-game PRIVATE attacca::attacca)
attacca_uses(attacca-game PRIVATE libsdl2)
