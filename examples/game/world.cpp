#include "world.hpp"

#include <algorithm>
#include <cmath>

namespace {

constexpr float player_speed = 190;
constexpr float enemy_speed = 95;
constexpr float day_seconds = 50;
constexpr float seconds_between_camps = 10;

float distance(Point one, Point other) { return std::hypot(one.x - other.x, one.y - other.y); }

void walk(Point& at, Point direction, float length) {
    const float size = std::hypot(direction.x, direction.y);
    if (size == 0) return;
    at.x = std::clamp(at.x + (direction.x * length / size), 15.0F, World::size.x - 15);
    at.y = std::clamp(at.y + (direction.y * length / size), 15.0F, World::size.y - 15);
}

}  // namespace

World::World(const attacca::Engine& music) : music_(music) { raise_camp(); }

void World::raise_camp() {
    std::uniform_real_distribution<float> scatter{-70, 70};
    for (int count = 0; count < 3; ++count) enemies.push_back({{520 + scatter(random_), 190 + scatter(random_)}});
}

void World::move_enemy(Enemy& enemy, float seconds) {
    const float gap = distance(enemy.at, player);
    enemy.aware = enemy.boss || gap < (enemy.aware ? 1.7F : 1.0F) * sight;
    enemy.recovering -= seconds;
    if (!enemy.aware || enemy.recovering > 0) return;
    walk(enemy.at, {player.x - enemy.at.x, player.y - enemy.at.y}, enemy_speed * seconds);
    if (gap > enemy.radius() + 12) return;
    enemy.recovering = 1;
    health = std::max(0.0F, health - 0.15F);
    music_.post_event("player_took_damage");
}

void World::strike() {
    swing = 1;
    for (Enemy& enemy : enemies) {
        if (distance(enemy.at, player) > reach + enemy.radius()) continue;
        enemy.health -= enemy.boss ? 0.04F : 0.26F;
        walk(enemy.at, {enemy.at.x - player.x, enemy.at.y - player.y}, 20);
        if (enemy.boss && enemy.health <= 0) music_.post_event("boss_ended");
    }
    const bool felled = std::erase_if(enemies, [](const Enemy& enemy) { return enemy.health <= 0; }) > 0;
    if (felled && std::ranges::none_of(enemies, &Enemy::aware)) music_.post_event("encounter_cleared");
}

void World::count_the_aware() {
    const long aware = std::ranges::count_if(enemies, &Enemy::aware);
    if (aware != aware_) music_.set_parameter("enemies_aware", static_cast<double>(aware));
    if (aware > aware_) music_.post_event("enemy_detected_player");
    aware_ = aware;
}

void World::follow_the_sun(float seconds) {
    day_ = std::fmod(day_ + seconds, day_seconds);
    const bool sunset = day_ > day_seconds / 2;
    if (sunset != sunset_) music_.set_tag("Context.Sunset", sunset);
    sunset_ = sunset;
    dusk = std::clamp(dusk + ((sunset ? seconds : -seconds) / 2), 0.0F, 1.0F);
}

void World::step(Input input, float seconds) {
    walk(player, input.move, player_speed * (0.6F + (0.4F * health)) * seconds);
    health = std::min(1.0F, health + (0.03F * seconds));
    swing = std::max(0.0F, swing - (seconds / 0.4F));
    if (input.strike && swing == 0) strike();
    for (Enemy& enemy : enemies) move_enemy(enemy, seconds);
    count_the_aware();
    follow_the_sun(seconds);

    const bool in_earshot = distance(player, villager) < earshot;
    if (in_earshot && !talking) music_.duck("dialogue");
    if (!in_earshot && talking) music_.unduck("dialogue");
    talking = in_earshot;

    if (distance(player, altar) < 30 && std::ranges::none_of(enemies, &Enemy::boss) && peace_ >= 0) {
        enemies.push_back({.at = {400, 420}, .boss = true});
        music_.post_event("boss_started");
    }
    // It runs backwards during a boss fight, so that the altar rests for a while after one.
    peace_ = std::ranges::any_of(enemies, &Enemy::boss) ? -5 : peace_ + seconds;
    if (!enemies.empty()) peace_ = std::min(peace_, 0.0F);
    if (peace_ > seconds_between_camps) raise_camp();
}
