#include "tools.hpp"

void define_tools() {}
