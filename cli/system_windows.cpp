#include <conio.h>
#include <fcntl.h>
#include <io.h>
#include <sys/stat.h>
#include <windows.h>

#include <atomic>
#include <thread>

#include "system.hpp"

namespace cli {
namespace {

std::atomic<bool> interruption{false};

BOOL WINAPI note_interruption(DWORD /*kind*/) {
    interruption = true;
    return TRUE;
}

HANDLE handle_of(std::FILE* stream) { return reinterpret_cast<HANDLE>(_get_osfhandle(_fileno(stream))); }

}  // namespace

std::vector<std::string> start_program(int count, char** /*arguments*/) {
    SetConsoleOutputCP(CP_UTF8);
    for (std::FILE* stream : {stdout, stderr}) {
        _setmode(_fileno(stream), _O_BINARY);
        if (DWORD mode = 0; GetConsoleMode(handle_of(stream), &mode) != 0)
            SetConsoleMode(handle_of(stream), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
    }
    wchar_t** wide = CommandLineToArgvW(GetCommandLineW(), &count);
    std::vector<std::string> words;
    for (int index = 1; index < count; ++index) {
        const std::u8string word = std::filesystem::path{wide[index]}.u8string();
        words.emplace_back(word.begin(), word.end());
    }
    LocalFree(wide);
    return words;
}

std::FILE* open_for_writing(const std::filesystem::path& path, bool must_be_new) {
    const int how = must_be_new ? _O_RDWR | _O_CREAT | _O_EXCL : _O_WRONLY;
    const int descriptor = _wopen(path.c_str(), how | _O_BINARY, _S_IREAD | _S_IWRITE);
    return descriptor >= 0 ? _fdopen(descriptor, "wb") : nullptr;
}

bool sync_to_disk(std::FILE* file) { return _commit(_fileno(file)) == 0; }

bool write_has_failed(int error) { return error == ENOSPC || error == EFBIG || error == EIO; }

bool is_terminal(std::FILE* stream) {
    DWORD mode = 0;
    return GetConsoleMode(handle_of(stream), &mode) != 0;
}

std::optional<std::size_t> terminal_rows() {
    CONSOLE_SCREEN_BUFFER_INFO screen{};
    if (GetConsoleScreenBufferInfo(handle_of(stdout), &screen) == 0) return std::nullopt;
    return static_cast<std::size_t>(screen.srWindow.Bottom - screen.srWindow.Top + 1);
}

bool interrupted() {
    static const bool listening = SetConsoleCtrlHandler(note_interruption, TRUE) != 0;
    return listening && interruption;
}

struct Keyboard::Mode {};

Keyboard::Keyboard() : saved_(is_terminal(stdin) ? std::make_unique<Mode>() : nullptr) {}

Keyboard::~Keyboard() = default;

std::string Keyboard::read(std::chrono::milliseconds wait) const {
    std::this_thread::sleep_for(wait);
    std::string keys;
    while (present() && _kbhit() != 0) {
        const int key = _getch();
        if (key != 0 && key != 0xE0) {
            keys += static_cast<char>(key);
        } else if (const auto arrow = std::string_view{"HPMK"}.find(static_cast<char>(_getch())); arrow < 4) {
            keys += "+-><"[arrow];
        }
    }
    return keys;
}

// Windows's sound libraries print nothing.
QuietErrors::QuietErrors() = default;
QuietErrors::~QuietErrors() = default;

}  // namespace cli
