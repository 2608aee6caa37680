#include "app/commands.h"
#include "models/monitor/recorder.h"
#include "models/remote/serveclient.h"

namespace qs {

int runMark(const Options& options)
{
    const QString text = oneLine(options.arguments.value(1)).trimmed();
    if (options.arguments.size() != 2 || text.isEmpty() || text.size() > Marker::longestLabel)
        throw Error(say(R"(mark takes a connection string and a text of at most %1 characters, such as "deploy v42")",
                        Marker::longestLabel));
    const Config config = configFor(options);
    const Source source = Source::resolve(options.arguments[0], config);
    if (source.serve()) {
        ServeClient client(source.connection, source.access, false);
        for (const ListedSource& listed : client.list().sources)
            client.send(listed.id, {.kind = SourceCommand::Mark, .by = thisUser(), .text = text});
        return 0;
    }
    if (!config.keepsHistory)
        throw Error("a marker is kept in the history, which the config switches off");
    Archive archive(Recorder::path(), config.historyBytes);
    archive.mark(source.key(), {clockNow(), {}, text});
    if (archive.queues(source.key()).empty())
        complain(say("the marker is saved, but this account has no history of %1 yet", source.name));
    return 0;
}

} // namespace qs
