#include "models/figures/jobs.h"

#include "models/figures/format.h"

namespace qs {

QString JobFilter::describe() const
{
    QString text = !id.isEmpty()     ? "job " + id
                   : !picked.empty() ? "the selected jobs"
                   : state           ? jobStateName(*state) + " jobs"
                                     : "jobs";
    if (!queue.isEmpty() || !table.isEmpty())
        text += " in " + (queue.isEmpty() ? table : queue);
    QStringList clauses;
    for (const auto& [value, clause] : {std::pair{kind, "of kind %1"},
                                        {error, R"(whose error has "%1")"},
                                        {errorPattern, R"(whose error is like "%1")"},
                                        {payload, "whose payload has the text that was searched for"}}) {
        if (!value.isEmpty())
            clauses << QString(clause).replace("%1", value);
    }
    if (olderThan)
        clauses << "older than " + formatDuration(*olderThan);
    for (const FieldMatch& field : fields)
        clauses << say(R"(with the given "%1")", field.path.join('.'));
    if (since)
        clauses << (since->ago ? "last changed within " + formatDuration(*since->ago)
                               : "last changed after " + formatDate(since->at));
    if (until)
        clauses << (until->ago ? say("last changed over %1 ago", formatDuration(*until->ago))
                               : "last changed before " + formatDate(until->at));
    return clauses.isEmpty() ? text : text + ' ' + clauses.join(", ");
}

} // namespace qs
