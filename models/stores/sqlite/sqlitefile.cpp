#include "models/stores/sqlite/sqlitefile.h"

#include "models/figures/format.h"
#include "models/stores/result.h"

#include <QFile>
#include <QFileInfo>
#include <QHashFunctions>
#include <QtEndian>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cstring>
#include <map>
#include <mutex>
#include <set>
#include <thread>

namespace qs {

namespace {

using FileStatus = struct stat;

// The bytes that SQLite locks, from its os_unix.c.
constexpr off_t reservedLockByte = 0x40000001;
constexpr off_t exclusiveLockByte = 0x40000002;
constexpr off_t logIsOpenByte = 128;

FileStatus statusOfPath(const QString& path)
{
    FileStatus status{};
    ::stat(QFile::encodeName(path).constData(), &status);
    return status;
}

Instant modificationTime(const FileStatus& status)
{
    return Instant(std::chrono::seconds(status.st_mtim.tv_sec) + std::chrono::nanoseconds(status.st_mtim.tv_nsec));
}

bool holdsJournalHeader(const QString& path)
{
    QFile journal(path);
    char first = 0;
    return journal.open(QIODevice::ReadOnly) && journal.getChar(&first) && first != 0;
}

} // namespace

/// To close a descriptor drops every lock that the process has on that file, an action's too. So each file has one,
/// which stays open until the file is deleted.
class SqliteFile::Descriptor
{
public:
    explicit Descriptor(int number) : m_number(number) {}
    ~Descriptor() { ::close(m_number); }
    Q_DISABLE_COPY_MOVE(Descriptor)

    /// Null if it cannot be opened.
    static std::shared_ptr<Descriptor> of(const QString& path)
    {
        static std::mutex mutex;
        static std::multimap<std::pair<dev_t, ino_t>, std::shared_ptr<Descriptor>> all;
        const std::scoped_lock lock(mutex);
        std::erase_if(all, [](const auto& entry) { return entry.second->status().st_nlink == 0; });
        const FileStatus named = statusOfPath(path);
        if (const auto known = all.find({named.st_dev, named.st_ino}); known != all.end())
            return known->second;
        const int number = ::open(QFile::encodeName(path).constData(), O_RDONLY | O_CLOEXEC);
        if (number < 0)
            return nullptr;
        auto opened = std::make_shared<Descriptor>(number);
        all.emplace(std::pair{opened->status().st_dev, opened->status().st_ino}, opened);
        return opened;
    }

    FileStatus status() const
    {
        FileStatus status{};
        ::fstat(m_number, &status);
        return status;
    }

    bool read(void* into, qint64 bytes, qint64 offset) const { return ::pread(m_number, into, bytes, offset) == bytes; }

    /// Whether such a lock would be refused. Unlike F_GETLK, this sees our own process's locks too.
    bool wouldRefuse(short type, off_t byte) const
    {
        struct flock wanted = {.l_type = type, .l_whence = SEEK_SET, .l_start = byte, .l_len = 1};
        return ::fcntl(m_number, F_OFD_GETLK, &wanted) != 0 || wanted.l_type != F_UNLCK;
    }

private:
    int m_number;
};

SqliteFile::SqliteFile(const QString& path) : m_givenPath(path), m_path(QFileInfo(path).canonicalFilePath())
{
    if (!QFileInfo(path).isFile())
        throw ConnectionError(path + ": no such file");
    m_file = Descriptor::of(m_path);
    if (!m_file)
        throw ConnectionError(say("%1: %2", path, qt_error_string()));
}

quint64 SqliteFile::inode() const
{
    return m_file->status().st_ino;
}

bool SqliteFile::hasMoved() const
{
    return statusOfPath(m_givenPath).st_ino != inode();
}

SqliteFile::State SqliteFile::stamp() const
{
    std::array<uchar, 28> header{};
    m_file->read(header.data(), header.size(), 0);
    const FileStatus status = m_file->status();
    return {.usesLog = header[19] == 2,
            .changeCounter = qFromBigEndian<quint32>(&header[24]),
            .bytes = status.st_size,
            .modifiedAt = modificationTime(status)};
}

SqliteFile::State SqliteFile::state() const
{
    const State first = stamp();
    const bool isLocked = m_file->wouldRefuse(F_RDLCK, exclusiveLockByte);
    State state = stamp();
    if (isLocked || state != first) {
        state.kind = State::BeingWritten;
    } else if (!m_file->wouldRefuse(F_RDLCK, reservedLockByte) && holdsJournalHeader(m_path + "-journal")) {
        state.kind = State::NeedsRollback;
    } else if (const auto index = state.usesLog ? logIndex() : std::nullopt) {
        state.kind = State::LogInUse;
        state.logVersion = index->version;
    } else if (state.usesLog) {
        const FileStatus log = statusOfPath(m_path + "-wal");
        state.logVersion = qHashMulti(0, log.st_size, epochSeconds(modificationTime(log)));
        state.kind = log.st_size > 0 ? State::LogLeftBehind : State::AtRest;
        // Here only the times show a change, and a second one within the same tick of their clock would not show.
        if (std::chrono::abs(clockNow() - std::max(state.modifiedAt, modificationTime(log))) < 20ms)
            state.kind = State::BeingWritten;
    }
    return state;
}

std::optional<SqliteFile::LogIndex> SqliteFile::logIndex() const
{
    const auto index = Descriptor::of(m_path + "-shm");
    if (!index || !index->wouldRefuse(F_WRLCK, logIsOpenByte))
        return std::nullopt;
    std::array<quint32, 30> words{};
    index->read(words.data(), sizeof words, 0);
    return LogIndex{index->status().st_ino,
                    qHashRange(words.begin(), words.begin() + 12),
                    words[4],
                    words[24],
                    {words[25], words[26], words[27], words[28], words[29]}};
}

/// The few blocks that change are read between two commits. If every other block is the same after that moment as it
/// was before it, the whole is the file at that moment.
std::optional<SqliteFile::Copy> SqliteFile::copy(const std::function<bool()>& givesUp) const
{
    constexpr qint64 block = 4096;
    constexpr qint64 stretch = 64 * block;
    QByteArray bytes(stamp().bytes, Qt::Uninitialized);
    m_file->read(bytes.data(), bytes.size(), 0);
    bytes.reserve(bytes.size() + stretch);
    QByteArray fresh(stretch, Qt::Uninitialized);
    const auto lengthAt = [&](qint64 offset, qint64 most) {
        return std::clamp<qint64>(bytes.size() - offset, 0, most);
    };

    for (std::set<qint64> changing{0}; !givesUp(); std::this_thread::sleep_for(50us)) {
        const State moment = state();
        if (moment.kind != State::AtRest || moment.usesLog)
            continue;
        for (qint64 offset = bytes.size() / block * block; offset < moment.bytes; offset += block)
            changing.insert(offset);
        bytes.resize(moment.bytes);
        for (const qint64 offset : changing) {
            if (offset < bytes.size())
                m_file->read(bytes.data() + offset, lengthAt(offset, block), offset);
        }
        if (state() != moment)
            continue;

        const size_t known = changing.size();
        for (qint64 start = 0; start < bytes.size(); start += stretch) {
            const bool isThere = m_file->read(fresh.data(), lengthAt(start, stretch), start);
            for (qint64 offset = start; offset < start + lengthAt(start, stretch); offset += block) {
                if (!isThere ||
                    std::memcmp(bytes.data() + offset, fresh.data() + offset - start, lengthAt(offset, block)) != 0)
                    changing.insert(offset);
            }
        }
        if (changing.size() == known)
            return Copy{moment, std::move(bytes)};
    }
    return std::nullopt;
}

} // namespace qs
