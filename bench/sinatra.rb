# Serves a Sinatra application on WEBrick to a forked client on loopback, checks every response, and prints the server's
# resident size along the way. Exits with 1 after any error. docs/compatibility.md says where the gems come from.
#
#   truby bench/sinatra.rb [REQUESTS [CONNECTIONS]]
require "json"
require "net/http"
require "sinatra/base"
require "webrick"
require "rack/handler/webrick"

REQUESTS = Integer(ARGV.fetch(0, 20_000))
CONNECTIONS = Integer(ARGV.fetch(1, 16))
REPORTS = 10
TIME_LIMIT = 600

class Shop < Sinatra::Base
  set :environment, :production

  template(:layout) { "<html><title><%= @title %></title><%= yield %></html>" }
  template(:list) { "<ul><% items.each do |item| %><li><%= Rack::Utils.escape_html(item) %></li><% end %></ul>" }

  get("/hello/:name") { "Hello, #{params[:name]}#{params[:mark]}" }

  get "/list/:count" do |count|
    @title = "#{count} items"
    erb :list, locals: { items: Array.new(count.to_i) { |index| "a<#{index}" } }
  end

  # Sinatra compiles a template that is given as a String once for each text.
  get("/inline") { erb "<%= params[:n].to_i * 2 %>", layout: false }

  get "/items/:id.json" do |id|
    content_type :json
    JSON.generate(id: id.to_i, tags: ["é", id])
  end

  post "/orders" do
    order = JSON.parse(request.body.read)
    halt 201, JSON.generate(total: order["prices"].sum)
  end

  post("/login") { redirect "/hello/#{params[:user]}", 303 }
  not_found { "no #{request.path_info}" }
end

# Each makes request number `n`, and gives the response with the status and body that it must have.
EXCHANGES = [
  ->(http, n) { [http.get("/hello/user%20#{n}?mark=%21"), 200, "Hello, user #{n}!"] },
  lambda do |http, n|
    items = Array.new(n % 20) { |index| "<li>a&lt;#{index}</li>" }
    [http.get("/list/#{items.size}"), 200, "<html><title>#{items.size} items</title><ul>#{items.join}</ul></html>"]
  end,
  ->(http, n) { [http.get("/inline?n=#{n}"), 200, (n * 2).to_s] },
  ->(http, n) { [http.get("/items/#{n}.json"), 200, %({"id":#{n},"tags":["é","#{n}"]})] },
  ->(http, n) { [http.post("/orders", %({"prices":[#{n},1]}), "content-type" => "application/json"), 201, %({"total":#{n + 1}})] },
  ->(http, n) { [http.post("/login", "user=u#{n}", "content-type" => "application/x-www-form-urlencoded"), 303, ""] },
  ->(http, n) { [http.get("/missing/#{n}"), 404, "no /missing/#{n}"] }
].freeze

def now = Process.clock_gettime(Process::CLOCK_MONOTONIC)

class Client
  def initialize(port, server_pid)
    @port = port
    @server_pid = server_pid
    @numbers = Thread::Queue.new(0...REQUESTS).close
    @lock = Thread::Mutex.new
    @done = @errors = 0
    @start = now
  end

  # Whether every request got the right response in time.
  def run
    threads = Array.new(CONNECTIONS) { Thread.new { converse } }
    threads.each { |thread| thread.join([@start + TIME_LIMIT - now, 0].max) }
    puts "#{@done} of #{REQUESTS} requests over #{CONNECTIONS} connections, #{@errors} errors"
    @done == REQUESTS && @errors == 0
  end

  private

  def converse
    http = Net::HTTP.new("127.0.0.1", @port, nil)
    http.max_retries = 0
    http.start do
      while (number = @numbers.pop)
        count(exchange(http, number))
      end
    end
  end

  # What went wrong, if anything.
  def exchange(http, number)
    response, status, body = EXCHANGES[number % EXCHANGES.size].call(http, number)
    "request #{number}: #{response.code} #{response.body.inspect}" unless [response.code.to_i, response.body.b] == [status, body.b]
  rescue StandardError => error
    "request #{number}: #{error.inspect}"
  end

  def count(error)
    @lock.synchronize do
      puts error if error && (@errors += 1) <= 10
      next unless ((@done += 1) % REQUESTS.ceildiv(REPORTS)).zero?

      resident = File.read("/proc/#{@server_pid}/status")[/VmRSS:\s*(\d+)/, 1].to_i / 1024.0
      printf "%7d requests %6.1f s %4d errors %7.1f MB resident\n", @done, now - @start, @errors, resident
    end
  end
end

$stdout.sync = true
server = WEBrick::HTTPServer.new(
  BindAddress: "127.0.0.1", Port: 0, ServerName: "localhost", AccessLog: [], Logger: WEBrick::Log.new($stderr, WEBrick::Log::WARN),
  # WEBrick writes the head and the body apart, and the second would wait for the client's delayed acknowledgement.
  AcceptCallback: ->(socket) { socket.setsockopt(:TCP, :NODELAY, true) }
)
server.mount("/", Rack::Handler::WEBrick, Shop)

client = fork do
  server.listeners.each(&:close)
  exit!(Client.new(server[:Port], Process.ppid).run)
end
Thread.new { server.start }
is_success = Process.wait2(client)[1].success?
server.shutdown
times = Process.times
printf "server: %.1f s of CPU\n", times.utime + times.stime
exit is_success
