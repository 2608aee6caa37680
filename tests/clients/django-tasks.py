# Usage: python django-tasks.py URL [drain]
# Leaves the queue `emails` with 6 ready jobs, 2 scheduled, 1 running and 1 failed.
# With `drain`, it runs the ready jobs instead, and prints how many it took.
import sys
from datetime import timedelta
from urllib.parse import urlsplit

import django
import pymysql
from django.conf import settings
from django.core.management import call_command
from django.utils import timezone

# Django asks for a release of mysqlclient, which PyMySQL stands in for.
pymysql.version_info = (2, 2, 1, "final", 0)
pymysql.install_as_MySQLdb()

url = urlsplit(sys.argv[1])
if url.scheme == "sqlite":
    database = {"ENGINE": "django.db.backends.sqlite3", "NAME": url.path}
else:
    database = {"ENGINE": f"django.db.backends.{url.scheme}", "NAME": url.path[1:], "HOST": url.hostname, "PORT": url.port,
                "USER": url.username, "PASSWORD": url.password or ""}
settings.configure(
    DATABASES={"default": database},
    INSTALLED_APPS=["django_tasks", "django_tasks.backends.database"],
    TASKS={"default": {"BACKEND": "django_tasks.backends.database.DatabaseBackend", "QUEUES": ["emails"]}},
    TIME_ZONE="Asia/Tokyo",
)
django.setup()

from django_tasks import task
from django_tasks.backends.database.models import DBTaskResult


@task(queue_name="emails")
def Letter(fails: bool = False, file: str = "", name: str = "") -> None:
    if fails:
        raise RuntimeError("mailbox full\nDETAIL: it's \"over\" quota") from RuntimeError("an earlier error")


def work() -> int:
    waiting = DBTaskResult.objects.ready().count()
    call_command("db_worker", "--batch", "--no-startup-delay", "--no-reload", "--queue-name=emails", verbosity=0)
    return waiting - DBTaskResult.objects.ready().count()


if sys.argv[2:] == ["drain"]:
    print(work())
    sys.exit()

call_command("migrate", verbosity=0)
Letter.enqueue(fails=True)
work()
for _ in range(6):
    Letter.enqueue()
Letter.enqueue(file="uploads/48151.csv", name="Müller")
for _ in range(2):
    Letter.using(run_after=timezone.now() + timedelta(days=1)).enqueue()
DBTaskResult.objects.ready().first().claim("worker-1")
