# The numbers that `IO#fcntl` and `IO.sysopen` take.
module Fcntl
  # The version of CRuby's library whose interface this is.
  VERSION = "1.3.0".freeze

  %i[F_DUPFD F_DUPFD_CLOEXEC F_GETFD F_SETFD F_GETFL F_SETFL F_GETLK F_SETLK F_SETLKW F_RDLCK F_WRLCK F_UNLCK F_GETPIPE_SZ
     F_SETPIPE_SZ FD_CLOEXEC O_ACCMODE].each { |name| const_set(name, Primitive.const_get(name)) }
  %i[CREAT EXCL NOCTTY TRUNC APPEND NONBLOCK RDONLY RDWR WRONLY].each { |name| const_set(:"O_#{name}", File.const_get(name)) }
  O_NDELAY = O_NONBLOCK
end
