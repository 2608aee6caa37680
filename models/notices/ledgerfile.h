#pragma once

#include "models/notices/ledger.h"

#include <functional>

namespace qs {

/// The ledger that a window and `serve` share. If its file fails, it goes on in memory.
class LedgerFile
{
public:
    /// Reads the file, applies the change and writes it back, all under a lock.
    void change(const std::function<void(Ledger&)>& apply);
    const Ledger& ledger() const { return m_ledger; }
    /// Empty while all is well.
    QString problem() const { return m_failure.isEmpty() ? m_damage : m_failure; }

private:
    void load(const QString& path);

    Ledger m_ledger;
    /// As the file last had it.
    QByteArray m_bytes;
    QString m_failure;
    QString m_damage;
};

} // namespace qs
