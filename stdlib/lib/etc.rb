# Users and groups, and facts about the machine.
module Etc
  # The version of CRuby's library whose interface this is.
  VERSION = "1.4.6".freeze
  Primitive.define_configuration_constants(self)

  Passwd = Struct.new(:name, :passwd, :uid, :gid, :gecos, :dir, :shell) do
    extend Enumerable

    def self.each(&) = block_given? ? Etc.passwd(&) || self : to_enum(:each)
  end

  Group = Struct.new(:name, :passwd, :gid, :mem) do
    extend Enumerable

    def self.each(&) = block_given? ? Etc.group(&) || self : to_enum(:each)
  end

  class << self
    def __localized(text) = text&.force_encoding(Encoding.find("locale"))
    def __entry(type, fields) = fields && type.new(*fields.each { |field| Array(field).grep(String) { |text| __localized(text) } })
    def __user(key) = __entry(Passwd, Primitive.sys_user(key)) || raise(ArgumentError, "can't find user for #{key}")
    def __group(key) = __entry(Group, Primitive.sys_group(key)) || raise(ArgumentError, "can't find group for #{key}")

    # The system keeps one position in each list.
    def __walk(list, step, rewind)
      raise "parallel #{list} iteration" unless (@walking ||= Set.new).add?(list)

      begin
        __send__(rewind)
        while (entry = __send__(step))
          yield entry
        end
      ensure
        @walking.delete(list)
        __send__(rewind)
      end
    end
  end

  module_function

  def getpwuid(id = Process.uid) = Etc.__user(Primitive.to_long(id))
  def getpwnam(name) = Etc.__user(Primitive.to_str(name))
  def getpwent = Etc.__entry(Passwd, Primitive.sys_user)
  def setpwent = Primitive.sys_endpwent
  def endpwent = Primitive.sys_endpwent
  def passwd(&) = block_given? ? Etc.__walk(:passwd, :getpwent, :endpwent, &) : Etc.getpwent

  def getgrgid(id = Process.gid) = Etc.__group(Primitive.to_long(id))
  def getgrnam(name) = Etc.__group(Primitive.to_str(name))
  def getgrent = Etc.__entry(Group, Primitive.sys_group)
  def setgrent = Primitive.sys_endgrent
  def endgrent = Primitive.sys_endgrent
  def group(&) = block_given? ? Etc.__walk(:group, :getgrent, :endgrent, &) : Etc.getgrent

  def getlogin = Etc.__localized(Primitive.sys_getlogin) || ENV.fetch("USER", nil)
  def nprocessors = Primitive.processor_count
  def sysconfdir = +"/etc"
  def systmpdir = +"/tmp"
  def uname = %i[sysname nodename release version machine].zip(Primitive.sys_uname).to_h
  def sysconf(name) = Primitive.check(Primitive.sys_sysconf(name), "sysconf")
  def confstr(name) = Primitive.check(Primitive.sys_confstr(name), "confstr")
end

class IO
  def pathconf(name) = Primitive.check(Primitive.sys_fpathconf(__fd, name), "fpathconf")
end
