require "etc"

p Etc::Passwd.map(&:uid).include?(0), Etc::Group.first == Etc.getgrgid(Etc::Group.first.gid)
p Etc.uname.keys, Etc.sysconf(Etc::SC_PAGESIZE) % 4096, Etc.confstr(Etc::CS_PATH).include?("/bin")
p(IO.pipe { |reader, _| reader.pathconf(Etc::PC_PIPE_BUF) })
[-> { Etc.sysconf(-5) }, -> { Etc.confstr(-5) }, -> { Etc.passwd { Etc.passwd { nil } } }].each do |misuse|
  misuse.call
rescue StandardError => e
  p e
end
