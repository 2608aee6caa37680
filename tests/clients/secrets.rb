# Usage: ruby secrets.rb URL ERROR
# Leaves 3 jobs of delayed_job in the queue `signups`, which wait for a retry. Their secrets all have "Zq7Jx8" in them.
require 'erb'
require 'active_record'
require 'delayed_job_active_record'

ActiveRecord::Base.establish_connection(ARGV.fetch(0).sub(/^mysql:/, 'mysql2:').sub(/^sqlite:/, 'sqlite3:'))
ActiveRecord::Migration.verbose = false
template = Gem.find_files('generators/delayed_job/templates/migration.rb').first
eval ERB.new(File.read(template)).result_with_hash(migration_version: '[6.1]')
CreateDelayedJobs.migrate(:up)

Signup = Struct.new(:password, :options, :user) do
  def perform
    raise "#{ARGV.fetch(1)} -----BEGIN PRIVATE KEY-----\nZq7Jx8\n-----END PRIVATE KEY----- in #{inspect}"
  end
end

options = { api_key: 'Zq7Jx8', 'tokens' => %w[Zq7Jx8a Zq7Jx8b], secret: "Zq7Jx8\n\nZq7Jx8", pin: "Zq7Jx8: #{'Zq7Jx8 ' * 40}" }
3.times { Delayed::Job.enqueue(Signup.new("Zq7Jx8 'Zq7Jx8", options, 'ann@example.com'), queue: 'signups') }
Delayed::Worker.new(quiet: true, queues: ['signups']).work_off(3)
