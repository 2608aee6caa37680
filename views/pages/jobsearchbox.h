#pragma once

#include "models/presenters/jobquery.h"

#include <QWidget>

class QHBoxLayout;
class QLineEdit;
class QPushButton;
class QStringListModel;

namespace qs {

/// One field for the whole search. Enter turns its words into chips, and a click or Backspace takes one away.
class JobSearchBox : public QWidget
{
    Q_OBJECT
public:
    JobSearchBox();

    void setNames(SearchNames names);
    void setFilter(const JobFilter& filter);

signals:
    /// As filtersWithWords() gives them.
    void submitted(const std::vector<qs::JobFilter>& filters);
    void refused(const QString& why);
    void chipRemoved(const qs::JobFilter& filter);
    void typingStarted();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    void submit();

    SearchNames m_names;
    JobFilter m_filter;
    QHBoxLayout* m_chipRow;
    std::vector<QPushButton*> m_chips;
    QLineEdit* m_field;
    QStringListModel* m_suggestions;
};

} // namespace qs
