#pragma once

#include "tests/support/database.h"
#include "tests/support/programs.h"
#include "tests/support/watch.h"

#include <QTest>

namespace qs::test {

QMap<QString, std::function<std::unique_ptr<QObject>()>>& suites();

template <typename Suite>
bool registerSuite(const char* name)
{
    suites().insert(QString(name).toLower(), [] { return std::make_unique<Suite>(); });
    return true;
}

/// Keeps the user's config, settings, display and PG* variables out of the tests.
void isolateFromUser(const QString& home);

/// One row for each installed PostgreSQL, in the column `major`.
void addServerVersionRows();

/// Rows that have only their names.
void addNamedRows(const QStringList& names);

} // namespace qs::test

#define QS_SUITE(Suite) const bool registered##Suite = qs::test::registerSuite<Suite>(#Suite);

#define QS_CONTAINS(text, part)                                                                                        \
    do {                                                                                                               \
        const QString whole = QString(text);                                                                           \
        QVERIFY2(whole.contains(part), qUtf8Printable(whole));                                                         \
    } while (false)

#define QS_NEEDS_POSTGRES(major)                                                                                       \
    if (qs::test::newestMajor() < (major))                                                                             \
    QSKIP("needs a newer PostgreSQL, which packaging/test installs where there is micromamba")

using namespace qs;
using namespace qs::test;
