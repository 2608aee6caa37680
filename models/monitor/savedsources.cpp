#include "models/monitor/savedsources.h"

#include "models/alerts/registry.h"
#include "models/config/configeditor.h"
#include "models/stores/keychain.h"

#include <QDateTime>
#include <QFileInfo>
#include <QTimer>

#include <functional>

namespace qs {

void saveSource(Fleet& fleet, SavedSource source, const SavedSource& before, const QString& password, QObject* context,
                const std::function<void(const QString&)>& done)
{
    // A notice's link may be pasted as the address of its serve.
    if (source.url.startsWith("http", Qt::CaseInsensitive))
        source.url = source.url.section("#key=", 0, 0);
    source.usesKeychain = source.passwordCommand.isEmpty() && (before.usesKeychain || !password.isEmpty());
    const auto write = [&fleet, source, before, context, done](const QString& keychainError) {
        try {
            if (!keychainError.isEmpty())
                throw Error(keychainError + ". Use .pgpass or a password command, or do not save this source.");
            ConfigEditor editor(fleet.config().path);
            editor.putSource(source, before.name);
            fleet.adopt(editor.save(defaultRuleBook()));
        } catch (const Error& error) {
            return done(error.message());
        }
        if (before.usesKeychain && (!source.usesKeychain || before.name != source.name))
            writeKeychain(before.name, {}, context, [](const QString&) {});
        done({});
    };

    const auto& all = fleet.config().sources;
    if (source.name != before.name &&
        std::any_of(all.begin(), all.end(), [&](auto& each) { return each.name == source.name; }))
        done(say("there is already a source named \"%1\"", source.name));
    else if (holdsPassword(source.url) || holdsPassword(source.actionUrl))
        done("take the password out of the connection string, which goes into the config file. Typed as Password, it "
             "goes to the keychain.");
    else if (source.usesKeychain && password.isEmpty() && source.name != before.name)
        done("type the password again, so that the keychain has it under the new name");
    else if (source.usesKeychain && !password.isEmpty())
        writeKeychain(source.name, password, context, write);
    else
        write({});
}

void forgetSource(Fleet& fleet, const SourceView& monitor)
{
    const Source& source = monitor.origin();
    if (source.isSaved) {
        ConfigEditor editor(fleet.config().path);
        editor.removeSource(source.name);
        fleet.adopt(editor.save(defaultRuleBook()));
    }
    if (!source.access.keychainEntry.isEmpty())
        writeKeychain(source.access.keychainEntry, {}, &fleet, [](const QString&) {});
    fleet.remove(&monitor);
}

void followConfigFile(Fleet& fleet, QObject* context, const std::function<void(const QString&)>& report)
{
    const auto stamp = [path = fleet.config().path] {
        const QFileInfo file(path);
        return std::pair{file.lastModified(), file.size()};
    };
    // By the clock, since editors replace the file, and it may not exist yet.
    auto* timer = new QTimer(context);
    QObject::connect(
        timer, &QTimer::timeout, context, [&fleet, report, stamp, seen = stamp(), taken = stamp()]() mutable {
            // One that is being written may be cut short, so it must have stood still for a tick.
            const auto now = stamp();
            if (std::exchange(seen, now) != now || std::exchange(taken, now) == now)
                return;
            try {
                fleet.adopt(loadConfig(fleet.config().path, defaultRuleBook()));
                report("took over the config's thresholds, tables and webhooks; other changes need a restart");
            } catch (const Error& error) {
                report("the changed config is not used: " + error.message());
            }
        });
    timer->start(500ms);
}

} // namespace qs
