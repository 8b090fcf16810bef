#include "picture.hpp"

#include <cmath>

namespace {

void paint(SDL_Renderer* canvas, SDL_Color colour) {
    SDL_SetRenderDrawColor(canvas, colour.r, colour.g, colour.b, colour.a);
}

void box(SDL_Renderer* canvas, SDL_FRect area, SDL_Color colour) {
    paint(canvas, colour);
    SDL_RenderFillRectF(canvas, &area);
}

void disc(SDL_Renderer* canvas, Point centre, float radius, SDL_Color colour) {
    const auto rows = static_cast<int>(radius);
    for (int row = -rows; row <= rows; ++row) {
        const auto height = static_cast<float>(row);
        const float half = std::sqrt((radius * radius) - (height * height));
        box(canvas, {centre.x - half, std::round(centre.y) + height, 2 * half, 1}, colour);
    }
}

Uint8 between(float from, float to, float share) { return static_cast<Uint8>(std::lerp(from, to, share)); }

void draw_ground(SDL_Renderer* canvas, float dusk, float pulse) {
    paint(canvas, {between(26, 74, dusk), between(52, 38, dusk), between(46, 48, dusk), 255});
    SDL_RenderClear(canvas);
    for (int row = 0; row < 10; ++row) {
        for (int column = 0; column < 16; ++column) {
            const Point at{25 + (50 * static_cast<float>(column)), 25 + (50 * static_cast<float>(row))};
            disc(canvas, at, 2 + (3 * pulse),
                 {255, between(255, 190, dusk), between(255, 120, dusk), between(25, 80, pulse)});
        }
    }
}

}  // namespace

void draw(SDL_Renderer* canvas, const World& world, float pulse) {
    SDL_SetRenderDrawBlendMode(canvas, SDL_BLENDMODE_BLEND);
    draw_ground(canvas, world.dusk, pulse);
    disc(canvas, World::altar, 26 + (6 * pulse), {150, 90, 220, 110});
    disc(canvas, World::altar, 12, {190, 140, 255, 255});
    disc(canvas, World::villager, World::earshot, {240, 210, 110, 24});
    disc(canvas, World::villager, 13, {240, 210, 110, 255});
    if (world.talking) {
        box(canvas, {World::villager.x - 32, World::villager.y - 52, 64, 28}, {245, 245, 235, 255});
        for (const float dot : {-16.0F, 0.0F, 16.0F})
            disc(canvas, {World::villager.x + dot, World::villager.y - 38}, 4, {60, 60, 60, 255});
    }
    for (const Enemy& enemy : world.enemies) {
        if (!enemy.aware) disc(canvas, enemy.at, World::sight, {230, 90, 80, 10});
        disc(canvas, enemy.at, enemy.radius() * (1 + (0.25F * pulse)),
             enemy.aware ? SDL_Color{240, 80, 70, 255} : SDL_Color{160, 100, 95, 255});
        box(canvas, {enemy.at.x - 15, enemy.at.y - enemy.radius() - 14, 30 * enemy.health, 3}, {240, 240, 240, 200});
    }
    if (world.swing > 0) disc(canvas, world.player, World::reach, {160, 220, 255, between(0, 110, world.swing)});
    disc(canvas, world.player, 12 + (3 * pulse), {130, 210, 255, 255});
    box(canvas, {16, 16, 200, 10}, {0, 0, 0, 120});
    box(canvas, {16, 16, 200 * world.health, 10}, {130, 210, 255, 255});
}
