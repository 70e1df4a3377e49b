# Users and groups by name or id, and facts about the machine.
module Etc
  Passwd = Struct.new(:name, :passwd, :uid, :gid, :gecos, :dir, :shell)
  Group = Struct.new(:name, :passwd, :gid, :mem)

  class << self
    def getpwuid(id = Process.uid) = __entry(Passwd, Primitive.sys_user(id = Primitive.to_long(id)), "user", id)
    def getpwnam(name) = __entry(Passwd, Primitive.sys_user(name = Primitive.to_str(name)), "user", name)
    def getgrgid(id = Process.gid) = __entry(Group, Primitive.sys_group(id = Primitive.to_long(id)), "group", id)
    def getgrnam(name) = __entry(Group, Primitive.sys_group(name = Primitive.to_str(name)), "group", name)

    def __entry(type, fields, kind, key)
      raise ArgumentError, "can't find #{kind} for #{key}" unless fields

      fields.flatten.grep(String) { |text| text.force_encoding(Encoding.find("locale")) }
      type.new(*fields)
    end

    def getlogin = ENV.fetch("USER", nil)
    def nprocessors = Primitive.processor_count
    def sysconfdir = +"/etc"
    def systmpdir = +"/tmp"
  end
end
