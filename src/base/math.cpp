#include "base/math.hpp"

#include <array>
#include <cmath>
#include <numbers>

namespace attacca::math {

double sin_pi(double x) {
    if (x < -0.5 || x > 0.5) {
        const double turns = std::floor(x + 0.5);
        x = std::fmod(turns, 2) == 0 ? x - turns : turns - x;
    }
    static constexpr std::array taylor{-1 / 1307674368000.0, 1 / 6227020800.0, -1 / 39916800.0, 1 / 362880.0,
                                       -1 / 5040.0,          1 / 120.0,        -1 / 6.0,        1.0};
    const double angle = std::numbers::pi * x;
    const double square = angle * angle;
    double sum = 0;
    for (const double term : taylor) sum = (sum * square) + term;
    return angle * sum;
}

double exp2(double x) {
    const double whole = std::floor(x + 0.5);
    const double power = (x - whole) * std::numbers::ln2;
    double sum = 1;
    for (int term = 13; term > 0; --term) sum = 1 + (sum * power / term);
    return std::ldexp(sum, static_cast<int>(whole));
}

double log2(double x) {
    int exponent = 0;
    const double mantissa = std::frexp(x, &exponent);
    const double ratio = (mantissa - 1) / (mantissa + 1);
    double sum = 0;
    for (int term = 31; term > 0; term -= 2) sum = (sum * ratio * ratio) + (1.0 / term);
    return exponent + (2 * ratio * sum / std::numbers::ln2);
}

float gain_of_db(double db) {
    return db <= off_db ? 0.0F : static_cast<float>(exp2(db / 20 * std::numbers::ln10 / std::numbers::ln2));
}

}  // namespace attacca::math
