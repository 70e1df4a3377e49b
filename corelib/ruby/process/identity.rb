# Reads and changes the user and group ids of the process.
def Primitive.to_user(user)
  name = String.try_convert(user)
  name ? Primitive.sys_user(name)&.at(2) || raise(ArgumentError, "can't find user for #{name}") : Primitive.to_long(user)
end

def Primitive.to_group(group)
  name = String.try_convert(group)
  name ? Primitive.sys_group(name)&.at(2) || raise(ArgumentError, "can't find group for #{name}") : Primitive.to_long(group)
end

module Process
  module Sys
    module_function

    def getuid = Primitive.sys_getuid
    def geteuid = Primitive.sys_geteuid
    def getgid = Primitive.sys_getgid
    def getegid = Primitive.sys_getegid
    def setuid(user) = Primitive.check(Primitive.sys_setuid(Primitive.to_user(user))) && nil
    def setgid(group) = Primitive.check(Primitive.sys_setgid(Primitive.to_group(group))) && nil
    def seteuid(user) = Sys.setresuid(-1, user, -1)
    def setegid(group) = Sys.setresgid(-1, group, -1)

    def setreuid(real, effective)
      Primitive.check(Primitive.sys_setreuid(Primitive.to_user(real), Primitive.to_user(effective))) && nil
    end

    def setregid(real, effective)
      Primitive.check(Primitive.sys_setregid(Primitive.to_group(real), Primitive.to_group(effective))) && nil
    end

    def setresuid(real, effective, saved)
      Primitive.check(Primitive.sys_setresuid(*[real, effective, saved].map { |user| Primitive.to_user(user) })) && nil
    end

    def setresgid(real, effective, saved)
      Primitive.check(Primitive.sys_setresgid(*[real, effective, saved].map { |group| Primitive.to_group(group) })) && nil
    end
  end

  module UID
    module_function

    def rid = Primitive.sys_getuid
    def eid = Primitive.sys_geteuid
    def from_name(name) = Primitive.to_user(name)
    def change_privilege(user) = Sys.setresuid(user, user, user) || user
    def grant_privilege(user) = Sys.seteuid(user) || user

    def eid=(user)
      Sys.seteuid(user)
    end
  end

  module GID
    module_function

    def rid = Primitive.sys_getgid
    def eid = Primitive.sys_getegid
    def from_name(name) = Primitive.to_group(name)
    def change_privilege(group) = Sys.setresgid(group, group, group) || group
    def grant_privilege(group) = Sys.setegid(group) || group

    def eid=(group)
      Sys.setegid(group)
    end
  end

  module_function

  def uid = Primitive.sys_getuid
  def euid = Primitive.sys_geteuid
  def gid = Primitive.sys_getgid
  def egid = Primitive.sys_getegid
  def groups = Primitive.sys_getgroups
  def maxgroups = Primitive.group_limit

  def uid=(user)
    Sys.setresuid(user, -1, -1)
  end

  def euid=(user)
    Sys.seteuid(user)
  end

  def gid=(group)
    Sys.setresgid(group, -1, -1)
  end

  def egid=(group)
    Sys.setegid(group)
  end

  def groups=(groups)
    Kernel.raise ArgumentError, "too many groups, #{Process.maxgroups} max" if groups.size > Process.maxgroups

    Primitive.check(Primitive.sys_setgroups(groups.map { |group| Primitive.to_group(group) }))
  end

  def maxgroups=(count)
    count = Primitive.to_c_int(count)
    Kernel.raise ArgumentError, "maxgroups #{count} should be positive" if count <= 0

    Primitive.limit_groups(count)
  end

  def initgroups(user, group)
    Primitive.check(Primitive.sys_initgroups(Primitive.to_str(user), Primitive.to_group(group)))
    Primitive.sys_getgroups
  end
end

def Primitive.group_limit = @group_limit || 65_536

def Primitive.limit_groups(count) = @group_limit = [count, 65_536].min
