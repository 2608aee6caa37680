#include "tests/scorecard/scorecase.h"

#include "models/figures/format.h"
#include "models/files/tomlsection.h"
#include "tests/support/programs.h"

#include <QDir>
#include <QRegularExpression>

namespace qs::test {

namespace {

int wholeNumber(const TomlSection& section, const QString& key, int fallback)
{
    return static_cast<int>(section.number(key).value_or(fallback));
}

StagedSystem readStagedSystem(const QString& name)
{
    const QString path = sourcePath(say("tests/scorecard/systems/%1.toml", name));
    const toml::table table = parseTomlFile(path);
    const TomlSection file(table, path);
    file.allowOnly({"install", "prepare", "filler", "heartbeat", "connect", "enqueue", "claim", "finish"});
    return {.name = name,
            .install = file.text("install"),
            .prepare = file.text("prepare"),
            .filler = file.requiredText("filler"),
            .heartbeat = file.text("heartbeat"),
            .connect = file.text("connect"),
            .enqueue = file.requiredText("enqueue"),
            .claim = file.requiredText("claim"),
            .finish = file.text("finish")};
}

Workload readWorkload(const TomlSection& file)
{
    Workload workload{.heartbeat = file.flag("heartbeat").value_or(true),
                      .arrivals = wholeNumber(file, "arrivals", 0),
                      .workers = wholeNumber(file, "workers", 0),
                      .batch = wholeNumber(file, "batch", 5),
                      .jobTakes = file.duration("job_takes").value_or(100ms),
                      .workersLeaveAt = file.duration("workers_leave_at").value_or(0s),
                      .workersAwayFor = file.duration("workers_away_for").value_or(0s),
                      .statementsFail = file.flag("statements_fail").value_or(false)};
    for (const TomlSection& session : file.sections("session")) {
        session.allowOnly({"name", "sql", "every", "after", "copies"});
        workload.sessions.push_back({session.requiredText("name"), session.requiredText("sql"),
                                     session.duration("every"), session.duration("after").value_or(0s),
                                     wholeNumber(session, "copies", 1)});
    }
    return workload;
}

Expectation readExpectation(const TomlSection& section)
{
    section.allowOnly({"root", "note_is_enough", "says", "says_somewhere", "never_says"});
    for (const char* key : {"says", "says_somewhere", "never_says"}) {
        for (const QString& pattern : section.texts(key)) {
            if (!QRegularExpression(pattern).isValid())
                section.fail(key, "is not a regular expression: " + pattern);
        }
    }
    return {section.texts("root"), section.flag("note_is_enough").value_or(false), section.texts("says"),
            section.texts("says_somewhere"), section.texts("never_says")};
}

ScoreCase readCase(const QFileInfo& path, bool isLarge)
{
    const toml::table table = parseTomlFile(path.filePath());
    const TomlSection file(table, path.filePath());
    file.allowOnly({"about",
                    "source",
                    "system",
                    "stage",
                    "then",
                    "heartbeat",
                    "arrivals",
                    "workers",
                    "batch",
                    "job_takes",
                    "workers_leave_at",
                    "workers_away_for",
                    "statements_fail",
                    "session",
                    "standby",
                    "on_standby",
                    "watch",
                    "endless",
                    "expect",
                    "miss"});
    ScoreCase read{.group = path.dir().dirName(),
                   .name = path.completeBaseName(),
                   .isLarge = isLarge,
                   .system = readStagedSystem(file.requiredText("system")),
                   .stage = file.texts("stage"),
                   .then = file.texts("then"),
                   .workload = readWorkload(file),
                   .watch = file.duration("watch").value_or(12s),
                   .isEndless = file.flag("endless").value_or(false)};
    if (file.flag("standby").value_or(false))
        read.onStandby = file.texts("on_standby");
    if (const auto expect = file.section("expect"))
        read.expected = readExpectation(*expect);
    if (const auto miss = file.section("miss")) {
        miss->allowOnly({"both", "small", "large"});
        read.knownMiss = miss->text(miss->has("both") ? "both" : isLarge ? "large" : "small");
    }
    return read;
}

} // namespace

std::vector<ScoreCase> selectedCases()
{
    const QRegularExpression wanted(qEnvironmentVariable("QUEUESCOPE_SCORECARD_CASES"));
    const QDir root(sourcePath("tests/scorecard/cases"));
    std::vector<ScoreCase> cases;
    for (const QFileInfo& group : root.entryInfoList(QDir::Dirs | QDir::NoDotAndDotDot, QDir::Name)) {
        for (const QFileInfo& path : QDir(group.filePath()).entryInfoList({"*.toml"}, QDir::Files, QDir::Name)) {
            for (const bool isLarge : {false, true}) {
                ScoreCase read = readCase(path, isLarge);
                if ((read.group + '/' + read.id()).contains(wanted))
                    cases.push_back(std::move(read));
            }
        }
    }
    if (cases.empty())
        throw Error("no case matches " + wanted.pattern());
    return cases;
}

} // namespace qs::test
