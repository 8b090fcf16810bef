#pragma once

#include <SDL.h>

#include "world.hpp"

// `pulse` is 1 on a beat and dies away before the next.
void draw(SDL_Renderer* canvas, const World& world, float pulse);
