#pragma once

#include "app/options.h"
#include "models/monitor/fleet.h"

#include <QSaveFile>

namespace qs {

// Each returns the exit code, or throws an Error for bad usage.
int runWindow(const Options& options);
int runDemo(const Options& options);
int runCheck(const Options& options);
int runFix(const Options& options);
int runJobs(const Options& options);
int runMark(const Options& options);
int runSnapshot(const Options& options);
int runReport(const Options& options);
int runServe(const Options& given);

/// What `jobs` does with an operation, --undo or --runs. Returns the exit code.
int operateOnJobs(const Fixer& fixer, const Options& options);

/// The file of --out. It is opened first, so that a bad path is refused before the watch and not after it.
class Output
{
public:
    Output(const Options& options, const QString& example);
    void write(const QByteArray& bytes);

private:
    [[noreturn]] void fail() const;

    QSaveFile m_file;
};

/// The config file, with the command line laid over it.
Config configFor(const Options& options);

/// The sources named, else the saved ones.
std::vector<Source> sourcesFor(const QStringList& names, const Config& config);

/// Those, else what the PG* variables name; throws an Error if there is none.
std::vector<Source> requiredSources(const Options& options, const Config& config);
/// A fleet for a watch of fixed length, started on the sources named.
std::unique_ptr<Fleet> startTimedWatch(const Options& options);
/// Runs until the watch is over and everything has had its first reading, or until no source could be reached to begin
/// with.
void finishTimedWatch(Fleet& fleet, Seconds length);

/// Says why each source that could not be seen could not. Returns whether there was one.
bool complainOfUnseen(const Fleet& fleet);

void print(const QString& text);
void complain(const QString& message);

/// Makes SIGINT, SIGTERM and SIGHUP call this on the main thread, so that clean-up runs.
void onInterrupt(QObject* context, std::function<void()> handler);

} // namespace qs
