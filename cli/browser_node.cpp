#include "device.hpp"

extern "C" void node_open_in_browser(const char* address);

void cli::open_in_browser(const std::string& address) { node_open_in_browser(address.c_str()); }
