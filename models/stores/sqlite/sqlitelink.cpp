#include "models/stores/sqlite/sqlitelink.h"

#include "models/figures/format.h"
#include "models/stores/sqlite/sqliteconnection.h"

#include <QFileInfo>
#include <sys/stat.h>
#include <unistd.h>

namespace qs {

namespace {

/// A journal or a log gets the database's permissions, but its maker's account and group. Only root's are handed over.
void requireSharedSideFiles(const SqliteFile& file)
{
    const QFileInfo database(file.path());
    struct stat folder = {};
    ::stat(QFile::encodeName(database.path()).constData(), &folder);
    const gid_t group = (folder.st_mode & S_ISGID) != 0 ? folder.st_gid : ::getegid();
    if (::geteuid() == 0 || ::geteuid() == database.ownerId() || group == database.groupId() ||
        database.permission(QFile::WriteOther) || file.state().kind == SqliteFile::State::LogInUse)
        return;
    throw Error(say("%1 belongs to another account, which could not write to the files that SQLite makes beside it for "
                    "this one. Run it as the file's owner.",
                    file.path()));
}

class SqliteLink : public SqlLink
{
public:
    explicit SqliteLink(const QString& path) : m_file(path), m_connection(m_file) { requireSharedSideFiles(m_file); }

    Dialect dialect() const override { return Dialect::Sqlite; }
    TextRows query(const QString& sql) override { return textsOf(m_connection.run(sql).get()); }

private:
    SqliteFile m_file;
    SqliteConnection m_connection;
};

} // namespace

std::unique_ptr<SqlLink> sqliteLink(const QString& path)
{
    return std::make_unique<SqliteLink>(path);
}

void recoverSqliteFile(const QString& path)
{
    const SqliteFile file(path);
    if (file.state().kind == SqliteFile::State::NeedsRollback)
        SqliteConnection(file).run("PRAGMA schema_version");
}

} // namespace qs
