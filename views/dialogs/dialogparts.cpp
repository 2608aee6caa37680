#include "views/dialogs/dialogparts.h"

#include "models/monitor/fleet.h"
#include "views/theme.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QEvent>
#include <QScreen>
#include <QStyle>

namespace qs {

namespace {

class ContentFitter : public QObject
{
public:
    using QObject::QObject;

    bool eventFilter(QObject* watched, QEvent* event) override
    {
        if (event->type() != QEvent::LayoutRequest && event->type() != QEvent::Show)
            return false;
        auto* dialog = static_cast<QDialog*>(watched);
        QLayout* layout = dialog->layout();
        layout->activate();
        const int needed = layout->hasHeightForWidth() ? layout->totalHeightForWidth(dialog->width())
                                                       : layout->totalSizeHint().height();
        // A size that the user gave it holds until the content changes.
        if (std::exchange(m_needed, needed) == needed || dialog->isMaximized())
            return false;
        const QRect room = dialog->screen()->availableGeometry();
        dialog->resize(dialog->width(), std::min(needed, room.height() - 60));
        constexpr int margin = 24;
        if (const int overhang = dialog->frameGeometry().bottom() - room.bottom(); overhang > 0 && dialog->isVisible())
            dialog->move(dialog->x(), std::max(room.top(), dialog->y() - overhang - margin));
        return false;
    }

private:
    int m_needed = 0;
};

} // namespace

QLineEdit* hintedField(const QString& name, const QString& hint)
{
    auto* field = new QLineEdit;
    field->setObjectName(name);
    field->setAccessibleName(hint);
    field->setPlaceholderText(hint);
    return field;
}

QLabel* resultLabel(const QString& name, int lines)
{
    QLabel* label = plainLabel();
    label->setObjectName(name);
    label->setWordWrap(true);
    label->setAlignment(Qt::AlignTop);
    label->setMinimumHeight(label->fontMetrics().height() * lines);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    return label;
}

QLabel* hintLabel(const QString& text)
{
    QLabel* label = plainLabel(text, TextStyle::Muted);
    label->setWordWrap(true);
    return label;
}

QLabel* warningLabel(const QString& name, const QString& text)
{
    QLabel* label = plainLabel(text, TextStyle::Problem);
    label->setObjectName(name);
    label->setWordWrap(true);
    return label;
}

QComboBox* namedChoice(const QString& name, const QStringList& choices)
{
    auto* box = new QComboBox;
    box->setObjectName(name);
    box->addItems(choices);
    return box;
}

QPushButton* sideButton(const QString& label, const QString& name)
{
    auto* button = new QPushButton(label);
    button->setObjectName(name);
    button->setAutoDefault(false);
    return button;
}

void styleButton(QPushButton& button, bool isDestructive, bool leads)
{
    const bool isPrimary = leads && !isDestructive;
    if (button.property("danger").toBool() == isDestructive && button.property("primary").toBool() == isPrimary)
        return;
    button.setProperty("danger", isDestructive);
    button.setProperty("primary", isPrimary);
    button.style()->unpolish(&button);
    button.style()->polish(&button);
}

void sizeToContent(QDialog* dialog, int width)
{
    dialog->layout()->setContentsMargins(18, 16, 18, 14);
    dialog->layout()->setSpacing(8);
    dialog->resize(width, 0);
    dialog->installEventFilter(new ContentFitter(dialog));
}

void askBeforeRemoving(QWidget* parent, const QString& question, const QString& label, std::function<void()> remove)
{
    auto* dialog = new QDialog(parent);
    dialog->setWindowTitle(label);
    QLabel* text = resultLabel("removalQuestion", 1);
    text->setText(question);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    QPushButton* confirm = sideButton(label, "confirmRemoval");
    styleButton(*confirm, true, false);
    buttons->addButton(confirm, QDialogButtonBox::DestructiveRole);
    auto* layout = new QVBoxLayout(dialog);
    layout->setSpacing(14);
    layout->addWidget(text);
    layout->addWidget(buttons);
    buttons->button(QDialogButtonBox::Cancel)->setDefault(true);
    buttons->button(QDialogButtonBox::Cancel)->setFocus();
    sizeToContent(dialog, 460);
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    QObject::connect(confirm, &QPushButton::clicked, dialog, &QDialog::accept);
    QObject::connect(dialog, &QDialog::accepted, parent, std::move(remove));
    openDialog(dialog);
}

QString describeServedSources(const Fleet& fleet, const QString& settings)
{
    QStringList served;
    for (const SourceView* monitor : fleet.monitors()) {
        if (monitor->origin().serve())
            served << oneLine(monitor->source().name);
    }
    if (served.isEmpty())
        return {};
    const QString names = served.size() > 3 ? formatCount(served.size(), "source") : served.join(", ");
    return say(
        "%1 %2 watched by serve, with the %3 of serve's own config file. A change here reaches %4 only if that is %5.",
        names, served.size() == 1 ? "is" : "are", settings, served.size() == 1 ? "it" : "them", fleet.config().path);
}

void openDialog(QDialog* dialog)
{
    for (const QLabel* label : dialog->findChildren<QLabel*>()) {
        if (label->buddy())
            label->buddy()->setAccessibleName(label->text().remove('&'));
    }
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->open();
}

QDialogButtonBox* acceptButtons(QDialog* dialog, const QString& label, const QString& name)
{
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    // Enter in a field accepts.
    buttons->button(QDialogButtonBox::Cancel)->setAutoDefault(false);
    QPushButton* accept = buttons->addButton(label, QDialogButtonBox::AcceptRole);
    accept->setObjectName(name);
    accept->setProperty("primary", true);
    accept->setDefault(true);
    QObject::connect(buttons, &QDialogButtonBox::accepted, dialog, &QDialog::accept);
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    return buttons;
}

} // namespace qs
