#include "models/stores/sql/undo/undolog.h"

#include "models/figures/clock.h"
#include "models/figures/format.h"

namespace qs {

namespace {

/// Every field but the state, which stands before the block as one byte.
template <typename Transaction, typename Move>
void forEachLoggedField(Transaction& each, Move move)
{
    move(each.restores, each.batch, each.jobs, each.table, each.queue, each.mark, each.instance, each.boot);
    for (auto& columns : each.columns)
        move(columns);
    for (auto& witness : each.witnesses)
        move(witness.job.id, witness.job.partKeys, witness.before.exists, witness.before.digest, witness.after.exists,
             witness.after.digest);
}

QByteArray encodeTransaction(const LoggedTransaction& transaction)
{
    QByteArray bytes;
    QDataStream out(&bytes, QIODevice::WriteOnly);
    out.setVersion(BlockFile::streamVersion);
    out << static_cast<quint16>(transaction.columns.size()) << static_cast<quint16>(transaction.witnesses.size());
    forEachLoggedField(transaction, [&](const auto&... fields) { (out << ... << fields); });
    return bytes;
}

LoggedTransaction decodeTransaction(const QByteArray& bytes)
{
    QDataStream in(bytes);
    in.setVersion(BlockFile::streamVersion);
    quint16 tables = 0;
    quint16 witnesses = 0;
    in >> tables >> witnesses;
    LoggedTransaction transaction{.columns = ImageColumns(tables), .witnesses = std::vector<Witness>(witnesses)};
    forEachLoggedField(transaction, [&](auto&... fields) { (in >> ... >> fields); });
    return transaction;
}

std::vector<LoggedTransaction> readTransactions(BlockFile& file, std::vector<qint64>& offsets)
{
    std::vector<LoggedTransaction> all;
    for (offsets = {0}; offsets.back() < file.size();) {
        const auto state = static_cast<LoggedTransaction::State>(file.read(offsets.back(), 1).at(0));
        qint64 offset = offsets.back() + 1;
        const std::optional<QByteArray> bytes = file.unpack(offset);
        // Its COMMIT is sent only once it is whole.
        if (!bytes && state == LoggedTransaction::Prepared)
            break;
        if (!bytes || state > LoggedTransaction::Aborted)
            file.failAsDamaged();
        all.emplace_back(decodeTransaction(*bytes)).state = state;
        offsets.push_back(offset);
    }
    return all;
}

bool takeRunLock(QLockFile& lock)
{
    lock.setStaleLockTime(0);
    return lock.tryLock(0);
}

} // namespace

JobFates::JobFates(const std::vector<LoggedTransaction>& transactions)
{
    for (const LoggedTransaction& each : transactions) {
        std::vector<JobFate>& fates = byBatch[each.batch];
        for (const qint32 job : each.state == LoggedTransaction::Aborted ? QList<qint32>() : each.jobs) {
            fates.resize(std::max<size_t>(fates.size(), job + 1));
            fates[job] = !each.isSettled() ? JobFate::Unsettled : each.restores ? JobFate::Restored : JobFate::Changed;
        }
    }
}

qint64 JobFates::count(JobFate fate) const
{
    qint64 jobs = 0;
    for (const auto& entry : byBatch)
        jobs += std::ranges::count(entry.second, fate);
    return jobs;
}

bool UndoLog::isInUse(const UndoRecord& record)
{
    QLockFile lock(record.path + ".lock");
    return !takeRunLock(lock) && lock.error() == QLockFile::LockFailedError;
}

UndoLog::UndoLog(const UndoRecord& record)
    : m_lock(record.path + ".lock"), m_file(record.logPath(), QIODevice::ReadWrite)
{
    if (!takeRunLock(m_lock)) {
        throw Error(m_lock.error() == QLockFile::LockFailedError
                        ? QString("That run is still going on. Stop it first.")
                        : say("Cannot write the lock of the undo file %1.", record.logPath()));
    }
    m_transactions = readTransactions(m_file, m_offsets);
}

std::vector<LoggedTransaction> UndoLog::read(const UndoRecord& record)
{
    if (!QFile::exists(record.logPath()))
        return {};
    BlockFile file(record.logPath(), QIODevice::ReadOnly);
    std::vector<qint64> offsets;
    return readTransactions(file, offsets);
}

void UndoLog::append(const LoggedTransaction& transaction)
{
    const QByteArray bytes = static_cast<char>(transaction.state) + BlockFile::pack(encodeTransaction(transaction));
    m_file.cutAt(m_offsets.back());
    m_file.write(m_offsets.back(), bytes);
    const Seconds began = steadyNow();
    m_file.sync();
    m_lastDiskWait = steadyNow() - began;
    m_transactions.push_back(transaction);
    m_offsets.push_back(m_offsets.back() + bytes.size());
}

void UndoLog::setState(size_t transaction, LoggedTransaction::State state)
{
    m_file.write(m_offsets.at(transaction), QByteArray(1, static_cast<char>(state)));
    m_transactions[transaction].state = state;
}

void UndoLog::clear()
{
    m_file.cutAt(0);
    m_transactions.clear();
    m_offsets = {0};
}

} // namespace qs
