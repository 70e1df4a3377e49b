# Net::HTTP and open-uri against WEBrick on loopback.
require "digest"
require "net/http"
require "open-uri"
require "stringio"
require "webrick"
require "zlib"

LARGE = Random.new(1).bytes(3_000_000)

server = WEBrick::HTTPServer.new(BindAddress: "127.0.0.1", Port: 0, ServerName: "localhost", AccessLog: [],
                                 Logger: WEBrick::Log.new(File::NULL))
server.mount("/files", WEBrick::HTTPServlet::FileHandler, "rack")
server.mount_proc("/large") { |_, response| response.body = LARGE }
server.mount_proc("/sum") { |request, response| response.body = Digest::SHA1.hexdigest(request.body) }
server.mount_proc("/form") { |request, response| response.body = request.query.transform_values(&:to_s).inspect }
server.mount_proc("/moved") { |_, response| response.set_redirect(WEBrick::HTTPStatus::Found, "/form?a=1") }
server.mount_proc("/slow") { sleep 1 }
server.mount_proc("/chunks") do |_, response|
  response.chunked = true
  response.body = proc { |output| 100.times { |index| output.write("#{index}\n") } }
end
server.mount_proc("/gzip") do |_, response|
  response["content-encoding"] = "gzip"
  response.body = Zlib.gzip("text " * 10_000)
end
thread = Thread.new { server.start }
port = server[:Port]

{
  "large" => ->(http) { http.get("/large") },
  "chunked" => ->(http) { http.get("/chunks") },
  "compressed" => ->(http) { http.get("/gzip") },
  "file" => ->(http) { http.get("/files/README.md") },
  "range" => ->(http) { http.get("/files/README.md", "range" => "bytes=100-199") },
  "head" => ->(http) { http.head("/large") },
  "upload" => ->(http) { http.post("/sum", LARGE, "content-type" => "image/png") },
  "streamed upload" => lambda do |http|
    request = Net::HTTP::Put.new("/sum", "transfer-encoding" => "chunked", "content-type" => "image/png")
    http.request(request.tap { request.body_stream = StringIO.new(LARGE) })
  end,
  "multipart" => lambda do |http|
    fields = [%w[a é], ["b", StringIO.new("file"), { filename: "b.txt" }]]
    http.request(Net::HTTP::Post.new("/form").tap { |request| request.set_form(fields, "multipart/form-data") })
  end,
  "timeout" => lambda do |http|
    http.read_timeout = 0.05
    http.max_retries = 0
    http.get("/slow")
  end
}.each do |name, exchange|
  Recorder.document(name) do
    response = Net::HTTP.start("localhost", port, nil, &exchange)
    "#{response.code} #{response.content_length} #{response.body&.encoding}\n".b + response.body.to_s.b
  end
end
Recorder.document("redirect") { URI("http://127.0.0.1:#{port}/moved").read(proxy: false) }

server.shutdown
thread.join
Recorder.document("refused") do
  Net::HTTP.start("127.0.0.1", port, nil) { "connected" }
rescue SystemCallError => error
  error.inspect.gsub(port.to_s, "PORT")
end
