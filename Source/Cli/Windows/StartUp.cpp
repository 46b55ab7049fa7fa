#include <windows.h>

#ifdef __MINGW32__
extern "C"
{
    int _dowildcard = -1;
}
#endif

namespace
{
/// The console outlives the program, so its code page is put back.
const struct Utf8Console
{
    Utf8Console() { SetConsoleOutputCP (CP_UTF8); }
    ~Utf8Console() { SetConsoleOutputCP (previous); }

    UINT previous = GetConsoleOutputCP();
} utf8Console;
} // namespace
