// Loaded into the program with LD_PRELOAD, so that a fault falls on an exact call and not on a time.
// QUEUESCOPE_TEST_FAULT is NAME:N, for the Nth call of that kind:
//   kill-before-commit, kill-after-commit    SIGKILL as a COMMIT is sent to a server
//   cut-before-commit, cut-after-commit      that connection is closed
//   silent-before-commit                     it stays open, and nothing passes any more
//   kill-before-sync, kill-after-sync        SIGKILL at an fsync or an unlink, which is how SQLite commits
//   disk-full                                from that write on, no file under XDG_DATA_HOME can grow
#include <dlfcn.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <string>
#include <string_view>

namespace {

using namespace std::string_view_literals;

/// Counts a call of that kind. Zero at the Nth, positive after it.
int callsPast(std::string_view name)
{
    static std::atomic_int calls = 0;
    const char* fault = std::getenv("QUEUESCOPE_TEST_FAULT");
    if (!fault || !std::string_view(fault).starts_with(name))
        return -1;
    return ++calls - std::atoi(fault + name.size() + 1);
}

void killAt(std::string_view name)
{
    if (callsPast(name) == 0)
        ::kill(::getpid(), SIGKILL);
}

void replaceSocket(int number, bool staysOpen)
{
    // Another process keeps the connection open until the server ends it, as a dead network would.
    if (staysOpen && ::fork() == 0) {
        pollfd ended{number, POLLRDHUP, 0};
        ::poll(&ended, 1, 180'000);
        ::_exit(0);
    }
    std::array<int, 2> ends{};
    ::socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends.data());
    if (!staysOpen)
        ::close(ends[1]);
    ::dup2(ends[0], number);
}

template <typename Function>
Function* original(Function* /*type*/, const char* name)
{
    return reinterpret_cast<Function*>(::dlsym(RTLD_NEXT, name));
}

template <typename Function, typename Argument>
int syncing(Function* function, const char* name, Argument argument)
{
    killAt("kill-before-sync");
    const int result = original(function, name)(argument);
    killAt("kill-after-sync");
    return result;
}

bool growsDataFile(int number, size_t bytes)
{
    std::array<char, 4096> path{};
    struct stat status = {};
    const char* home = std::getenv("XDG_DATA_HOME");
    return home && ::readlink(("/proc/self/fd/" + std::to_string(number)).c_str(), path.data(), path.size() - 1) > 0 &&
           std::string_view(path.data()).starts_with(home) && ::fstat(number, &status) == 0 &&
           ::lseek(number, 0, SEEK_CUR) + static_cast<off_t>(bytes) > status.st_size;
}

} // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's names are reserved
extern "C" {

ssize_t send(int number, const void* bytes, size_t size, int flags)
{
    const std::string_view message(static_cast<const char*>(bytes), size);
    const bool commits = message == "Q\0\0\0\013COMMIT\0"sv || message == "\7\0\0\0\3COMMIT"sv;
    if (commits) {
        killAt("kill-before-commit");
        if (callsPast("cut-before-commit") == 0)
            replaceSocket(number, false);
        if (callsPast("silent-before-commit") == 0)
            replaceSocket(number, true);
    }
    const ssize_t sent = original(send, "send")(number, bytes, size, flags);
    if (commits) {
        killAt("kill-after-commit");
        if (callsPast("cut-after-commit") == 0)
            replaceSocket(number, false);
    }
    return sent;
}

int fsync(int number)
{
    return syncing(fsync, "fsync", number);
}

int fdatasync(int number)
{
    return syncing(fdatasync, "fdatasync", number);
}

int unlink(const char* path) noexcept
{
    return syncing(unlink, "unlink", path);
}

ssize_t write(int number, const void* bytes, size_t size)
{
    const int past = growsDataFile(number, size) ? callsPast("disk-full") : -1;
    if (past > 0) {
        errno = ENOSPC;
        return -1;
    }
    return original(write, "write")(number, bytes, past == 0 ? size / 2 + 1 : size);
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
