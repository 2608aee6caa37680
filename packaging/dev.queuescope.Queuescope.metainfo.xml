<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>dev.queuescope.Queuescope</id>
  <name>Queuescope</name>
  <summary>See why a job queue in your database is behind</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>GPL-3.0-or-later</project_license>
  <description>
    <p>Queuescope charts depth, backlog age, subtransaction overflow, dead tuples and vacuum on one time axis. It names
      the cause of a backlog, and offers the fix with proof that it worked. Watching is read-only and time-limited.</p>
  </description>
  <launchable type="desktop-id">queuescope.desktop</launchable>
  <provides><binary>queuescope</binary></provides>
  <content_rating type="oars-1.1"/>
</component>
