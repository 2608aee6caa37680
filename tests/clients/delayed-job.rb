# Usage: ruby delayed-job.rb URL [drain]
# Leaves the queue `emails` with 6 ready jobs, 2 scheduled, 1 running and 1 failed, and holds the running one until SIGTERM.
# With `drain`, it runs the ready jobs instead, and prints how many succeeded and failed.
require 'erb'
require 'active_record'
require 'delayed_job_active_record'

ActiveRecord::Base.establish_connection(ARGV.fetch(0).sub(/^mysql:/, 'mysql2:').sub(/^sqlite:/, 'sqlite3:'))
ActiveRecord::Migration.verbose = false
template = Gem.find_files('generators/delayed_job/templates/migration.rb').first
eval ERB.new(File.read(template)).result_with_hash(migration_version: '[6.1]')
CreateDelayedJobs.migrate(:up) unless ARGV[1] == 'drain'
Delayed::Worker.destroy_failed_jobs = false
Delayed::Worker.max_attempts = 1

Letter = Struct.new(:part) do
  def perform
    raise 'mailbox full' if part == 'fails'
    return unless part == 'holds'

    6.times { |n| Delayed::Job.enqueue(Letter.new('waits'), queue: 'emails', priority: n % 3) }
    2.times { Delayed::Job.enqueue(Letter.new('waits'), queue: 'emails', run_at: Time.now.utc + 86_400) }
    $stdout.puts 'started'
    $stdout.flush
    sleep
  end
end

if ARGV[1] == 'drain'
  p Delayed::Worker.new(quiet: true).work_off
  exit
end

%w[fails works holds].each { |part| Delayed::Job.enqueue(Letter.new(part), queue: 'emails') }
Delayed::Worker.new(quiet: true).work_off(3)
