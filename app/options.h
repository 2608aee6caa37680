#pragma once

#include "models/config/config.h"
#include "models/figures/jobs.h"
#include "models/plans/plan.h"
#include "views/theme.h"

#include <QHostAddress>
#include <QMap>
#include <QSize>

namespace qs {

constexpr int exitRefusedOrFailed = 1;
/// Bad usage, bad input, or nothing to see.
constexpr int exitCouldNotSee = 3;

enum class Format { Text, Json, Prometheus, Csv };

/// The command line, checked.
struct Options {
    /// Empty for the window.
    QString command;
    QStringList arguments;
    /// Text to print instead of doing anything: the help or the version.
    QString reply;

    QString configPath;
    std::optional<Seconds> interval;
    Seconds watchFor = 10s;
    std::optional<Seconds> last;
    Format format = Format::Text;
    QHostAddress listenAddress = QHostAddress::LocalHost;
    quint16 listenPort = 9187;
    bool isListenGiven = false;
    bool wall = false;
    QString outPath;
    QSize size{1920, 1080};
    QString page = "overview";
    std::optional<ThemeKind> theme;
    QString incident;
    bool list = false;
    bool serve = false;
    bool apply = false;
    /// Without its id and its filter.
    ActionRequest request;
    bool listsRuns = false;
    bool acceptsFailures = false;
    JobSearch search;
    std::optional<JobOperation> operation;
    bool reveal = false;
};

/// Throws an Error that says what is wrong.
Options parseOptions(const QStringList& arguments);

} // namespace qs
