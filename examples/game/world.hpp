#pragma once

#include <attacca/attacca.hpp>
#include <random>
#include <vector>

struct Point {
    float x = 0;
    float y = 0;
};

struct Enemy {
    Point at;
    float health = 1;
    bool boss = false;
    bool aware = false;
    float recovering = 0;

    [[nodiscard]] float radius() const { return boss ? 34.0F : 13.0F; }
};

struct Input {
    Point move;
    bool strike = false;
};

// The game. It tells the engine what happens and never names a state: examples/action/score.toml chooses the music.
class World {
public:
    static constexpr Point size{800, 500};
    static constexpr Point villager{90, 110};
    static constexpr Point altar{720, 420};
    static constexpr float sight = 150;
    static constexpr float reach = 62;
    static constexpr float earshot = 60;

    explicit World(const attacca::Engine& music);
    void step(Input input, float seconds);

    Point player{110, 300};
    float health = 1;
    // Counts down from 1 after a blow.
    float swing = 0;
    // 0 by day, 1 at sunset.
    float dusk = 0;
    bool talking = false;
    std::vector<Enemy> enemies;

private:
    void raise_camp();
    void move_enemy(Enemy& enemy, float seconds);
    void strike();
    void count_the_aware();
    void follow_the_sun(float seconds);

    const attacca::Engine& music_;
    std::minstd_rand random_{7};
    float day_ = 0;
    float peace_ = 0;
    bool sunset_ = false;
    long aware_ = 0;
};
